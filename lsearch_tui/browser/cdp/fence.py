"""Holding a tab, and all that it starts, to the site rules. With no rules nothing is switched on.

Two means overlap. Pausing each request applies the rules exactly, and says why a page was refused.
Telling the network that the blocked hosts are offline reaches what cannot be paused, such as
WebSockets. New frames, workers and popups wait at birth until both are in place.
"""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.cdp.connection import Params, Refused, Reply, succeeded
from lsearch_tui.browser.cdp.interception import Hook, abort, response_headers
from lsearch_tui.browser.cdp.tab import FRAMES, SHARED_WORKERS, Session
from lsearch_tui.browser.cdp.world import WORLD_NAME, module_function

if TYPE_CHECKING:
    from lsearch_tui.browser.cdp.page import CdpPage

_LEAVING_SECONDS = 1.0
_OFFLINE = {"offline": True, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}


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
    else:
        names = [f"*.{host}"] if site.subdomains_only else [host, f"*.{host}"]
        hosts = [name + dot for name in names for dot in ("", ".")]
    paths = [_escaped(site.path), _escaped(site.path) + "/*"] if site.path else ["/*"]
    usual = {80: ("http", "ws"), 443: ("https", "wss")}.get(site.port or 0, ())
    port = f":{site.port or '*'}"
    return [
        f"{scheme}://{host}{'' if scheme in usual else port}{path}"
        for scheme in (("http", "ws", "https", "wss") if usual else ("*",))
        for host in hosts
        for path in paths
    ]


def _refuse_speculation(session: Session, paused: Params) -> bool:
    """A header can name a file of addresses to prefetch, which no debugger would see requested."""
    if found := "speculationrules" in response_headers(paused).get("content-type", "").lower():
        abort(session, paused)
    return found


