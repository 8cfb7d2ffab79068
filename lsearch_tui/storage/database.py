"""The one SQLite file: the journal, usage and diff baselines. Each is bounded."""

import hashlib
import json
import os
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any, TypedDict, cast

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError, config_error
from lsearch_tui.base.redact import redact_urls, shown_address
from lsearch_tui.storage.entries import Details, Entry, no_details

JOURNAL_ROWS = 20_000
BASELINES = 200
LOCK_SECONDS = 5.0
_CLOSING_SECONDS = 0.25
_RETRY_SECONDS = 0.01
_MAX_POSTPONED = 1000
# Each brings a file from one format to the next. A new file has format 0.
_MIGRATIONS = (
    """
CREATE TABLE IF NOT EXISTS journal (
    id INTEGER PRIMARY KEY, time TEXT, session TEXT, source TEXT, action TEXT,
    summary TEXT, url TEXT, outcome TEXT, ms INTEGER, command TEXT, message TEXT);
CREATE TABLE IF NOT EXISTS usage (day TEXT PRIMARY KEY, actions INTEGER, tokens INTEGER);
CREATE TABLE IF NOT EXISTS baselines (
    session TEXT, url TEXT, saved REAL, text TEXT, PRIMARY KEY (session, url))
""",
    "ALTER TABLE journal ADD COLUMN details TEXT",
)
FORMAT_VERSION = len(_MIGRATIONS)
_ADD_ENTRY = (
    "INSERT INTO journal VALUES (NULL, :time, :session, :source, :action, :summary, :url,"
    " :outcome, :ms, :command, :message, :details)"
)
_FINISH_ENTRY = (
    "UPDATE journal SET summary = :summary, url = :url, outcome = :outcome, ms = :ms,"
    " command = :command, message = :message, details = :details WHERE id = :id"
)
# A quote within a value is escaped, so these match only the keys.
_INTERRUPT = """
UPDATE journal SET outcome = CASE outcome WHEN 'running' THEN 'interrupted' ELSE outcome END,
    details = replace(replace(details, '"answer": "waiting"', '"answer": "withdrawn"'),
        '"fate": "waiting"', '"fate": "stopped"')
WHERE outcome = 'running' OR instr(details, '": "waiting"')
"""
_COUNT = (
    "INSERT INTO usage VALUES (?1, ?2, ?3) ON CONFLICT (day)"
    " DO UPDATE SET actions = actions + ?2, tokens = tokens + ?3"
)

Values = tuple[object, ...] | Mapping[str, object]


class Usage(TypedDict):
    actions: int
    tokens: int


def digest_of(url: str) -> str:
    """Enough to tell two addresses apart, and too little to find a credential by."""
    return hashlib.sha256(url.encode()).hexdigest()[:10]


def baseline_key(url: str, way: str, scrub: Callable[[str], str] = str) -> str:
    """The address, how it was read, and if a credential had to go, the address's digest."""
    shown = redact_urls(scrub(url))
    return f"{shown} {way}" if shown == url else f"{shown} {way} {digest_of(url)}"


def _rewrites_of_baselines(database: sqlite3.Connection) -> list[tuple[str, Values]]:
    """Older baselines were stored under the whole address, credentials included."""
    rewrites: list[tuple[str, Values]] = []
    for row, key in database.execute("SELECT rowid, url FROM baselines").fetchall():
        url, _, way = key.partition(" ")
        if redact_urls(url) != url:
            (text,) = database.execute(
                "SELECT text FROM baselines WHERE rowid = ?", (row,)
            ).fetchone()
            text = "\n".join(map(shown_address, text.split("\n")))
            update = "UPDATE OR REPLACE baselines SET url = ?, text = ? WHERE rowid = ? AND url = ?"
            rewrites.append((update, (baseline_key(url, way), text, row, key)))
    return [*rewrites, ("PRAGMA wal_checkpoint(TRUNCATE)", ())] if rewrites else []


def _as_row(entry: Entry) -> dict[str, object]:
    details = {key: value for key, value in entry.items() if key in Details.__annotations__}
    return {**entry, "details": json.dumps(details)}


