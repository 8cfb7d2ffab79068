"""What agents have read on signed-in pages, so that it can be known again on its way elsewhere.

Only fingerprints are kept, so none of it need ever be dropped to make room.
"""

import threading
from collections import deque
from contextlib import suppress
from urllib.parse import unquote

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.timers import call_later
from lsearch_tui.supervision.distinctive import LINK, plain
from lsearch_tui.supervision.private_index import Carried, PrivateIndex

_PART, _OVERLAP = 50_000, 1000  # A long text is indexed in parts, to bound the memory that takes.
_MOST_PARTS_BEHIND = 20
_REPLY_SECONDS = 0.05
_LONGEST_OWN, _PIECES = 500, 60  # characters


class PrivateText:
    def __init__(self) -> None:
        self._lock, self._indexing = threading.Lock(), threading.Lock()
        self.forget()

    def forget(self) -> None:
        with self._indexing:
            self._index = PrivateIndex()
            self._unindexed: deque[tuple[str | None, str]] = deque()  # with no site if public
        self._allowed: set[tuple[Carried, str]] = set()
        self._own_words: deque[str] = deque(maxlen=200)  # that agents gave before reading them
        self._in_hand: deque[Carried] = deque(maxlen=100)  # given back to the site that had them
        self._pieces: Bounded[str, str] = Bounded(500)  # the last that each site was given
        self.acting_links: Bounded[str, None] = Bounded(5000)  # by their labels, on those pages
        self.sites: frozenset[str] = frozenset()  # where agents were signed in

    def read_in_public(self, text: str) -> None:
        """A name that public pages have too is no secret."""
        self._index_later(None, text)

    def read_signed_in(self, site: str, text: str) -> None:
        with self._lock:
            self.sites |= {site}
        self._index_later(site, text)

    def _index_later(self, site: str | None, text: str) -> None:
        """While the agent thinks, or else at the next question, which also meets any error."""

        def catch_up() -> None:
            with suppress(LsearchError):
                self._catch_up()

        parts = [(site, text[at : at + _PART + _OVERLAP]) for at in range(0, len(text), _PART)]
        self._unindexed.extend(parts)
        call_later(_REPLY_SECONDS, catch_up)

    def wait_for_index(self, deadline: Deadline, *, wholly: bool) -> None:
        """Not `wholly` before more is read, so that reading cannot outrun it without limit."""
        if len(self._unindexed) > (0 if wholly and self.sites else _MOST_PARTS_BEHIND):
            deadline.run(self._catch_up, "taking note of what agents have read")

    def _catch_up(self) -> None:
        """With what was read before now. A part that fails stays, to be tried again."""
        for part in list(self._unindexed):
            with self._indexing:
                if self._unindexed and self._unindexed[0] is part:
                    self._add(*part)
                    self._unindexed.popleft()

    def _add(self, site: str | None, text: str) -> None:
        if site is None:
            with suppress(LsearchError):  # Without it a name is only asked about.
                self._index.add_public(text)
            return
        # A link is the page's own doing, unless an agent had the page repeat what it knew.
        links = [it for it in set(LINK.findall(text)) if not (self._is_link(it) or self._found(it))]
        self._index.add(site, text, links)

    def _is_link(self, text: str) -> bool:
        return bool(self.sites) and self._index.has_link(text)

    def _found(self, text: str) -> set[Carried]:
        return self._index.find(text, list(self._own_words)) if self.sites else set()

    def carried(self, text: str, to: str) -> list[Carried]:
        """What in `text` would go to a site where it was not read."""
        if self.sites:
            self._catch_up()
        return self._carried(text, to)

    def _carried(self, text: str, to: str) -> list[Carried]:
        found = [
            it
            for it in (() if self._is_link(text) else self._found(text))
            if to != it.site and (it, to) not in self._allowed
            if it.kind != "name" or not self._index.is_public(it.text)
        ]
        return sorted(found, key=lambda it: (it.kind, it.text))

    def completed_by(self, piece: str, to: str) -> list[Carried]:
        """What a site would have with this and the pieces that it was given before."""
        if not (piece and (earlier := self._pieces.get(to))):
            return []
        before = self.carried(earlier, to)
        return [it for it in self.carried(earlier + piece[:_PIECES], to) if it not in before]

    def passed_on(self, url: str, to: str) -> list[Carried]:
        """What a site would send to another, of the private text that agents gave it."""
        in_hand = [it for it in list(self._in_hand) if it.site != to]
        return [it for it in self._carried(url, to) if it in in_hand] if in_hand else []

    def note_given(self, texts: list[str], piece: str, to: str) -> None:
        if self.sites:
            self._catch_up()
        for text in (it for it in texts if not self._is_link(it)):
            if found := self._found(text):
                self._in_hand.extend(it for it in found if it.site == to)
            elif len(text) <= _LONGEST_OWN:
                self._own_words.append(plain(unquote(text)))
        with self._lock:
            self._pieces[to] = (self._pieces.get(to, "") + piece)[-_PIECES:]

    def allow(self, carried: list[Carried], to: str) -> None:
        self._allowed |= {(it, to) for it in carried}
