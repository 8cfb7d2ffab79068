"""A tab's requests in the HAR 1.2 format."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl

from lsearch_tui.base import bodies
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.browser.logs import Exchange, Headers
from lsearch_tui.network.redaction import Redactor

PAGE_ID = "page_1"
_UNKNOWN = -1


def body_text(exchange: Exchange, data: bytes | None) -> str | None:
    """What `Page.response_body` gave, if it is text. The driver has already made that UTF-8."""
    is_text = data is not None and bodies.is_text(exchange.mime_type)
    return bodies.decode(data or b"", "utf-8") if is_text else None


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def _pairs(pairs: Headers) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _header(headers: Headers, wanted: str) -> str:
    return next((value for name, value in headers if name.lower() == wanted), "")


def _cookies(headers: Headers, redactor: Redactor) -> list[dict[str, str]]:
    found = []
    for name, line in headers:
        if name.lower() in ("cookie", "set-cookie"):
            hidden = redactor.headers([(name, line)])[0][1] != line
            for pair in line.split(";")[: 1 if name.lower() == "set-cookie" else None]:
                key, _, value = pair.strip().partition("=") if "=" in pair else ("", "", pair)
                found.append((key, REDACTED if hidden else value))
    return _pairs(found)


def _escaped(url: str) -> str:
    return url.replace(REDACTED, "%3Credacted%3E")


def with_valid_urls(log: dict[str, Any]) -> dict[str, Any]:
    """The mark of redaction has characters that a URL may not."""
    for it in log["entries"]:
        it["request"]["url"] = _escaped(it["request"]["url"])
        it["response"]["redirectURL"] = _escaped(it["response"]["redirectURL"])
    return log


def _timings(exchange: Exchange) -> dict[str, float]:
    phases = {name: round(ms, 3) for name, ms in exchange.phases.items()}
    known = sum(ms for name, ms in phases.items() if name != "ssl")  # `connect` includes `ssl`.
    receive = round(max(0.0, (exchange.ms or 0) - known), 3)
    unknown = dict.fromkeys(("blocked", "dns", "connect", "ssl"), _UNKNOWN)
    return {**unknown, "send": 0, "wait": 0, **phases, "receive": receive}


def entry(exchange: Exchange, body: str | None, redactor: Redactor) -> dict[str, Any]:
    url, version = redactor.url(exchange.url), exchange.protocol.upper()
    request: dict[str, Any] = {
        "method": exchange.method,
        "url": url,
        "httpVersion": version,
        "cookies": _cookies(exchange.request_headers, redactor),
        "headers": _pairs(redactor.headers(exchange.request_headers)),
        "queryString": _pairs(parse_qsl(url.partition("?")[2], keep_blank_values=True)),
        "headersSize": _UNKNOWN,
        "bodySize": exchange.request_size,
    }
    if exchange.request_body is not None:
        kind = _header(exchange.request_headers, "content-type")
        request["postData"] = {"mimeType": kind, "text": redactor.text(exchange.request_body)}
    content: dict[str, Any] = {"size": exchange.size, "mimeType": exchange.mime_type}
    if body is not None:
        content["text"] = redactor.text(body)
    response = {
        "status": exchange.status or 0,
        "statusText": exchange.status_text,
        "httpVersion": version,
        "cookies": _cookies(exchange.response_headers, redactor),
        "headers": _pairs(redactor.headers(exchange.response_headers)),
        "content": content,
        "redirectURL": redactor.url(_header(exchange.response_headers, "location")),
        "headersSize": _UNKNOWN,
        "bodySize": _UNKNOWN,
    }
    timings = _timings(exchange)
    optional = {
        "serverIPAddress": exchange.server_address,
        "comment": "Unfinished when the recording ended." if exchange.ms is None else "",
        "_error": exchange.error,
    }
    return {
        "pageref": PAGE_ID,
        "startedDateTime": iso_time(exchange.time),
        "time": round(sum(ms for name, ms in timings.items() if ms > 0 and name != "ssl"), 3),
        "request": request,
        "response": response,
        "cache": {},
        "timings": timings,
        "_resourceType": exchange.kind,
        **{name: value for name, value in optional.items() if value},
    }
