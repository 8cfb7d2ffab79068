"""A versioned TOML file: read as people save it, cached until it changes, written whole."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from lsearch_tui.base.errors import LsearchError, config_error
from lsearch_tui.base.files import decode, once_unshared, write_whole
from lsearch_tui.storage import toml_text

T = TypeVar("T")
Table = dict[str, Any]
FORMAT_VERSION = 1
MAX_BYTES = 1_000_000
_RULES = {"policy", "profiles", "limits"}


class Mistake(Exception):
    """Something wrong at a key. The file adds its own name and the line."""

    def __init__(self, key: tuple[str, ...], message: str) -> None:
        self.key, self.message = key, message


def _line_of(key: tuple[str, ...], text: str) -> int:
    """The first line that names the most of a dotted key."""
    table: list[str] = []
    best = (0, 1)
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.match(r"\s*(\[+)?([^=\]#]+)[=\]]", line):
            parts = [part.strip(" \t\"'") for part in found[2].split(".")]
            table, path = (parts, parts) if found[1] else (table, table + parts)
            if len(path) > best[0] and tuple(path) == key[: len(path)]:
                best = (len(path), number)
    return best[1]


class TomlFile(Generic[T]):
    def __init__(self, path: Path, interpret: Callable[[Table], T]) -> None:
        self.path, self._interpret = path, interpret
        self._cached: tuple[object, T] | None = None

    def read(self) -> T:
        try:
            info = os.stat(self.path)
            stamp: object = (info.st_ino, info.st_mtime_ns, info.st_ctime_ns, info.st_size)
        except OSError:
            stamp = os.path.lexists(self.path)
        if (cached := self._cached) is None or cached[0] != stamp:
            cached = self._cached = (stamp, self._load()[1])
        return cached[1]

    def table(self) -> Table:
        """A fresh copy of what the file holds."""
        return self._load()[0]

    def _load(self) -> tuple[Table, T]:
        text = self._text()
        try:
            table = tomllib.loads(text)
            version = table.pop("version", FORMAT_VERSION)
            if type(version) is not int:
                raise Mistake(("version",), "version must be a whole number")
            if version > FORMAT_VERSION:
                raise config_error(f"{self.path} was written by a newer lsearch.")
            return table, self._interpret(table)
        except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
            raise config_error(f"{self.path} is not valid TOML: {error}.") from None
        except Mistake as mistake:
            line = _line_of(mistake.key, text)
            raise config_error(f"{self.path}, line {line}: {mistake.message}") from None

    def _text(self) -> str:
        try:
            if self.path.exists() and not self.path.is_file():
                raise config_error(f"{self.path} is not a file.")
            with once_unshared(lambda: self.path.open("rb")) as stream:
                data = stream.read(MAX_BYTES + 1)
            if len(data) > MAX_BYTES:
                raise config_error(f"{self.path} is longer than {MAX_BYTES:,} bytes.")
            if damage := toml_text.damage(text := decode(data)):
                raise config_error(f"{self.path} {damage}.")
            return text
        except (FileNotFoundError, NotADirectoryError):
            for link in (self.path, *self.path.parents):
                if link.is_symlink() and not link.exists():
                    raise config_error(f"{link} is a link to something that is gone.") from None
            return ""
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise config_error(f"{self.path}, line {line}: this is not UTF-8 text.") from None
        except OSError as error:
            raise LsearchError("io_error", f"Cannot read {self.path}: {error.strerror}.") from None

    @contextmanager
    def editing_table(self, patience: float = 5.0) -> Iterator[Table]:
        """Change the file. A damaged one is refused, and an unchanged one is not rewritten."""
        from filelock import FileLock

        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=patience, mode=0o600):
                table, before = self.table(), self.table()
                yield table
                if table != before:
                    self.validate(table)
                    text = self._text_for({"version": FORMAT_VERSION, **table})
                    write_whole(self.path, text.encode(), private=True)
        except (OSError, UnicodeEncodeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise LsearchError("io_error", f"Cannot write {self.path}: {reason}.") from None

    def _text_for(self, table: Table) -> str:
        text = toml_text.unmarked(self._text())
        if "version" not in tomllib.loads(text):
            text = f"version = {FORMAT_VERSION}\n{text}"
        text = toml_text.edited(text, table)
        return toml_text.marked(text) if table.keys() & _RULES else text

    def validate(self, table: Table) -> T:
        try:
            return self._interpret(table)
        except Mistake as mistake:
            raise LsearchError("invalid_argument", mistake.message) from None
