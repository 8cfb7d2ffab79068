"""Deciding a tab's paused requests: by the site rules, then by its request hook."""

import logging
from collections.abc import Callable

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.request_hook import Answer, PausedRequest, RequestHook, Sender
from lsearch_tui.browser.tab import Tab

_MOST_FOLLOWED = 20
_log = logging.getLogger(__name__)


def _is_over(request: PausedRequest) -> bool:
    is_refused = request.decided.done() and not request.decided.result()
    return is_refused or request.has_left or request.outcome.done()


class RequestFilter:
    def __init__(
        self, tab: Tab, sender: Callable[[], Sender], creator_of: Callable[[str], str | None]
    ) -> None:
        self._tab, self._sender, self._creator_of = tab, sender, creator_of
        self.is_closing = False  # The hook is asked no more, and the answer is no.
        self.has_stopped_any = False  # Its hook held or blocked one, which the page may retry.
        self.rules = SiteRules()
        self.hook: RequestHook | None = None
        self._undecided: set[PausedRequest] = set()
        self._once_held: list[PausedRequest] = []

    @property
    def is_on(self) -> bool:
        return bool(self.rules.restrictive or self.hook)

    @property
    def is_settled(self) -> bool:
        """Whether nothing waits for a decision, or to leave after one."""
        return not self._undecided and all(map(_is_over, self._once_held))

    def set(self, rules: SiteRules, hook: RequestHook | None) -> None:
        with self._tab.changed:
            if not hook:  # The browser would send them once it pauses nothing.
                self.refuse_held()
            self.rules, self.hook = rules, hook

    def refuse_held(self) -> None:
        with self._tab.changed:
            for request in list(self._undecided):
                request.refuse()

    def ask_rules(self, request: PausedRequest) -> Answer:
        """The site rules, as a request hook."""
        if not self.rules.restrictive:
            return "allow"
        if request.kind != "document":
            return "allow" if self.rules.allows_request(request.url, request.method) else "block"
        if reason := self.rules.refusal(request.url):
            request.error = LsearchError("site_blocked", reason)
        return "block" if reason else "allow"

    def ask(
        self, request: PausedRequest, resume: Callable[[bool], object], *, use_hook: bool = True
    ) -> Answer:
        """Have `resume` told once, now or later, whether the request may be sent."""

        def finish(allowed: bool) -> None:
            with self._tab.changed:
                if request in self._undecided:
                    self._undecided.remove(request)
                    if not allowed and request.is_top_document and request.error:
                        self._tab.refusal = request.error
                    request.decided.set_result(allowed)
                    resume(allowed)
                    self._tab.changed.notify_all()

        request.sender, request.created_by = self._sender(), self._creator_of(request.url)
        request.decide = lambda allowed: finish(allowed and self.ask_rules(request) == "allow")
        self._undecided.add(request)
        try:
            answer = self.ask_rules(request)
            if answer == "allow" and self.hook and use_hook:
                answer = "block" if self.is_closing else self.hook(request)
                self.has_stopped_any |= answer != "allow"
        except Exception as error:
            _log.warning("Blocked a request, since its hook failed: %s", type(error).__name__)
            _log.debug("Its traceback", exc_info=True)
            answer = "block"
        if answer == "hold":
            waiting = [it for it in self._once_held if not _is_over(it)]  # A body may be huge.
            self._once_held = [*waiting[1 - _MOST_FOLLOWED :], request]
        else:
            finish(answer == "allow")
        return answer
