"""A tab, as the driver interface presents it. The work is done by the parts assembled here."""

import base64
import json
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Self

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser import scripts, w3c
from lsearch_tui.browser.bidi.frames import SANDBOX, BidiFrame, text
from lsearch_tui.browser.bidi.input import PageInput
from lsearch_tui.browser.bidi.interception import headers_of
from lsearch_tui.browser.bidi.logs import TabLogs
from lsearch_tui.browser.bidi.parts import Firefox
from lsearch_tui.browser.bidi.watch import watching
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.driver import Browser
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Log
from lsearch_tui.browser.page import (
    DocumentGone,
    Frame,
    Loaded,
    Request,
    Response,
    Screen,
    Shot,
    Watch,
    unsupported,
)
from lsearch_tui.browser.request_hook import RequestHook, UnheldRoute
from lsearch_tui.browser.requests import Trace
from lsearch_tui.browser.scripts import module_function
from lsearch_tui.browser.tab import Handlers

_LOOK_EVERY = 0.02  # An add-on that is starting announces nothing.
_TAB_EVENTS = ("network", "log", "input", "script.message")
_BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,">'


class BidiPage(PageInput):
    def __init__(self, browser: Browser, firefox: Firefox, described: Json) -> None:
        super().__init__(browser, firefox, described)
        self._logs = TabLogs(self.tab, self.open_requests)
        self._preloads: list[Reply] = []
        self._addon_rules = SiteRules()  # the rules that the add-on has for this tab
        self.tab.subscribe({"navigationStarted": self._on_started, "ended": self._on_ended})

    def _on_started(self, event: Json) -> None:
        self.first_address = self.first_address or event["url"]

    def _on_ended(self, _: Json) -> None:
        send = self.firefox.connection.send
        if self.tab.subscription and succeeded(self.tab.subscription):
            send(
                "session.unsubscribe",
                subscriptions=[self.tab.subscription.result()["subscription"]],
            )
        for added in filter(succeeded, self._preloads):
            send("script.removePreloadScript", **added.result())

    def attach(self) -> Reply:
        """Begin hearing of the tab's requests and console, which no other tab's are."""
        with self.tab.changed:
            self.tab.subscription = self.tab.subscription or self.tab.send(
                "session.subscribe", events=_TAB_EVENTS, contexts=[self.id]
            )
            return self.tab.subscription

    def adopt(self) -> list[Reply]:
        """The tab is lsearch's own, so its pages' listeners and closed roots may be noted."""
        self.interceptor.sockets.are_known = True
        if self.firefox.headless:
            self.interceptor.decline_logins()
        channel = json.dumps(secrets.token_hex(8))
        halves = [
            (module_function("unveil.hear"), {"sandbox": SANDBOX}),
            (scripts.source("tattle"), {}),
        ]
        self._preloads = [
            self.tab.send(
                "script.addPreloadScript",
                functionDeclaration=f"() => (\n{source}\n)({channel})",
                contexts=[self.id],
                **world,
            )
            for source, world in halves
        ]
        return self._preloads

    def opened_by(self, opener: Self) -> None:
        self.opener, self._addon_rules = opener, opener._addon_rules
        self.openers = (opener.id, *opener.openers)
        calls = [self.attach()]
        self.adopt()
        calls += self.interceptor.filter_by(opener.filter.rules, opener.filter.hook)
        self.holding.inherit(opener.holding, calls)
        self.tab.subscribe({"refused": self._close_if_unborn})

    def _close_if_unborn(self, paused: Json) -> None:
        """A popup whose first page is refused would stay blank for ever."""
        is_top = paused["context"] == self.id and paused["navigation"]
        if self.opener and self.filter.hook and is_top and self.url == "about:blank":
            opener = self.opener.tab
            opener.refusal = self.tab.refusal or opener.refusal
            self.tab.send("browsingContext.close", context=self.id).add_done_callback(opener.wake)

    def _filter_by(self, rules: SiteRules, hook: RequestHook | None, deadline: Deadline) -> None:
        for reply in self.interceptor.filter_by(rules, hook):
            deadline.result(reply, "waiting for Firefox to take the site rules")

    def hook_requests(self, hook: RequestHook | None, deadline: Deadline) -> None:
        super().hook_requests(hook, deadline)
        self.holding.turn(bool(hook), deadline)

    def expect_input(self, deadline: Deadline, *, is_allowed: bool = False) -> UnheldRoute | None:
        return self.holding.expect_input(deadline, is_allowed=is_allowed)

    def restrict(self, rules: SiteRules, deadline: Deadline) -> None:
        self.file_guard.for_good = True
        self._filter_by(rules, self.filter.hook, deadline)
        if rules == self._addon_rules or not (rules.restrictive or self._addon_rules.restrictive):
            self.interceptor.blocks_all = False
            return
        self.interceptor.blocks_all = rules.restrictive
        can_speak = not (self.dialog or self.main.failure)
        if can_speak and self.firefox.addon.tell(self.main, rules, deadline):
            self._addon_rules, self.interceptor.blocks_all = rules, False

    def _wait_for_addon(self, deadline: Deadline) -> None:
        """A tab that the add-on could not hear from tries again from a blank page."""
        if self.interceptor.blocks_all and self.url != "about:blank":
            self.navigator.navigate("about:blank", deadline)
        while self.interceptor.blocks_all:
            deadline.pause(_LOOK_EVERY, "waiting for Firefox to take the site rules")
            self.restrict(self.filter.rules, deadline)

    def frames(self, deadline: Deadline) -> list[Frame]:
        return list(self.tree.all(deadline))

    def navigate(self, url: str, deadline: Deadline, *, until_parsed: bool = False) -> Loaded:
        self._wait_for_addon(deadline)
        return self.navigator.navigate(url, deadline, until_parsed=until_parsed)

    def traverse(self, steps: int, deadline: Deadline) -> None:
        self.navigator.traverse(steps, deadline)

    def reload(self, deadline: Deadline) -> None:
        if self.interceptor.blocks_all:
            self.navigate(self.url, deadline)
        else:
            self.navigator.reload(deadline)

    def evaluate(self, expression: str, deadline: Deadline) -> Any:
        try:
            with self.file_guard.on():
                return self.main.evaluate(expression, deadline)
        except DocumentGone:
            raise w3c.script_cut_short() from None

    def evaluate_on(self, frame: Frame, expression: str, deadline: Deadline) -> Any:
        assert isinstance(frame, BidiFrame)
        try:
            with self.file_guard.on():
                return frame.evaluate(expression, deadline, on_handle=True)
        except DocumentGone:
            raise w3c.script_cut_short() from None

    def emulate(self, screen: Screen, deadline: Deadline) -> None:
        if screen.mobile_agent or screen.is_dark:
            raise unsupported("pretend to be a mobile device, or to prefer dark colours")
        size = screen.size and {"width": screen.size[0], "height": screen.size[1]}
        wanted = {"context": self.id, "viewport": size, "devicePixelRatio": screen.scale}
        self.tab.call("browsingContext.setViewport", deadline, **wanted)

    def console(self) -> Log[ConsoleMessage]:
        return self._logs.console()

    def network(self) -> Log[Exchange]:
        return self._logs.network()

    def response_body(self, exchange: int, deadline: Deadline) -> bytes | None:
        return None

    @contextmanager
    def _awake(self, deadline: Deadline) -> Iterator[None]:
        """The profile's settings keep background tabs awake, and input brings its tab forward."""
        if self.firefox.headless and len(self.tree.by_id) > 1:
            with suppress(LsearchError):
                self.main.call("delivery.unpin", deadline=deadline)
        yield

    def _watch(self, keep_download: bool, deadline: Deadline) -> AbstractContextManager[Watch]:
        return watching(self, keep_download, deadline)

    def _send_dialog_answer(self, accept: bool, text: str) -> Reply:
        answer = {"context": self.id, "accept": accept, "userText": text}
        return self.tab.send("browsingContext.handleUserPrompt", **answer)

    def screenshot(self, shot: Shot, deadline: Deadline) -> bytes:
        params: Json = {"context": self.id}
        if shot.jpeg_quality is not None:
            params["format"] = {"type": "image/jpeg", "quality": shot.jpeg_quality / 100}
        if shot.area or shot.full_page:
            box = w3c.picture_box(self.main, shot.area, shot.jpeg_quality is not None, deadline)
            if box.x < 0 or box.y < 0:  # Firefox clips off what a leftward page has there.
                from lsearch_tui.browser.pictures import encoded, tiled

                image = tiled(self.main, box, lambda: self.screenshot(Shot(), deadline), deadline)
                return encoded(image, shot.jpeg_quality)
            params |= {"origin": "document", "clip": {"type": "box", **vars(box)}}
        taken = self.tab.call("browsingContext.captureScreenshot", deadline, **params)
        return base64.b64decode(taken["data"])

    def pdf(self, deadline: Deadline) -> bytes:
        printed = self.tab.call("browsingContext.print", deadline, context=self.id, background=True)
        return base64.b64decode(printed["data"])

    def _stand_for(self, request: Request, deadline: Deadline) -> None:
        def answer(paused: Json) -> bool:
            if paused["navigation"]:
                self.tab.send(
                    "network.provideResponse",
                    request=paused["request"]["request"],
                    statusCode=200,
                    headers=[
                        {"name": "Content-Type", "value": text("text/html")},
                        {"name": "Cache-Control", "value": text("no-store")},
                    ],
                    body=text(_BLANK_PAGE),
                )
            return bool(paused["navigation"])

        with self.interceptor.during("beforeRequestSent", answer, deadline):
            self.navigate(f"{origin_of(request.url)}/", deadline, until_parsed=True)

    def _tracing(self, url: str, trace: Trace) -> Handlers:
        def note(event: Json) -> None:
            request, it = event["request"], event["response"]
            if request["url"] == url and not event["navigation"]:
                trace.ours.add(request["request"])
                response = Response(url, it["status"], it["statusText"], headers_of(it), b"")
                trace.redirects.setdefault(request["request"], response)

        return {"responseStarted": note}

    def _storage(self, command: str, partition: Json, deadline: Deadline, **params: Any) -> Json:
        params["partition"] = {"type": "storageKey", "userContext": self.context, **partition}
        return self.tab.connection.call(f"storage.{command}", deadline, **params)

    def _stored(self, url: str, deadline: Deadline) -> list[tuple[Json, Json]]:
        """Each cookie of an address, with its partition: none, or that of the site's own pages."""
        return [
            (cookie, partition)
            for partition in ({}, {"sourceOrigin": origin_of(url)})
            for cookie in self._storage("getCookies", partition, deadline)["cookies"]
            if w3c.is_sent_to(cookie, url)
        ]

    def cookies(self, url: str, deadline: Deadline) -> list[dict[str, Any]]:
        return [w3c.cookie_view(it, it["value"]["value"]) for it, _ in self._stored(url, deadline)]

    def set_cookie(self, name: str, value: str, url: str, deadline: Deadline) -> None:
        new, stored = w3c.new_cookie(name, url), self._stored(url, deadline)
        old = [(w3c.attributes_of(it), partition) for it, partition in stored if it["name"] == name]
        for cookie, partition in old or [(new, {})]:
            self._storage("setCookie", partition, deadline, cookie=cookie | {"value": text(value)})
        w3c.check_kept(self.cookies(url, deadline), name, value)

    def delete_cookie(self, name: str, url: str, deadline: Deadline) -> None:
        for cookie, partition in self._stored(url, deadline):
            if cookie["name"] == name:
                which = {key: cookie[key] for key in ("name", "domain", "path")}
                self._storage("deleteCookies", partition, deadline, filter=which)
