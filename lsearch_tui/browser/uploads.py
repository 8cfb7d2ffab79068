"""Copies of files for a browser to upload from our disk, which gives the page trusted events."""

import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from lsearch_tui.browser.page import File

_UPLOADS_KEPT = 50


class UploadCopies:
    """They must last until the form is sent, so only the oldest go before the tab does."""

    def __init__(self) -> None:
        self._folders: deque[tempfile.TemporaryDirectory[str]] = deque()

    def write(self, files: Sequence[File]) -> list[str]:
        self._folders.append(folder := tempfile.TemporaryDirectory(prefix="lsearch-upload-"))
        self.remove(keep=_UPLOADS_KEPT)
        paths = [Path(folder.name, str(n), Path(it.name).name) for n, it in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.data)
        return [str(path) for path in paths]

    def remove(self, keep: int = 0) -> None:
        while len(self._folders) > keep:
            self._folders.popleft().cleanup()
