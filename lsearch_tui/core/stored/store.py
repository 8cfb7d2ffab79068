"""The one SQLite file: the journal, usage and diff baselines. Each is bounded."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any, TypedDict, cast

from lsearch_tui.base.errors import LsearchError, config_error

FORMAT_VERSION = 1
JOURNAL_ROWS = 20_000
BASELINES = 200
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS journal (
    id INTEGER PRIMARY KEY, time TEXT, session TEXT, source TEXT, action TEXT,
    summary TEXT, url TEXT, outcome TEXT, ms INTEGER, command TEXT, message TEXT);
CREATE TABLE IF NOT EXISTS usage (day TEXT PRIMARY KEY, actions INTEGER, tokens INTEGER);
CREATE TABLE IF NOT EXISTS baselines (
    session TEXT, url TEXT, saved REAL, text TEXT, PRIMARY KEY (session, url));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Entry(TypedDict):
    id: int
    time: str
    session: str
    source: str
    action: str
    summary: str
    url: str | None
    outcome: str  # "ok", an error code, "running" or "interrupted"
    ms: int
    command: str
    message: str | None  # the error's


class Usage(TypedDict):
    actions: int
    tokens: int


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal.sqlite"
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
        database = sqlite3.connect(self.path, check_same_thread=False)
        try:
            database.row_factory = sqlite3.Row
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise config_error(f"{self.path} was written by a newer lsearch.")
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not version:
                database.executescript(_SCHEMA)
        except BaseException:
            database.close()
            raise
        return database

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                self._database = self._database or self._open()
                with self._database:
                    yield self._database
        except (sqlite3.OperationalError, OSError) as error:
            raise LsearchError("io_error", f"Cannot use {self.path}: {error}.") from None
        except sqlite3.DatabaseError as error:
            raise config_error(f"{self.path} is damaged: {error}.") from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        if not self._database and not self.path.exists():
            return []
        with self._transaction() as database:
            return database.execute(query, values).fetchall()

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
                self._database = None

    def add_entry(self, entry: Entry) -> int:
        with self._transaction() as database:
            number = database.execute(
                "INSERT INTO journal VALUES (NULL, :time, :session, :source, :action, :summary,"
                " :url, :outcome, :ms, :command, :message)",
                entry,
            ).lastrowid
            assert number
            if number % 100 == 0:
                database.execute("DELETE FROM journal WHERE id <= ?", (number - JOURNAL_ROWS,))
            return number

    def finish_entry(self, entry: Entry, tokens: int) -> None:
        with self._transaction() as database:
            database.execute(
                "UPDATE journal SET summary = :summary, url = :url, outcome = :outcome, ms = :ms,"
                " command = :command, message = :message WHERE id = :id",
                entry,
            )
            if tokens:
                self._count(database, 0, tokens)

    def mark_interrupted(self) -> None:
        """Whatever an earlier helper left running will never finish."""
        self._rows("UPDATE journal SET outcome = 'interrupted' WHERE outcome = 'running'")

    def entries(self, limit: int, session: str | None = None) -> list[Entry]:
        """The latest, oldest first."""
        query = "SELECT * FROM journal WHERE ?1 IS NULL OR session = ?1 ORDER BY id DESC LIMIT ?2"
        return [cast(Entry, dict(row)) for row in reversed(self._rows(query, session, limit))]

    @staticmethod
    def _count(database: sqlite3.Connection, actions: int, tokens: int) -> None:
        database.execute(
            "INSERT INTO usage VALUES (?1, ?2, ?3) ON CONFLICT (day)"
            " DO UPDATE SET actions = actions + ?2, tokens = tokens + ?3",
            (date.today().isoformat(), actions, tokens),
        )

    def count_action(self) -> None:
        with self._transaction() as database:
            self._count(database, 1, 0)

    def usage(self, days: int = 1) -> Usage:
        """The totals for today and the days before it, by the local calendar."""
        first = (date.today() - timedelta(days - 1)).isoformat()
        rows = self._rows("SELECT actions, tokens FROM usage WHERE day >= ?", first)
        return {"actions": sum(row[0] for row in rows), "tokens": sum(row[1] for row in rows)}

    def baseline(self, session: str, url: str) -> str | None:
        rows = self._rows("SELECT text FROM baselines WHERE session = ? AND url = ?", session, url)
        return rows[0][0] if rows else None

    def baseline_keys(self, session: str) -> list[str]:
        """Oldest first. A key is a URL, and after a space how it was read."""
        return [
            row[0]
            for row in self._rows(
                "SELECT url FROM baselines WHERE session = ? ORDER BY saved", session
            )
        ]

    def save_baseline(self, session: str, url: str, text: str) -> None:
        with self._transaction() as database:
            database.execute(
                "REPLACE INTO baselines VALUES (?, ?, ?, ?)", (session, url, time.time(), text)
            )
            database.execute(
                "DELETE FROM baselines WHERE rowid NOT IN"
                " (SELECT rowid FROM baselines ORDER BY saved DESC LIMIT ?)",
                (BASELINES,),
            )

    def drop_baselines(self, session: str) -> None:
        self._rows("DELETE FROM baselines WHERE session = ?", session)
