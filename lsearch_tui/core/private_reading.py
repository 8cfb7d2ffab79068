"""Noticing that a command reads a signed-in page, and remembering what it read there."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from lsearch_tui.base import acting_links
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core.admission import Admission
from lsearch_tui.page import signing_in
from lsearch_tui.supervision.private_text import PrivateText

_Answer = Callable[[Deadline], bool]
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{1,40})\]\(<?(https?://[^\s)>]+)")


def _links(value: object) -> Iterator[tuple[str, str]]:
    """The labels and addresses in a result."""
    if isinstance(value, str):
        yield from _MARKDOWN_LINK.findall(value) if "](" in value else ()
    elif isinstance(value, dict):
        label, url = value.get("name") or value.get("text"), value.get("href") or value.get("url")
        if isinstance(label, str) and isinstance(url, str) and len(label) <= 40:
            yield label, url
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _links(inner)


class PrivateReading:
    def __init__(self, private: PrivateText, request: ActionRequest, admission: Admission) -> None:
        self._private, self._request, self._admission = private, request, admission
        self._looked_at: dict[str, bool] = {}  # by address: whether it is signed in
        self._ahead: dict[tuple[str, str], tuple[_Answer, Callable[[], bool]]] = {}

    @property
    def _gives_text_apart(self) -> bool:
        """In a picture or a file, or among other sites' text."""
        request = self._request
        names_file = any(it.is_path and request.params[it.name] for it in request.action.parameters)
        return names_file or request.action.group in ("Capture", "Search")

    def _minds(self, url: str) -> bool:
        is_watched = self._request.is_agent_in_browser and self._admission.mode != "allow"
        return is_watched and url.startswith("http")

    def _ask(
        self, page: Page, url: str, *, thoroughly: bool, exchanged: Sequence[str] | None = None
    ) -> _Answer:
        if owner_of(url) in self._private.sites:
            return lambda _: True
        request = self._request
        only_acts = request.action.group == "Act" and request.effect is not Effect.READS
        return signing_in.ask_if_signed_in(
            page, url, needs_cookie=only_acts and not thoroughly, exchanged=exchanged
        )

    def look_ahead(self, page: Page, while_true: Callable[[], bool] = lambda: True) -> None:
        """Begin `look_at` in the round trip that reads the page."""
        if self._minds(url := page.url) and url not in self._looked_at:
            self._ahead[page.id, url] = self._ask(page, url, thoroughly=False), while_true

    def look_at(
        self,
        page: Page,
        url: str | None = None,
        *,
        thoroughly: bool = False,
        exchanged: Sequence[str] | None = None,
    ) -> None:
        """Call while the tab still shows what was read, or else give that thing's address."""
        request, url = self._request, url or page.url
        if not self._minds(url) or (url in self._looked_at and not thoroughly):
            return
        site, ahead = owner_of(url), self._ahead.pop((page.id, url), None)
        if request.effect is not Effect.CHANGES:
            self._private.wait_for_index(request.deadline, wholly=False)
        if ahead and ahead[1]() and not thoroughly:
            answer = ahead[0]
        else:
            answer = self._ask(page, url, thoroughly=thoroughly, exchanged=exchanged)
        self._looked_at[url] = is_private = site in self._private.sites or answer(request.deadline)
        if is_private and self._gives_text_apart and url == page.url:
            with suppress(LsearchError):
                self._private.read_signed_in(site, signing_in.text_of(page, request.deadline))

    def remember(self, result: Mapping[str, Any]) -> None:
        if not self._looked_at or self._request.action.group == "Search":
            return
        texts: list[str] = []
        map_strings(result, texts.append)
        sites = {owner_of(url) for url, is_private in self._looked_at.items() if is_private}
        for site in sites:
            self._private.read_signed_in(site, "\n".join(texts))
        for label, url in _links(result) if sites else ():
            if acting_links.link_acts(label, url):
                self._private.acting_links[url] = None
        if not sites:
            self._private.read_in_public("\n".join(texts))
