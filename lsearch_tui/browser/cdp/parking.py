"""Holding a request so that no ending sends it.

Chrome sends a paused request as soon as its debugger goes. So a held one is pointed at an address
that fails within the browser, and waits at that failure. A redirect to its own address releases it.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.cdp.interception import Interceptor, abort
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.request_hook import PausedRequest

_GAVE_UP = "the page had stopped waiting for it"


def divert(
    interceptor: Interceptor, session: TargetSession, paused: Json, arrived: Callable[[Json], bool]
) -> None:
    # With another origin here, it would lose its Origin header and its strict cookies.
    nowhere = f"blob:{origin_of(paused['request']['url'])}/held"
    interceptor.follow(session, paused, arrived, url=nowhere)


def answer(session: TargetSession, paused: Json, status: int, headers: dict[str, str]) -> Reply:
    return session.send(
        "Fetch.fulfillRequest",
        requestId=paused["requestId"],
        responseCode=status,
        body="",  # Without one, Chrome goes on with a parked request's failure.
        responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
    )


def refuse(session: TargetSession, paused: Json, request: PausedRequest) -> None:
    """A form's page stays as it is, with no error page in its place."""
    if request.kind != "document":
        abort(session, paused, "BlockedByClient")
    elif request.from_shared_worker:
        answer(session, paused, 204, {})
    else:
        abort(session, paused)


@dataclass(eq=False)
class Parked:
    session: TargetSession
    paused: Json
    request: PausedRequest
    is_waiting: bool = False  # at its failure


class Parking:
    def __init__(self, tab: CdpTab, interceptor: Interceptor) -> None:
        self._tab, self._interceptor = tab, interceptor
        self._released: list[Parked] = []  # They are about to pause once more.
        self._sent: deque[tuple[str, str]] = deque(maxlen=50)  # ids and addresses
        tab.subscribe({"Network.loadingFailed": self._on_failed})

    def park(self, session: TargetSession, paused: Json, request: PausedRequest) -> Parked:
        parked = Parked(session, paused, request)

        def arrived(_: Json) -> bool:
            parked.is_waiting = True
            self.carry_out(parked)
            return True

        divert(self._interceptor, session, paused, arrived)
        return parked

    def carry_out(self, parked: Parked) -> None:
        """Act on the decision, once there is one and the request has come to rest."""
        session, paused, request = parked.session, parked.paused, parked.request
        if not (parked.is_waiting and request.decided.done()):
            return
        if not request.decided.result():
            refuse(session, paused, request)
            return
        headers = {"Location": request.url + paused["request"].get("urlFragment", "")}
        if origin := request.headers.get("origin"):
            headers["Access-Control-Allow-Origin"] = origin
            headers["Access-Control-Allow-Credentials"] = "true"

        def redirected(reply: Reply) -> None:
            if not succeeded(reply):
                request.end(_GAVE_UP)

        self._released = [it for it in self._released if not it.request.outcome.done()] + [parked]
        headers["Cache-Control"] = "no-store"
        answer(session, paused, 307, headers).add_done_callback(redirected)

    def send_if_released(self, session: TargetSession, paused: Json, again: PausedRequest) -> bool:
        for parked in self._released:
            request = parked.request
            # A form that passes through a service worker comes back as a new request.
            is_same = (again.method, again.url, again.body) == (
                request.method,
                request.url,
                request.body,
            )
            if is_same and not request.outcome.done():
                self._released.remove(parked)
                self._send(session, paused, request)
                return True
        return False

    def _send(self, session: TargetSession, paused: Json, request: PausedRequest) -> None:
        def answered(response: Json) -> bool:
            reason = response.get("responseErrorReason")
            request.end(reason and f"the network said {reason}")
            return False

        request.has_left = True
        self._sent.append((paused["requestId"], request.url))
        self._interceptor.follow(session, paused, answered)

    def redirected_from(self, paused: Json) -> str | None:
        url = dict(self._sent).get(paused.get("redirectedRequestId", ""))
        if url:  # The next step of the chain follows from it too.
            self._sent.append((paused["requestId"], url))
        return url

    def _on_failed(self, _: TargetSession, params: Json) -> None:
        # A service worker's own fetch of a form ends at the redirect, and the form comes anew.
        for parked in (it for it in self._released if it.request.kind != "document"):
            if parked.paused.get("networkId") == params["requestId"]:
                parked.request.end("the page does not let that request be held and then resumed")
