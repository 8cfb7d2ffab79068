"""A tab's finished requests, kept packed: as objects, a full log takes many MiB."""

import pickle
import sys
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Generic, TypeVar

from lsearch_tui.browser.logs import MAX_EXCHANGES, Exchange, Log

T = TypeVar("T")
ALL_IDS = range(sys.maxsize)
_BLOCK = 20


class ExchangeArchive(Generic[T]):
    """Each comes with a note of its driver's. Its user holds the tab's lock."""

    def __init__(self) -> None:
        self._loose: list[tuple[Exchange, T]] = []
        # With the ids in each. They finish out of order, so a few more are kept.
        self._blocks: deque[tuple[list[int], bytes]] = deque(maxlen=MAX_EXCHANGES // _BLOCK + 3)

    def add(self, exchange: Exchange, note: T) -> None:
        self._loose.append((exchange, note))
        if len(self._loose) == _BLOCK:
            ids = [it.id for it, _ in self._loose]
            self._blocks.append((ids, zlib.compress(pickle.dumps(self._loose), 1)))
            self._loose = []

    def numbered(self, ids: range = ALL_IDS) -> Iterator[tuple[Exchange, T]]:
        """Copies of those with these ids. It needs no lock once it is returned."""
        loose = [(replace(it), note) for it, note in self._loose if it.id in ids]
        blocks = [block for held, block in self._blocks if any(it in ids for it in held)]
        unpacked = (it for block in blocks for it in pickle.loads(zlib.decompress(block)))
        return chain(loose, (it for it in unpacked if it[0].id in ids))


def as_log(exchanges: Iterable[Exchange]) -> Log[Exchange]:
    """The latest of them, whose ids count up from 1."""
    entries = sorted(exchanges, key=lambda it: it.id)[-MAX_EXCHANGES:]
    return Log(entries, entries[-1].id - len(entries) if entries else 0)
