"""Seeing whether a throwaway browser leaves anything behind."""

import contextlib
import tempfile
from pathlib import Path

import psutil


class TempFolder:
    """To stand as TMPDIR. It is short, so that the throwaway browser really uses it."""

    def __init__(self, path):
        self.env, self._path = {"TMPDIR": path}, path

    def contents(self):
        """Its files, and the processes that name it, as a throwaway's browser and helper do."""
        every = psutil.process_iter(["cmdline"])
        named = [p for p in every if self._path in " ".join(p.info["cmdline"] or ())]
        return [*Path(self._path).iterdir(), *named]


@contextlib.contextmanager
def temp_folder():
    with tempfile.TemporaryDirectory(prefix="t") as path:
        yield TempFolder(path)
