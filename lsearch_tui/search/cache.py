"""Recent answers on disk. Any entry may be missing or damaged, which only costs a search."""

import hashlib
import json
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base.files import write_whole
from lsearch_tui.search import chain
from lsearch_tui.search.answer import EngineAnswer, Hit, Query
from lsearch_tui.search.engine import Engine

VERSION = 1
MAX_ENTRIES = 500
MAX_AGE_SECONDS = 24 * 3600
_ENTRY = re.compile(r"[0-9a-f]{16}\.json")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Cache:
    """The answers that a chain of engines gave to one question, in one run of one browser."""

    def __init__(
        self, folder: Path, scope: str, engines: Sequence[Engine], question: Query
    ) -> None:
        sources = [
            (engine.name, engine.url, engine.operators, engine.layouts) for engine in engines
        ]
        self._key = _digest(
            ascii((scope, sources, question.query, question.filters, question.pages))
        )
        self._path = folder / f"{self._key[:16]}.json"
        self._limit = question.limit

    def get(self, ttl: float) -> list[EngineAnswer] | None:
        """A fresh entry that has enough results, or was itself asked for as many."""
        try:
            if not -1 <= time.time() - self._path.stat().st_mtime <= ttl:
                return None
            entry = json.loads(self._path.read_bytes())
            stored = entry["search"]
            if entry != self._entry(stored):
                return None
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return None
        answers = [
            EngineAnswer(**{**one, "hits": [Hit(**hit) for hit in one["hits"]]})
            for one in stored["answers"]
        ]
        enough = len(chain.best(answers, self._limit).organic) >= self._limit
        return answers if enough or self._limit <= stored["limit"] else None

    def put(self, answers: Sequence[EngineAnswer]) -> None:
        entry = self._entry({"limit": self._limit, "answers": answers})
        with suppress(OSError):
            write_whole(self._path, json.dumps(entry, default=vars).encode(), private=True)
            self._prune()

    def _entry(self, search: object) -> dict[str, object]:
        """The checksum finds damage that still parses."""
        checksum = _digest(json.dumps(search, default=vars))
        return {"version": VERSION, "key": self._key, "sha256": checksum, "search": search}

    def _prune(self) -> None:
        entries = [entry for entry in os.scandir(self._path.parent) if _ENTRY.fullmatch(entry.name)]
        entries.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
        for place, entry in enumerate(entries):
            if place >= MAX_ENTRIES or time.time() - entry.stat().st_mtime > MAX_AGE_SECONDS:
                with suppress(OSError):
                    os.unlink(entry)
