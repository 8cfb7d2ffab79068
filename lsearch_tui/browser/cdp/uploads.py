"""Giving files to a file input from copies on the disk that the browser shares with us."""

import secrets
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp.connection import Params, Refused
from lsearch_tui.browser.cdp.tab import Session, Tab
from lsearch_tui.browser.cdp.world import World
from lsearch_tui.browser.page import File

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

    def set_from_disk(self, world: World, files: Sequence[File], deadline: Deadline) -> bool:
        """False, with nothing done, where the browser cannot read our disk."""
        if paths := files and self._shared_copies(world, files, deadline):
            field = world.object_from("upload.input", deadline)
            world.ask("DOM.setFileInputFiles", deadline, objectId=field, files=paths)
        return bool(paths)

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
