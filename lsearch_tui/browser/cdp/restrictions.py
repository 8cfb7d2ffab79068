"""Making a tab, and all that it starts, pass its request filter. With that off, nothing is on.

Two means overlap. Pausing each request applies the rules exactly, and says why a page was refused.
Telling the network that the blocked hosts are offline reaches what cannot be paused, such as
WebSockets. New frames, workers and popups wait at birth until both are in place.
"""

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.cdp import leaving, parking, tripwire
from lsearch_tui.browser.cdp.interception import (
    Intercept,
    abort,
    described,
    response_headers,
    resume,
)
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.sockets import OpenSockets, Sockets
from lsearch_tui.browser.cdp.tab import FRAMES, SHARED_WORKERS, TargetSession
from lsearch_tui.browser.cdp.world import run_everywhere, stop_everywhere
from lsearch_tui.browser.connection import Json, Refused, Reply
from lsearch_tui.browser.page import DocumentGone, TabInfo
from lsearch_tui.browser.request_hook import PausedRequest, RequestHook, UnheldRoute

_MAY_WRITE = ("Document", "XHR", "Fetch", "Ping", "Other")
_UNDO_SECONDS = 60.0  # A page may wait this long before it sends what an input asked for.
_OFFLINE = {"offline": True, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
_OFFLINE_BY_RULE = 149  # Before this Chrome, one required flag spoke for all the rules.


def _escaped(text: str) -> str:
    return re.sub(r"[:*?+(){}\\]", r"\\\g<0>", text)


def url_patterns(site: Site) -> list[str]:
    """A rule in URLPattern syntax, which cannot ignore the case or the escapes of a path."""
    host = _escaped(site.host)
    if re.fullmatch(r"[\d.]+", host):
        a, b, c, d = map(int, host.split("."))
        hosts = [host, _escaped(f"[::ffff:{a << 8 | b:x}:{c << 8 | d:x}]")]
    elif host.startswith("["):
        hosts = [host]
    else:  # One pattern, since Chrome compiles each anew for every tab.
        hosts = [("*." if site.subdomains_only else "{*.}?") + host + "{.}?"]
    paths = [_escaped(site.path), _escaped(site.path) + "/*"] if site.path else ["/*"]
    usual = {80: ("http", "ws"), 443: ("https", "wss")}.get(site.port or 0, ())
    port = f":{site.port or '*'}"
    return [
        f"{scheme}://{host}{'' if scheme in usual else port}{path}"
        for scheme in (("http", "ws", "https", "wss") if usual else ("*",))
        for host in hosts
        for path in paths
    ]


def _refuse_speculation(session: TargetSession, paused: Json) -> bool:
    """A header can name a file of addresses to prefetch, which no debugger would see requested."""
    if found := "speculationrules" in response_headers(paused).get("content-type", "").lower():
        abort(session, paused)
    return found


class Restrictions:
    def __init__(self, page: PageParts, tabs: Mapping[str, TabInfo], sockets: OpenSockets) -> None:
        self._page, self._tab, self._filter, self._tabs = page, page.tab, page.filter, tabs
        self._parking = parking.Parking(page.tab, page.interceptor)
        self._sockets = Sockets(page, sockets)
        self._tripwire = tripwire.Tripwire(page, lambda: self.may_yet_send)
        self._last_input: float | None = None  # under a hook
        self._opener: PageParts | None = None
        self._popups: dict[str, Restrictions] = {}
        self._intercepts: list[Intercept] = []
        self._scripts: dict[str, Reply] = {}  # fence.js, by session
        self._offline: list[Json] = []
        self._confirmation: Reply | None = None
        self._tab.subscribe(
            {
                "attached": self._on_session,
                "detached": self._on_session_gone,
                "popup": self._on_popup,
                "Page.frameNavigated": self._on_navigated,
            }
        )

    def restrict(self, rules: SiteRules, hook: RequestHook | None, deadline: Deadline) -> None:
        if (rules, hook) != (self._filter.rules, self._filter.hook):
            self._apply(rules, hook)
        if self._filter.is_on:
            self._page.popup_holder.ensure(deadline)
        else:
            self._page.popup_holder.close_if_idle()
        # It is not waited for, since a stuck page confirms nothing and must still be led away.
        reply = self._confirmation
        if reply and reply.done() and isinstance(reply.exception(), Refused):
            raise LsearchError(
                "unsupported",
                "This browser is too old to keep WebSockets from blocked sites.",
                "Ask the person to update it.",
            )

    def expect_input(self, deadline: Deadline, *, is_allowed: bool) -> UnheldRoute | None:
        if not self._filter.hook:
            return "browser"
        is_first, self._last_input = self._last_input is None, time.monotonic()
        if is_first:
            self._apply(self._filter.rules, self._filter.hook)
        self._tripwire.lay()
        if is_allowed:
            self._sockets.stop_queueing()
        elif not (self._sockets.any_open or self._tab.dialog):
            for reply in self._sockets.queue():
                with suppress(Refused, DocumentGone):
                    self._tab.result(reply, deadline)
        if self._sockets.any_open:
            return "socket"
        is_known = self._page.navigator.commits or self._opener or self._page.url == "about:blank"
        return None if is_known else "old page"

    @property
    def may_yet_send(self) -> bool:
        """Whether the page might send something unasked, were the hook to go."""
        since = time.monotonic() - _UNDO_SECONDS
        is_pending = self._filter.has_stopped_any or (self._last_input or since) > since
        return bool(self._filter.hook) and is_pending

    @property
    def _sees_everything(self) -> bool:
        """The other rules bind documents alone."""
        return bool(self._filter.rules.block or self._filter.rules.refused or self._filter.hook)

    def _apply(self, rules: SiteRules, hook: RequestHook | None) -> None:
        page = self._page
        with self._tab.changed:
            was_on = self._filter.is_on
            self._filter.set(rules, hook)
            if not hook:
                self._sockets.stop_queueing()
                self._tripwire.lift()
            if not was_on and not self._filter.is_on:
                return
            old, self._intercepts = self._intercepts, self._needed_intercepts()
            for intercept in self._intercepts:
                page.interceptor.add(intercept)
            for intercept in old:
                page.interceptor.remove(intercept)
            self._offline = [
                {"urlPattern": pattern, **_OFFLINE}
                for site in rules.block
                for pattern in url_patterns(site)
            ]
            for session in self._tab.sessions.values():
                self._configure(session)
            popups = list(self._popups.values())
        if self._filter.is_on != was_on:
            (page.popup_holder.remove if was_on else page.popup_holder.add)(page.id)
        for popup in popups:
            popup._apply(rules, hook)

    def _needed_intercepts(self) -> list[Intercept]:
        if not self._filter.is_on:
            return []
        # These workers may serve the person's tabs too, so they wait for us only if they must.
        kinds = FRAMES | SHARED_WORKERS if self._sees_everything else FRAMES
        only = None if self._sees_everything else "Document"
        # Each pause costs time, and a page that is only read has nothing to put in an image.
        rules = self._filter.rules
        is_narrow = not (only or rules.block or rules.refused or self._last_input)
        return [
            Intercept("Request", self._on_request, only, kinds, _MAY_WRITE if is_narrow else ()),
            Intercept("Response", _refuse_speculation, "Other", FRAMES),
        ]

    def _on_session_gone(self, session: TargetSession, _: Json) -> None:
        self._scripts.pop(session.id, None)
        if session is self._tab.session:
            self._filter.refuse_held()

    def _on_session(self, session: TargetSession, _: Json) -> None:
        if self._filter.is_on:
            self._configure(session)
        else:
            self._attach_children(session)

    def _attach_children(self, session: TargetSession) -> None:
        held = self._filter.is_on
        kinds = ["iframe", "worker", *["service_worker"] * self._sees_everything]
        session.send(
            "Target.setAutoAttach",
            autoAttach=True,
            waitForDebuggerOnStart=held,
            flatten=True,
            filter=[{"type": kind} for kind in kinds],
        )

    def _configure(self, session: TargetSession) -> None:
        conditions: Json = {"matchedNetworkConditions": self._offline}
        if self._tab.connection.is_older_than(_OFFLINE_BY_RULE):
            conditions["offline"] = bool(self._offline)
        reply = session.send("Network.emulateNetworkConditionsByRule", **conditions)
        self._attach_children(session)
        if session.has_frames:
            self._guard_documents(session)
        if session.kind == "page":
            self._confirmation = reply if self._offline else None
            session.send("Page.setPrerenderingAllowed", isAllowed=not self._filter.is_on)

    def _guard_documents(self, session: TargetSession) -> None:
        if self._filter.is_on and session.id not in self._scripts:
            self._scripts[session.id] = run_everywhere(session, "fence.start")
        elif not self._filter.is_on and (added := self._scripts.pop(session.id, None)):
            stop_everywhere(session, "fence", added)

    def _on_navigated(self, _: TargetSession, params: Json) -> None:
        if params["frame"]["id"] == self._tab.id:
            self._filter.has_stopped_any = False
            self._tripwire.lift()

    def _on_popup(self, _: TargetSession, params: Json) -> None:
        if popup := params.get("page"):
            popup.openers = (self._page.id, *self._page.openers)
        if popup and self._filter.is_on:
            self._popups = {tab: it for tab, it in self._popups.items() if not it._tab.failure}
            self._popups[popup.id] = popup.restrictions
            popup.restrictions._opener = self._page
            popup.restrictions._last_input = self._last_input
            popup.restrictions._apply(self._filter.rules, self._filter.hook)
            if self._filter.hook:
                leaving.close_only_when_decided(popup)

    def may_have_started(self, worker_url: str, tab_url: str) -> bool:
        """Whether a shared worker, which names no parent, could be one of this tab's."""
        origin = urls.parse(worker_url)
        origins = map(urls.parse, [tab_url, *(frame.url for frame in self._page.tree.known())])
        return self._sees_everything and any(
            not origin or origin.origin in ("null", it.origin) for it in origins if it
        )

    def _on_request(self, session: TargetSession, paused: Json) -> bool:
        if paused["request"]["url"] == tripwire.ADDRESS:
            self._tripwire.park(session, paused)
            return True
        request = described(session, paused, self._tab.id)
        if self._parking.send_if_released(session, paused, request):
            return True
        request.redirected_from = self._parking.redirected_from(paused)
        parked = None

        def finish(allowed: bool) -> None:
            if allowed and request.is_fresh:
                self._sockets.spare_next_document()
            elif request.is_top_document and not allowed:
                self._close_if_unborn(request.error)
            if parked:
                self._parking.carry_out(parked)
            elif not allowed:
                parking.refuse(session, paused, request)
            elif request.kind == "other":
                # It may be a shared worker's script, which must not overtake our attaching to that.
                answered = self._tab.connection.send("Browser.getVersion")
                answered.add_done_callback(lambda _: resume(session, paused))
            else:
                resume(session, paused)

        answer = self._filter.ask(request, finish, use_hook=self._is_for_hook(request))
        if answer == "hold":
            parked = self._parking.park(session, paused, request)
        if answer != "allow" and self._filter.has_stopped_any:
            self._tripwire.lay()
        if request.kind == "ping":
            self._page.open_requests.end(paused.get("networkId"))
        return True

    def _is_for_hook(self, request: PausedRequest) -> bool:
        """A service worker also passes on the requests of the person's tabs, as they made them."""
        if not request.from_shared_worker:
            return request.url.startswith("http") and request.kind != "cspviolationreport"
        referrer, holder = request.headers.get("referer", ""), self._page.popup_holder
        showing = [it.id for it in list(self._tabs.values()) if it.url.split("#")[0] == referrer]
        is_the_persons = showing and not any(map(holder.holds, showing))
        # For another origin the referrer is cut down to what looks like a site's front page.
        is_whole = urls.origin_of(referrer) == urls.origin_of(request.url)
        is_ours = referrer in (frame.url.split("#")[0] for frame in self._page.tree.known())
        return request.url.startswith("http") and (is_ours or not (is_the_persons and is_whole))

    def _close_if_unborn(self, refusal: LsearchError | None) -> None:
        """A popup whose first page is refused would stay blank for ever."""
        if self._opener and not self._page.navigator.has_begun and not self._page.adopted:
            opener = self._opener.tab
            opener.refusal = refusal or opener.refusal
            self._tab.close().add_done_callback(opener.wake)

    def before_closing(self, deadline: Deadline) -> None:
        """A closing tab leaves the debugger's hold before its last scripts and sockets end."""
        self._filter.is_closing = True
        self._filter.refuse_held()
        if not self._sees_everything:
            return
        sessions = self._tab.frame_sessions()
        for session in sessions:
            session.send("Emulation.setScriptExecutionDisabled", value=True)
        has_workers = len(self._tab.sessions) > len(sessions)
        if self._sockets.were_any or has_workers or self._last_input or self.may_yet_send:
            leaving.empty(self._page, deadline)
