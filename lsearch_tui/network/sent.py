"""The writes that an action set off, as its result tells them."""

from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

from lsearch_tui.base.redact import shown_address
from lsearch_tui.browser.logs import Exchange, Write
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.network.writes import Outgoing

MOST_TOLD = 10
_NEVER_LEFT = ("BLOCKED_BY_CLIENT", "inspector")


class Sent(TypedDict):
    method: str
    url: str
    status: int | None  # None until it is answered
    error: NotRequired[str]
    earlier: NotRequired[bool]  # An earlier action set it off, and did not stay for its answer.
    times: NotRequired[int]


def as_outgoing(exchange: Exchange) -> Outgoing:
    headers = {name.lower(): value for name, value in exchange.request_headers}
    body = (exchange.request_body or "").encode(errors="replace")
    return Outgoing(
        PausedRequest(exchange.url, exchange.method, exchange.kind, False, headers, body)
    )


def never_left(exchange: Exchange) -> bool:
    return any(it in (exchange.error or "") for it in _NEVER_LEFT)


def _writes(exchange: Exchange) -> bool:
    return as_outgoing(exchange).writes and not never_left(exchange)


def as_sent(writes: Sequence[Write], hide: Callable[[str], str]) -> list[Sent]:
    """Like ones are counted together. Of too many, those that failed are kept first."""
    told: dict[tuple[object, ...], Sent] = {}
    for exchange, is_earlier in (it for it in writes if _writes(it.exchange)):
        # A query may hold what was typed, and `network` shows it with secrets hidden.
        url = shown_address(hide(exchange.url.partition("?")[0].partition("#")[0]))
        sent: Sent = {"method": exchange.method, "url": url, "status": exchange.status}
        if exchange.error and not exchange.status:
            sent["error"] = exchange.error
        if is_earlier:
            sent["earlier"] = True
        if (known := told.setdefault(tuple(sent.items()), sent)) is not sent:
            known["times"] = known.get("times", 1) + 1
    worst = sorted(told.values(), key=lambda it: 0 < (it["status"] or 0) < 400)[:MOST_TOLD]
    return [it for it in told.values() if it in worst]
