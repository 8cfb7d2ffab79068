"""Deciding a tab's paused requests: by the site rules, then by its request hook."""

import logging
from collections.abc import Callable

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.request_hook import Answer, PausedRequest, RequestHook
from lsearch_tui.browser.tab import Tab

_log = logging.getLogger(__name__)


class RequestFilter:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.rules = SiteRules()
        self.hook: RequestHook | None = None
        self._undecided: set[PausedRequest] = set()

    @property
    def is_on(self) -> bool:
        return bool(self.rules.restrictive or self.hook)

    def set(self, rules: SiteRules, hook: RequestHook | None) -> None:
        with self._tab.changed:
            if not hook:  # The browser would send them once it pauses nothing.
                self.refuse_held()
            self.rules, self.hook = rules, hook

    def refuse_held(self) -> bool:
        """Say whether there were any."""
        with self._tab.changed:
            for request in (held := list(self._undecided)):
                request.refuse()
        return bool(held)

    def ask_rules(self, request: PausedRequest) -> Answer:
        """The site rules, as a request hook."""
        if not self.rules.restrictive:
            return "allow"
        if request.kind != "document":
            return "allow" if self.rules.allows_request(request.url, request.method) else "block"
        if reason := self.rules.refusal(request.url):
            request.error = LsearchError("site_blocked", reason)
        return "block" if reason else "allow"

    def ask(self, request: PausedRequest, resume: Callable[[bool], object]) -> None:
        """Have `resume` told once, now or later, whether the request may be sent."""

        def finish(allowed: bool) -> None:
            with self._tab.changed:
                if request in self._undecided:
                    self._undecided.remove(request)
                    if not allowed and request.is_top_document and request.error:
                        self._tab.refusal = request.error
                    resume(allowed)
                    self._tab.changed.notify_all()

        request.decide = lambda allowed: finish(allowed and self.ask_rules(request) == "allow")
        self._undecided.add(request)
        try:
            answer = self.ask_rules(request)
            if answer == "allow" and self.hook:
                answer = self.hook(request)
        except Exception as error:
            _log.warning("Blocked a request, since its hook failed: %s", type(error).__name__)
            answer = "block"
        if answer != "hold":
            finish(answer == "allow")
