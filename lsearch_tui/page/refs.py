"""One session's refs: which document, and which of its elements, each number stands for."""

import os
import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lsearch_tui.base.errors import LsearchError

MAX_BLOCKS = 4_000
MAX_BASELINES = 8


@dataclass(frozen=True)
class DocumentId:
    tab: str
    frame: str
    token: str  # drawn by the page script, anew for each document


@dataclass
class _Block:
    """Consecutive refs for consecutive ids of one document, so that a snapshot costs one entry."""

    document: DocumentId
    first_ref: int
    first_id: int
    size: int


class Refs:
    """A number is given once. Forgetting the oldest ones only makes them stale."""

    def __init__(self) -> None:
        self.book = os.urandom(8).hex()  # names this session's ledger in each document
        self._next = 1
        self._blocks: list[_Block] = []
        self._baselines: OrderedDict[str, Any] = OrderedDict()
        self._lock = threading.Lock()

    def numbering(self, document: DocumentId, last_id: int) -> Callable[[int], str]:
        """Give refs to a document's ids up to `last_id`, and return the way from id to ref."""
        with self._lock:
            if len(self._blocks) >= MAX_BLOCKS:
                self._forget(self._blocks[0].document)
            own = [block for block in self._blocks if block.document == document]
            if not own:
                self._forget(document)
            known = own[-1].first_id + own[-1].size - 1 if own else 0
            if last_id > known and own and own[-1].first_ref + own[-1].size == self._next:
                own[-1].size += last_id - known
                self._next += last_id - known
            elif last_id > known:
                own.append(self._allot(document, known + 1, last_id - known))

        first_ids = [block.first_id for block in own]

        def ref(element_id: int) -> str:
            block = own[bisect_right(first_ids, element_id) - 1]
            return f"@e{block.first_ref + element_id - block.first_id}"

        return ref

    def address(self, number: int) -> tuple[DocumentId, int]:
        with self._lock:
            if not 0 < number < self._next:
                raise LsearchError(
                    "element_not_found", f"No snapshot of this session has given @e{number}."
                )
            index = bisect_right(self._blocks, number, key=lambda block: block.first_ref) - 1
            block = self._blocks[index] if index >= 0 else None
            if block is None or number >= block.first_ref + block.size:
                raise LsearchError("stale_ref", f"@e{number} is from a page that is gone.")
            return block.document, block.first_id + number - block.first_ref

    def baseline(self, tab: str) -> Any:
        """What `snapshot --diff` compares with, or None."""
        return self._baselines.get(tab)

    def keep_baseline(self, tab: str, baseline: Any) -> None:
        with self._lock:
            self._baselines[tab] = baseline
            self._baselines.move_to_end(tab)
            if len(self._baselines) > MAX_BASELINES:
                self._baselines.popitem(last=False)

    def _allot(self, document: DocumentId, first_id: int, size: int) -> _Block:
        block = _Block(document, self._next, first_id, size)
        self._next += size
        self._blocks.append(block)
        return block

    def _forget(self, document: DocumentId) -> None:
        """Drop the refs of every document that this one's frame has held."""
        place = (document.tab, document.frame)
        self._blocks = [
            block for block in self._blocks if (block.document.tab, block.document.frame) != place
        ]
