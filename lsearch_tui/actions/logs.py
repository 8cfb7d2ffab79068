"""What the work tab has logged and requested."""

from collections.abc import Callable
from typing import Annotated, Literal, NotRequired, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.logs import ConsoleMessage, Exchange, Headers
from lsearch_tui.browser.page import Page
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.network.har import body_text, iso_time
from lsearch_tui.network.redaction import Redactor, Unredacted
from lsearch_tui.page.secret_fields import passwords_in, telling

MAX_BODY_CHARS = 2_000_000
_SEVERITY = {"debug": 0, "log": 1, "info": 1, "warning": 2, "error": 3}

ShowValues = Annotated[bool, Param("Leave cookies, tokens and passwords in")]
Limit = Annotated[int, Param("Give at most this many, the newest", minimum=1)]


class LoggedMessage(TypedDict):
    time: str
    level: str
    text: str
    url: str
    line: int | None


class Console(TypedDict):
    messages: list[LoggedMessage]
    total: int
    dropped: int


class LoggedRequest(TypedDict):
    id: int
    time: str
    method: str
    url: str
    type: str
    status: int | None
    mimeType: str
    bytes: int
    ms: int | None
    error: NotRequired[str]


class RequestDetails(LoggedRequest):
    requestHeaders: dict[str, str]
    requestBody: str | None
    responseHeaders: dict[str, str]


class Network(TypedDict, total=False):
    requests: list[LoggedRequest]
    total: int
    dropped: int
    # With --body:
    request: RequestDetails
    body: str | None
    truncated: bool
    note: str


def revealing_if_asked(otherwise: Effect) -> Callable[[Call], Effect]:
    return lambda call: Effect.REVEALS if call.params["show_values"] else otherwise


def redactor_for(call: Call, page: Page, *, show_values: bool) -> Redactor:
    if show_values:
        return Unredacted(str)
    passwords, vault = passwords_in(page, call.deadline), call.hub.vault
    redactor = Redactor(vault.scrub_record, telling(passwords), [*passwords, *list(vault.private)])
    redactor.learn_traffic(page, call.deadline)
    return redactor


def shown_messages(messages: list[ConsoleMessage], redactor: Redactor) -> list[LoggedMessage]:
    for message in messages:
        redactor.learn(message.text)
    return [
        {
            "time": iso_time(it.time),
            "level": it.level,
            "text": redactor.url(redactor.text(it.text)),
            "url": redactor.url(it.url),
            "line": it.line,
        }
        for it in messages
    ]


@action(
    "console",
    effect=revealing_if_asked(Effect.READS),
    example="--level error",
    says="read the console",
    may_stand=True,
)
def console(
    call: Call,
    *,
    level: Annotated[
        Literal["debug", "log", "warning", "error"], Param("This level and worse")
    ] = "debug",
    match: Annotated[str, Param("Only messages that contain this", metavar="TEXT")] = "",
    limit: Limit = 100,
    show_values: ShowValues = False,
) -> Console:
    """Show what the work tab has logged, with its uncaught errors."""
    with call.tabs.work() as page:
        redactor = redactor_for(call, page, show_values=show_values)
        log = page.console()
    # Matching comes after hiding, or it would give a hidden value away piece by piece.
    messages = [
        message
        for message in redactor.hide(shown_messages(log.entries, redactor))
        if _SEVERITY.get(message["level"], 1) >= _SEVERITY[level]
        and match.casefold() in message["text"].casefold()
    ]
    return {"messages": messages[-limit:], "total": len(messages), "dropped": log.dropped}


def _summary(exchange: Exchange, redactor: Redactor) -> LoggedRequest:
    summary: LoggedRequest = {
        "id": exchange.id,
        "time": iso_time(exchange.time),
        "method": exchange.method,
        "url": redactor.url(exchange.url),
        "type": exchange.kind,
        "status": exchange.status,
        "mimeType": exchange.mime_type,
        "bytes": exchange.size,
        "ms": None if exchange.ms is None else round(exchange.ms),
    }
    if exchange.error:
        summary["error"] = exchange.error
    return summary


@action(
    "network",
    effect=revealing_if_asked(Effect.READS),
    example="--match /api/",
    says="read the network log",
    may_stand=True,
)
def network(
    call: Call,
    *,
    match: Annotated[str, Param("Only those with this in the URL or type", metavar="TEXT")] = "",
    method: Annotated[str, Param("Only those of this method, such as POST", "METHOD")] = "",
    body: Annotated[int | None, Param("One request's headers and bodies", metavar="ID")] = None,
    limit: Limit = 100,
    show_values: ShowValues = False,
) -> Network:
    """Show what the work tab has requested, WebSockets too, to debug a page or find its data."""
    with call.tabs.work() as page:
        redactor = redactor_for(call, page, show_values=show_values)
        if body is not None:
            return _one_request(call, page, body, redactor)
        log = page.network()
    requests = [
        it
        for it in redactor.hide([_summary(exchange, redactor) for exchange in log.entries])
        if match.casefold() in f"{it['url']}\n{it['type']}\n{it['mimeType']}".casefold()
        and method.strip().upper() in ("", it["method"])
    ]
    return {"requests": requests[-limit:], "total": len(requests), "dropped": log.dropped}


def _one_request(call: Call, page: Page, number: int, redactor: Redactor) -> Network:
    if not (exchange := next((it for it in page.network().entries if it.id == number), None)):
        raise LsearchError(
            "invalid_argument", f"There is no request {number}.", "`lsearch network` lists them."
        )
    if not call.rules.allows_request(exchange.url):
        call.rules.check(exchange.url)
    data = page.response_body(number, call.deadline)
    text = body_text(exchange, data)
    sent = exchange.request_body
    result: Network = {
        "request": {
            **_summary(exchange, redactor),
            "requestHeaders": _joined(redactor.headers(exchange.request_headers)),
            "requestBody": sent and redactor.text(sent),
            "responseHeaders": _joined(redactor.headers(exchange.response_headers)),
        },
        "body": None,
    }
    if text is None:
        gone = "The browser does not have this body; `lsearch request` can fetch it anew."
        result["note"] = gone if data is None else "The body is not text."
    else:
        result["truncated"], text = len(text) > MAX_BODY_CHARS, text[:MAX_BODY_CHARS]
        redactor.learn(text)
        result["body"] = redactor.text(text)
    return redactor.hide(result)


def _joined(headers: Headers) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in headers:
        name = name.lower()
        joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return joined
