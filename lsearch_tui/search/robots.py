"""What a site's robots.txt lets a crawler do."""

from http import HTTPStatus
from typing import Self

from lsearch_tui.base import bodies
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Page, Request
from lsearch_tui.search.failures import costs_only_this_page

AGENT = "lsearch"
MAX_BYTES = 512 * 1024  # RFC 9309 lets a crawler stop here


class Robots:
    def __init__(self, text: str = "", *, unreadable: bool = False) -> None:
        from protego import Protego

        self._rules = Protego.parse(text)
        self.unreadable = unreadable  # which the standard takes as a ban on crawling

    @classmethod
    def fetch(cls, page: Page, origin: str, deadline: Deadline) -> Self:
        request = Request(f"{origin}/robots.txt", max_bytes=10 * MAX_BYTES)
        try:
            response = page.fetch(request, deadline)
        except LsearchError as error:
            if not costs_only_this_page(error, deadline):
                raise
            return cls(unreadable=True)
        text = bodies.decode(response.body[:MAX_BYTES], "utf-8")
        is_unreadable = response.status >= 500 or response.status == HTTPStatus.TOO_MANY_REQUESTS
        return cls(text if response.status < 300 else "", unreadable=is_unreadable)

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, AGENT))

    @property
    def delay(self) -> float:
        return float(self._rules.crawl_delay(AGENT) or 0)
