"""Giving files to a file input, whether or not the browser shares our disk."""

import base64
import mimetypes
import secrets
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp.connection import Params, Refused
from lsearch_tui.browser.cdp.tab import Session, Tab
from lsearch_tui.browser.cdp.world import World
from lsearch_tui.browser.page import File

_PART_BYTES = 4_000_000
_UPLOADS_KEPT = 50


class Uploader:
    """Files from disk come with trusted events. Their copies must last until the form is sent."""

    def __init__(self, tab: Tab) -> None:
        self._copies: deque[tempfile.TemporaryDirectory[str]] = deque()
        tab.subscribe({"detached": self._on_detached})

    def _on_detached(self, session: Session, _: Params) -> None:
        if session.kind == "page":
            self._keep(0)

    def _keep(self, count: int) -> None:
        while len(self._copies) > count:
            self._copies.popleft().cleanup()

    def set_files(self, world: World, files: Sequence[File], deadline: Deadline) -> None:
        if files and (paths := self._shared_copies(world, files, deadline)):
            field = world.object_from("upload.input", deadline)
            world.ask("DOM.setFileInputFiles", deadline, objectId=field, files=paths)
        else:
            _send_by_script(world, files, deadline)

    def _shared_copies(self, world: World, files: Sequence[File], deadline: Deadline) -> list[str]:
        try:
            self._copies.append(folder := tempfile.TemporaryDirectory(prefix="lsearch-upload-"))
            self._keep(_UPLOADS_KEPT)
            if not _browser_reads(world, Path(folder.name, "probe"), deadline):
                return []
            paths = [Path(folder.name, str(n), Path(it.name).name) for n, it in enumerate(files)]
            for path, file in zip(paths, files, strict=True):
                path.parent.mkdir()
                path.write_bytes(file.data)
        except (OSError, ValueError, Refused):
            return []
        return [str(path) for path in paths]


def _browser_reads(world: World, path: Path, deadline: Deadline) -> bool:
    path.write_text(token := secrets.token_hex())
    probe = world.object_from("upload.newProbe", deadline)
    world.ask("DOM.setFileInputFiles", deadline, objectId=probe, files=[str(path)])
    return bool(world.use("upload.probeHolds", [{"value": token}], deadline))


def _send_by_script(world: World, files: Sequence[File], deadline: Deadline) -> None:
    def call(function: str, *values: Any) -> None:
        world.use(f"upload.{function}", [{"value": value} for value in values], deadline)

    call("begin")
    for index, file in enumerate(files):
        for start in range(0, len(file.data), _PART_BYTES):
            call(
                "addPart", index, base64.b64encode(file.data[start : start + _PART_BYTES]).decode()
            )
    types = [mimetypes.guess_type(file.name)[0] or "" for file in files]
    call("assign", [{"name": it.name, "type": kind} for it, kind in zip(files, types, strict=True)])