def _as_entry(row: sqlite3.Row) -> Entry:
    columns = dict(row)
    details = json.loads(columns.pop("details") or "{}")
    return cast(Entry, {**columns, **no_details(), **details})


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _migrate(database: sqlite3.Connection) -> None:
    """Wholly or not at all, though another process may be doing the same."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        for migration in _MIGRATIONS[_format_of(database) :]:
            for statement in migration.split(";"):
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


class Database:
    """No thread holds the lock while it waits for the file, so none waits behind another."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal.sqlite"
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._postponed: deque[tuple[str, Values]] = deque()

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
        database = sqlite3.connect(self.path, 0, isolation_level=None, check_same_thread=False)
        try:
            database.row_factory = sqlite3.Row
            if (version := _format_of(database)) > FORMAT_VERSION:
                raise config_error(f"{self.path} was written by a newer lsearch.")
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            database.execute("PRAGMA secure_delete = ON")
            if version < FORMAT_VERSION:
                _migrate(database)
            self._postponed += _rewrites_of_baselines(database)
        except BaseException:
            database.close()
            raise
        return database

    def _attempt(self, statement: str, values: Values) -> tuple[list[Any], int]:
        with self._lock:
            self._database = self._database or self._open()
            only_reads = statement.startswith("SELECT")
            with suppress(sqlite3.OperationalError) if only_reads else nullcontext():
                while self._postponed:
                    self._database.execute(*self._postponed[0]).fetchall()
                    self._postponed.popleft()
            cursor = self._database.execute(statement, values)
            return cursor.fetchall(), cursor.lastrowid or 0

    def _run(
        self, statement: str, values: Values = (), patience: Deadline | None = None
    ) -> tuple[list[Any], int]:
        """The rows, and the id of the last one added. A write follows those that were postponed."""
        patience = patience or Deadline(LOCK_SECONDS)
        while True:
            try:
                return self._attempt(statement, values)
            except (sqlite3.OperationalError, OSError) as error:
                is_locked = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not is_locked or patience.remaining() < 2 * _RETRY_SECONDS:
                    raise LsearchError("io_error", f"Cannot use {self.path}: {error}.") from None
            except sqlite3.DatabaseError as error:
                raise config_error(f"{self.path} is damaged: {error}.") from None
            patience.pause(_RETRY_SECONDS, "waiting for the journal")

    def _write_when_possible(self, statement: str, values: Values = ()) -> int:
        """Now, or else when the file is next used, in which case the row's id is given as 0."""
        try:
            return self._run(statement, values, Deadline(0))[1]
        except LsearchError:
            if len(self._postponed) < _MAX_POSTPONED:
                self._postponed.append((statement, values))
            return 0

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._run(query, values)[0] if self._database or self.path.exists() else []

    def close(self) -> None:
        if self._postponed:
            with suppress(LsearchError):
                self._run("", patience=Deadline(_CLOSING_SECONDS))
        with self._lock:
            if self._database:
                self._database.close()
                self._database = None

    def add_entry(self, entry: Entry, patience: Deadline | None = None) -> int:
        return self._prune(self._run(_ADD_ENTRY, _as_row(entry), patience)[1])

    def _prune(self, newest: int) -> int:
        if newest > JOURNAL_ROWS:
            self._write_when_possible("DELETE FROM journal WHERE id <= ?", (newest - JOURNAL_ROWS,))
        return newest

    def finish_entry(self, entry: Entry, tokens: int = 0) -> None:
        """Never waits or fails. An entry that has no id yet is added, and given one."""
        if entry["id"]:
            self._write_when_possible(_FINISH_ENTRY, _as_row(entry))
        else:
            entry["id"] = self._prune(self._write_when_possible(_ADD_ENTRY, _as_row(entry)))
        if tokens:
            self._write_when_possible(_COUNT, (date.today().isoformat(), 0, tokens))

    def mark_interrupted(self) -> None:
        """Whatever an earlier helper left running will never finish."""
        if self.path.exists():
            self._write_when_possible(_INTERRUPT)

    def entries(self, limit: int, session: str | None = None, since: str = "") -> list[Entry]:
        """The latest, oldest first. `since` is a time as entries have it."""
        query = (
            "SELECT * FROM journal WHERE (?1 IS NULL OR session = ?1) AND time >= ?2"
            " ORDER BY id DESC LIMIT ?3"
        )
        return [_as_entry(row) for row in reversed(self._rows(query, session, since, limit))]

    def count_action(self) -> None:
        self._run(_COUNT, (date.today().isoformat(), 1, 0))

    def usage(self, days: int = 1) -> Usage:
        """The totals for today and the days before it, by the local calendar."""
        first = (date.today() - timedelta(days - 1)).isoformat()
        rows = self._rows("SELECT actions, tokens FROM usage WHERE day >= ?", first)
        return {"actions": sum(row[0] for row in rows), "tokens": sum(row[1] for row in rows)}

    def baseline(self, session: str, url: str) -> str | None:
        rows = self._rows("SELECT text FROM baselines WHERE session = ? AND url = ?", session, url)
        return rows[0][0] if rows else None

    def baseline_keys(self, session: str) -> list[str]:
        """Oldest first."""
        return [
            row[0]
            for row in self._rows(
                "SELECT url FROM baselines WHERE session = ? ORDER BY saved", session
            )
        ]

    def save_baseline(self, session: str, url: str, text: str) -> None:
        self._run("REPLACE INTO baselines VALUES (?, ?, ?, ?)", (session, url, time.time(), text))
        self._write_when_possible(
            "DELETE FROM baselines WHERE rowid NOT IN"
            " (SELECT rowid FROM baselines ORDER BY saved DESC LIMIT ?)",
            (BASELINES,),
        )

    def drop_baselines(self, session: str) -> None:
        if self.path.exists():
            self._write_when_possible("DELETE FROM baselines WHERE session = ?", (session,))
