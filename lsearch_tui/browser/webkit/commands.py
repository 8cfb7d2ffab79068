"""WebDriver commands over HTTP."""

import http.client
import json
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json, one_line
from lsearch_tui.browser import transport
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.driver import Endpoint


class Refused(LsearchError):
    """The driver answered with an error. `kind` is the protocol's name for it."""

    def __init__(self, error: Json) -> None:
        self.kind, self.reason = error["error"], one_line(error.get("message") or "", 2000)
        super().__init__("protocol_error", f"WebKit answered {self.kind!r}. {self.reason}".strip())


def command(
    endpoint: Endpoint, method: str, path: str, body: Json | None, deadline: Deadline
) -> Any:
    """Each command has a connection of its own, so that giving up on one costs no other."""
    parts = urlsplit(endpoint.url)
    target = parts._replace(scheme="", netloc="", path=parts.path.rstrip("/") + path).geturl()
    headers = transport.request_headers(endpoint.url, endpoint.headers)
    client = http.client.HTTPConnection(parts.netloc.rpartition("@")[2])

    def exchange() -> bytes:
        try:
            client.sock = transport.open_socket(endpoint.url, deadline.remaining() + 1)
            client.request(method, target, None if body is None else json.dumps(body), headers)
            return client.getresponse().read()
        finally:
            client.close()

    deadline.check("waiting for WebKit to answer")
    try:
        value = from_json(deadline.run(exchange, "waiting for WebKit to answer"))["value"]
    except (OSError, http.client.HTTPException) as error:
        reason = transport.reason_for(error)
        raise LsearchError("browser_disconnected", f"WebKit is gone: {reason}.") from None
    except (ValueError, LookupError, TypeError):
        raise LsearchError("http_error", "The endpoint does not speak WebDriver.") from None
    finally:
        with suppress(OSError, AttributeError):
            client.sock.shutdown(socket.SHUT_RDWR)
    if isinstance(value, dict) and "error" in value:
        raise Refused(value)
    return value


def new_session(endpoint: Endpoint, browser: str | None, deadline: Deadline) -> Json:
    """Start the browser. No command waits for a page, since it would hold up every other tab."""
    wanted: Json = {"pageLoadStrategy": "none", "unhandledPromptBehavior": "ignore"}
    if browser:
        wanted["webkitgtk:browserOptions"] = {"binary": browser, "args": ["--automation"]}
    body = {"capabilities": {"alwaysMatch": wanted}}
    return dict(command(endpoint, "POST", "/session", body, deadline))
