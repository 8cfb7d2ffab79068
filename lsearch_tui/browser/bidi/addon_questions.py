"""What the add-on asks about a tab (addon/holding.js), and lsearch's answers."""

import base64
import json
from collections.abc import Callable

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.browser.bidi.frames import SANDBOX, text
from lsearch_tui.browser.bidi.interception import GAVE_UP, Interceptor
from lsearch_tui.browser.bidi.tab import BidiTab
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.browser.scripts import module_function

_KINDS = {"xmlhttprequest": "fetch", "beacon": "ping", "sub_frame": "document"}
_REMEMBERED = 500


def reply_of(said: Reply) -> str | None:
    """What the add-on replied, or None if it did not hear."""
    return said.result().get("result", {}).get("value") if succeeded(said) else None


def _described(asked: Json) -> PausedRequest:
    headers = {it["name"].lower(): it["value"] for it in asked["requestHeaders"]}
    if asked["isForm"]:
        headers["content-type"] = "application/x-www-form-urlencoded"
    body = None if asked["body"] is None else base64.b64decode(asked["body"])
    if not body and headers.get("content-length", "0") != "0":
        body = None
    kind = _KINDS.get(asked["type"]) or str(asked["type"])
    url, method, is_tabless = asked["url"], asked["method"], asked["isTabless"]
    return PausedRequest(url, method, kind, False, headers, body, is_tabless, meets_one_tab=True)


def _after_all(replies: list[Reply], then: Callable[[], object]) -> None:
    if replies:
        replies[0].add_done_callback(lambda _: _after_all(replies[1:], then))
    else:
        then()


class AddonQuestions:
    def __init__(self, tab: BidiTab, interceptor: Interceptor, channel: str) -> None:
        self._tab, self._interceptor, self._channel = tab, interceptor, channel
        self._answers: Bounded[int, str | None] = Bounded(_REMEMBERED)  # It asks until it hears.
        self._released: Bounded[int, PausedRequest] = Bounded(_REMEMBERED)
        self._followed: Bounded[str, PausedRequest] = Bounded(_REMEMBERED)
        # For each popup that the add-on has yet to ask about, the calls that put it under the hook.
        self.popups: list[list[Reply]] = []
        tab.subscribe({"message": self._on_message})

    def _call(self, function: str, argument: Json) -> Reply:
        return self._tab.send(
            "script.callFunction",
            functionDeclaration=module_function(f"addon-relay.{function}"),
            arguments=[text(self._channel), argument],
            target={"context": self._tab.id, "sandbox": SANDBOX},
            awaitPromise=True,
        )

    def listen(self) -> Reply:
        """In this document and later ones. The reply names a preload script."""
        upward = {"type": "channel", "value": {"channel": self._channel}}
        self._call("listen", upward)
        listen = module_function("addon-relay.listen")
        return self._tab.send(
            "script.addPreloadScript",
            functionDeclaration=f"(pass) => ({listen})({json.dumps(self._channel)}, pass)",
            arguments=[upward],
            contexts=[self._tab.id],
            sandbox=SANDBOX,
        )

    def say(self, **words: object) -> Reply:
        return self._call("say", text(json.dumps(words)))

    def _answer(self, question: int, answer: str) -> None:
        def heard(said: Reply) -> None:
            with self._tab.changed:
                if (reply := reply_of(said)) and (request := self._released.pop(question, None)):
                    request.has_left = reply == "done"
                    if not request.has_left:
                        request.end(GAVE_UP)

        with self._tab.changed:
            self._answers[question] = answer
            self.say(question=question, answer=answer).add_done_callback(heard)

    def _on_message(self, event: Json) -> None:
        if event["channel"] != self._channel:
            return
        asked = json.loads(event["data"]["value"])
        if "ended" in asked:
            if request := self._followed.pop(asked["ended"], None):
                request.has_left = True
                request.end(asked.get("error") and f"the network said {asked['error']}")
        elif (question := asked["question"]) in self._answers:
            if answer := self._answers[question]:
                self._answer(question, answer)
        else:
            self._answers[question] = None
            (self._on_popup if asked["type"] == "popup" else self._on_request)(question, asked)

    def _on_popup(self, question: int, _: Json) -> None:
        """Firefox announces a tab before its first request, so lsearch has heard of it by now."""
        if not self.popups:
            return self._answer(question, "unknown")
        calls = [it for popup in self.popups for it in popup]
        del self.popups[0]
        return _after_all(calls, lambda: self._answer(question, "send"))

    def _on_request(self, question: int, asked: Json) -> None:
        request, number = _described(asked), asked["requestId"]
        if self._interceptor.has_seen(number, request):
            return self._answer(question, "send")
        if earlier := self._followed.get(number):
            request.redirected_from = earlier.url

        def finish(allowed: bool) -> None:
            if allowed and request.from_shared_worker:
                self._interceptor.sent_by_workers.append(request)
            if allowed and was_held:
                self._released[question] = self._followed[number] = request
            self._answer(question, ("follow" if was_held else "send") if allowed else "refuse")

        was_held = False
        was_held = self._interceptor.ask(request, finish) == "hold"
        return None
