"""The input that agents gave to pages, and which of it may have caused a request."""

import time
from collections import deque
from dataclasses import dataclass, field, replace

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.page.describing import Surroundings

_PARTING_SECONDS = 3.0  # A page that is left sends its last requests within this.
_PUT_OFF_SECONDS = 30.0  # as by an undo timer
_SHORTEST_WITHIN = 4  # Shorter typed text is known only as a whole value.


def _page(url: str) -> str:
    return url.partition("#")[0]


@dataclass(eq=False)
class Input:
    action: str
    page_url: str
    control: str | None = None  # with its row, as a card names it
    label: str = ""
    link: str | None = None  # the other page that a click on it opens
    submits: bool = False
    is_edit: bool = False
    session: str = ""
    around: Surroundings = field(default_factory=Surroundings)
    at: float = field(default_factory=time.monotonic)
    is_running: bool = True  # its command
    has_sent: bool = False  # while it ran
    covered_until: float = 0.0  # The person allowed it, and with it what it sends until then.


@dataclass(frozen=True)
class Typed:
    text: str
    label: str
    is_secret: bool
    page_url: str

    @property
    def is_telling(self) -> bool:
        return len(self.text.strip()) > 2

    def is_in(self, value: str) -> bool:
        text, value = (" ".join(it.split()).casefold() for it in (self.text, value))
        return text in value if len(text) >= _SHORTEST_WITHIN else text == value


@dataclass
class _TabInputs:
    latest: Input | None = None
    # Documents numbered above this were opened, or reached by a link, and so owe nothing to it.
    fresh_after: int | None = None
    left_at: float = 0.0
    recent: deque[Input] = field(default_factory=lambda: deque(maxlen=20))
    site: str = ""
    given_here: Input | None = None  # `latest` may have been given in another tab
    left: int | None = None  # the document that was left after that input

    def parting_input(self, request: PausedRequest) -> Input | None:
        """A page that is being left still acts on its own agent's input, not on another's."""
        own, now = self.given_here, time.monotonic()
        is_recent = own and now - own.at < _PUT_OFF_SECONDS and own.covered_until < now
        is_anothers = own and self.latest and self.latest.session != own.session
        return own if is_recent and is_anothers and request.sender.document == self.left else None

    def is_busy_apart_from(self, given: Input) -> bool:
        """Whether another agent is at work here, so that what the page sends is its doing."""
        own = self.given_here
        if not own or own.session == given.session or self.fresh_after is not None:
            return False
        is_recent = own.is_running or given.at - own.at < _PUT_OFF_SECONDS
        # What the person allowed here must not cover what `given` hands over.
        return own is self.latest and is_recent and own.covered_until < given.at


class Inputs:
    """Its owner's lock guards it."""

    def __init__(self) -> None:
        self._tabs: Bounded[str, _TabInputs] = Bounded(2000)
        self._by_page: Bounded[str, Input] = Bounded(2000)  # Neither of these counts links.
        self._by_site: Bounded[str, Input] = Bounded(500)
        self._typed: Bounded[str, deque[Typed]] = Bounded(500)
        self._led_at: Bounded[str, float] = Bounded(2000)  # by page

    def add(self, tab: str, given: Input) -> None:
        own, site = self._tabs.setdefault(tab, _TabInputs()), owner_of(given.page_url)
        own.site, own.given_here, own.left = site, given, None
        last = own.latest  # A key that names no control goes to the field that was just edited.
        is_in_field = last and last.is_edit and given.control in (None, last.control)
        if given.submits or given.link or not (given.is_edit or is_in_field):
            self._led_at[_page(given.page_url)] = given.at
        if not given.link:
            self._by_page[_page(given.page_url)] = self._by_site[site] = given
            own.recent.append(given)
        # Tabs of one site can hand each other work.
        for it in (own,) if given.link else [t for t in self._tabs.values() if t.site == site]:
            if not it.is_busy_apart_from(given):
                it.latest, it.fresh_after = given, None

    def latest_in(self, tab: str) -> Input | None:
        return self._tabs.get(tab, _TabInputs()).latest

    def suspects_in(self, request: PausedRequest) -> list[Input]:
        """Recent clicks and keys that have sent nothing yet, and so may still."""
        since = time.monotonic() - _PUT_OFF_SECONDS
        recent = (
            it for tab in request.sender.tabs if tab in self._tabs for it in self._tabs[tab].recent
        )
        return [it for it in recent if it.at > since and not (it.is_edit or it.has_sent)]

    def may_have_led_on(self, url: str, since: float) -> bool:
        """Whether a page has had input other than editing, which may have changed its address."""
        return self._led_at.get(url, 0.0) > since

    def has_had_input(self, url: str) -> Input | None:
        return self._by_site.get(owner_of(url))

    def add_typed(self, typed: Typed, *, continues: bool) -> None:
        texts = self._typed.setdefault(owner_of(typed.page_url), deque(maxlen=100))
        if continues and texts and replace(texts[-1], text=typed.text) == typed:
            typed = replace(typed, text=texts.pop().text + typed.text)
        if typed.text.strip():
            texts.append(typed)

    def typed_at(self, url: str) -> list[Typed]:
        return list(self._typed.get(owner_of(url), ()))

    def _of(self, request: PausedRequest) -> _TabInputs:
        own, *openers = request.sender.tabs
        if own not in self._tabs:
            self._tabs[own] = _TabInputs(next(filter(None, map(self.latest_in, openers)), None))
        return self._tabs[own]

    def note_leaving(self, request: PausedRequest, *, is_opened: bool) -> None:
        """A top document is being fetched. `is_opened` if a command or the person chose it."""
        tab = self._of(request)
        tab.site = owner_of(request.url)
        if self._is_under(tab, request) and tab.recent:  # The page may have changed its address.
            self._by_page[_page(request.sender.page_url)] = tab.recent[-1]
        is_linked = tab.latest and tab.latest.link and _page(tab.latest.link) == request.url
        if is_opened or is_linked:
            tab.fresh_after, tab.left_at = request.sender.document, time.monotonic()
            tab.left = tab.fresh_after if tab.latest is tab.given_here else None
            tab.recent.clear()
            request.is_fresh = True

    def _is_under(self, tab: _TabInputs, request: PausedRequest) -> bool:
        return tab.fresh_after is None or request.sender.document <= tab.fresh_after

    def cause_of(self, request: PausedRequest) -> Input | None:
        tab, sender = self._of(request), request.sender
        if request.from_shared_worker and (given := self.has_had_input(sender.page_url)):
            return given
        if tab.latest and self._is_under(tab, request):
            return tab.parting_input(request) or tab.latest
        # A page may keep what it was asked to send, and send that when it is loaded again.
        referrer = request.headers.get("referer")
        if given := self._by_page.get(_page(sender.page_url)):
            return given
        is_parting = time.monotonic() - tab.left_at < _PARTING_SECONDS
        if is_parting and referrer != _page(sender.page_url) and not request.is_top_document:
            return self._by_page.get(_page(tab.latest.page_url)) if tab.latest else None
        return None