class Fence:
    def __init__(self, page: "CdpPage") -> None:
        self._page, self._tab = page, page.tab
        self.rules = SiteRules()
        self._opener: CdpPage | None = None
        self._popups: dict[str, Fence] = {}
        self._hooks: list[Hook] = []
        self._scripts: dict[str, Reply] = {}  # fence.js, by session
        self._has_sockets = False
        self._offline: list[Params] = []
        self._confirmation: Reply | None = None
        self._tab.subscribe(
            {
                "attached": self._on_session,
                "detached": lambda session, _: self._scripts.pop(session.id, None),
                "popup": self._on_popup,
                "Network.webSocketCreated": self._on_socket,
            }
        )

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        if rules != self.rules:
            self._apply(rules)
        if rules.restrictive:
            self._page.browser.gate.ensure(deadline)
        else:
            self._page.browser.gate.close_if_idle()
        # It is not waited for, since a stuck page confirms nothing and must still be led away.
        reply = self._confirmation
        if reply and reply.done() and isinstance(reply.exception(), Refused):
            raise LsearchError(
                "unsupported",
                "This browser is too old to keep WebSockets from blocked sites.",
                "Ask the person to update it.",
            )

    def _apply(self, rules: SiteRules) -> None:
        page, gate = self._page, self._page.browser.gate
        with self._tab.changed:
            was_on, self.rules = self.rules.restrictive, rules
            if not was_on and not rules.restrictive:
                return
            old, self._hooks = self._hooks, self._hooks_for(rules)
            for hook in self._hooks:
                page.interceptor.add(hook)
            for hook in old:
                page.interceptor.remove(hook)
            self._offline = [
                {"urlPattern": pattern, **_OFFLINE}
                for site in rules.block
                for pattern in url_patterns(site)
            ]
            for session in self._tab.sessions.values():
                self._configure(session)
            popups = list(self._popups.values())
        if rules.restrictive != was_on:
            (gate.remove if was_on else gate.add)(page.id)
        for popup in popups:
            popup._apply(rules)

    def _hooks_for(self, rules: SiteRules) -> list[Hook]:
        if not rules.restrictive:
            return []
        # These workers may serve the person's tabs too, so they wait for us only if they must.
        kinds = FRAMES | SHARED_WORKERS if any(site.path for site in rules.block) else FRAMES
        return [
            Hook("Request", self._on_request, None if rules.block else "Document", kinds),
            Hook("Response", _refuse_speculation, "Other", FRAMES),
        ]

    def _on_socket(self, _: Session, params: Params) -> None:
        self._has_sockets = True

    def _on_session(self, session: Session, _: Params) -> None:
        if self.rules.restrictive:
            self._configure(session)
        else:
            self._attach_children(session)

    def _attach_children(self, session: Session) -> None:
        held = self.rules.restrictive
        kinds = ("iframe", "worker", "service_worker") if self.rules.block else ("iframe", "worker")
        session.send(
            "Target.setAutoAttach",
            autoAttach=True,
            waitForDebuggerOnStart=held,
            flatten=True,
            filter=[{"type": kind} for kind in kinds],
        )

    def _configure(self, session: Session) -> None:
        reply = session.send(
            "Network.emulateNetworkConditionsByRule", matchedNetworkConditions=self._offline
        )
        self._attach_children(session)
        if session.has_frames:
            self._guard_documents(session)
        if session.kind == "page":
            self._confirmation = reply if self._offline else None
            session.send("Page.setPrerenderingAllowed", isAllowed=not self.rules.restrictive)

    def _guard_documents(self, session: Session) -> None:
        def run_everywhere(function: str) -> Reply:
            return session.send(
                "Page.addScriptToEvaluateOnNewDocument",
                source=f"({module_function(function)})()",
                worldName=WORLD_NAME,
                runImmediately=True,
            )

        def withdraw(added: Reply) -> None:
            if succeeded(added):
                session.send("Page.removeScriptToEvaluateOnNewDocument", **added.result())

        if self.rules.restrictive and session.id not in self._scripts:
            self._scripts[session.id] = run_everywhere("fence.start")
        elif not self.rules.restrictive and (added := self._scripts.pop(session.id, None)):
            added.add_done_callback(withdraw)
            run_everywhere("fence.stop").add_done_callback(withdraw)

    def _on_popup(self, _: Session, params: Params) -> None:
        if (popup := params.get("page")) and self.rules.restrictive:
            self._popups = {tab: it for tab, it in self._popups.items() if not it._tab.failure}
            self._popups[popup.id] = popup.fence
            popup.fence._opener = self._page
            popup.fence._apply(self.rules)

    def may_have_started(self, worker_url: str) -> bool:
        """Whether a shared worker, which names no parent, could be one of this tab's."""
        origin = urls.parse(worker_url)
        origins = (urls.parse(frame.url) for frame in self._page.tree.known())
        return bool(self.rules.block) and any(
            not origin or origin.origin in ("null", it.origin) for it in origins if it
        )

    def _on_request(self, session: Session, paused: Params) -> bool:
        url = paused["request"]["url"]
        if paused["resourceType"] != "Document":
            if self.rules.allows_request(url):
                return False
            session.send(
                "Fetch.failRequest", requestId=paused["requestId"], errorReason="BlockedByClient"
            )
            return True
        if not (reason := self.rules.refusal(url)):
            return False
        if paused.get("frameId") == self._tab.id:
            self._report(LsearchError("site_blocked", reason))
        abort(session, paused)
        return True

    def _report(self, refusal: LsearchError) -> None:
        page = self._page
        page.navigator.refusal = refusal
        if self._opener and not page.navigator.has_begun and not page.adopted:
            self._opener.navigator.refusal = refusal
            self._opener.tab.wake()
            page.browser.discard_tab(page.id)  # It would stay blank for ever.

    def before_closing(self, deadline: Deadline) -> None:
        """A closing tab leaves the debugger's hold before its last scripts and sockets end."""
        if not self.rules.block:
            return
        navigator, commits = self._page.navigator, self._page.navigator.commits
        sessions = self._tab.frame_sessions()
        for session in sessions:
            session.send("Emulation.setScriptExecutionDisabled", value=True)
        if self._has_sockets or len(self._tab.sessions) > len(sessions):
            # Leaving lets scripts run again, so the listeners go first, with the content.
            self._tab.session.send("Page.setDocumentContent", frameId=self._tab.id, html="")
            self._tab.session.send("Page.navigate", url="about:blank")
            with suppress(LsearchError):
                self._tab.wait(
                    lambda: navigator.commits != commits or self._tab.dialog,
                    deadline.within(_LEAVING_SECONDS),
                    "leaving the page",
                )
