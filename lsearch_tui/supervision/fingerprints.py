"""Knowing any number of short texts again, in a fixed amount of memory and without keeping them.

They go to a file with no name, as hashes that say nothing without a salt that never leaves this
process.
"""

import json
import secrets
import sqlite3
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

from lsearch_tui.base.errors import LsearchError

_BATCH = 10_000
# An exclusive lock keeps the rollback journal open, so that it too can lose its name.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; PRAGMA cache_size = -4000;
CREATE TABLE known (key INTEGER PRIMARY KEY, value INTEGER)
"""
_ADD = "INSERT INTO known VALUES (?, ?) ON CONFLICT DO "
_FIND = "SELECT known.key, known.value FROM json_each(?) AS it JOIN known ON known.key = it.value"


class Fingerprints:
    """A table from texts to numbers. Thread-safe."""

    def __init__(self) -> None:
        self._salt, self._lock = secrets.token_hex(16), threading.Lock()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        """SQLite's own nameless kind loses committed rows when a later write fails."""
        with tempfile.TemporaryDirectory(prefix="lsearch-", ignore_cleanup_errors=True) as folder:
            database = sqlite3.connect(f"{folder}/fingerprints", check_same_thread=False)
            weakref.finalize(self, database.close)
            database.executescript(_SET_UP)
        return database

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except (sqlite3.Error, OSError) as error:
            message = f"Cannot keep track of what agents read on signed-in pages: {error}."
            raise LsearchError("io_error", message, "Make room in the temporary folder.") from None

    def add(self, values: Mapping[str, int], *, as_bits: bool = False) -> None:
        """A text keeps its first number, or with `as_bits` gains the bits of each."""
        rows = sorted((hash(self._salt + text), value) for text, value in values.items())
        on_conflict = "UPDATE SET value = value | excluded.value" if as_bits else "NOTHING"
        with self._transaction() as database:
            database.executemany(_ADD + on_conflict, rows)

    def find(self, texts: Iterable[str]) -> dict[str, int]:
        found: dict[str, int] = {}
        salt, rest = self._salt, iter(texts)
        while batch := {hash(salt + text): text for text in islice(rest, _BATCH)}:
            with self._transaction() as database:
                rows = database.execute(_FIND, [json.dumps(list(batch))]).fetchall()
            found |= {batch[key]: value for key, value in rows}
        return found
