"""Reaching a debugging endpoint: its address, its socket, and discovery over HTTP.

An endpoint's path, query, userinfo and headers may hold a token, so errors name only its host.
"""

import base64
import errno
import http.client
import json
import os
import re
import selectors
import socket
import ssl
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit, urlunsplit

from lsearch_tui.base import private_sockets, urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError

T = TypeVar("T")

_MAX_DISCOVERY_BYTES = 1_000_000
TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e\xa0-\xff]*")


def socket_url(path: str) -> str:
    return f"unix://{quote(os.fsencode(path))}"


def socket_path(address: str) -> str | None:
    """The file that a `unix:///…` address names. None for any other address."""
    found = private_sockets.AVAILABLE and re.fullmatch(r"unix://(/[!-~]+)", address.strip())
    path = os.fsdecode(unquote_to_bytes(found[1])) if found else None
    return path if path and "\0" not in path else None


def normalise(address: str) -> str:
    """A full http(s) or ws(s) URL for a port, `host:port` or URL."""
    text = address.strip()
    if text.isascii() and text.isdecimal():
        text = f"127.0.0.1:{text}"
    # Without a port, a slip such as 93.22 would be taken for an IP address, and dialled.
    names_port = re.search(r":[0-9]+(?:[/?]|$)", text)
    parsed = urls.parse(f"http://{text}" if names_port and "://" not in text else text)
    if not parsed or parsed.scheme not in ("http", "https", "ws", "wss") or not parsed.port:
        raise LsearchError(
            "url_error",
            "That is not the address of a debugging endpoint.",
            "Give a port from 1 to 65535, or an http(s):// or ws(s):// URL.",
        )
    return parsed.href.partition("#")[0]


def is_secure(url: str) -> bool:
    return url.startswith(("https:", "wss:"))


def parse_headers(lines: Sequence[str]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for line in lines:
        name, colon, value = (part.strip(" \t") for part in line.partition(":"))
        if not (colon and TOKEN.fullmatch(name) and _HEADER_VALUE.fullmatch(value)):
            raise LsearchError(
                "invalid_argument", "A header must be 'Name: Value', on one line of Latin-1 text."
            )
        name = name.lower()
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def request_headers(url: str, headers: Mapping[str, str]) -> dict[str, str]:
    """The caller's headers, with the URL's userinfo as basic authorization."""
    parts = urlsplit(url)
    if not parts.username or "authorization" in map(str.lower, headers):
        return dict(headers)
    login = unquote(f"{parts.username}:{parts.password or ''}").encode()
    return {**headers, "Authorization": f"Basic {base64.b64encode(login).decode()}"}


def open_socket(url: str, seconds: float) -> socket.socket:
    """A direct connection, whatever proxy the environment names, with its certificate verified."""
    if path := socket_path(url):
        return _open_private_socket(path, seconds)
    parts = urlsplit(url)
    port = parts.port or (443 if is_secure(url) else 80)
    plain = socket.create_connection((parts.hostname, port), max(seconds, 0.001))
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    plain.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if not is_secure(url):
        return plain
    return ssl.create_default_context().wrap_socket(plain, server_hostname=parts.hostname)


def _open_private_socket(path: str, seconds: float) -> socket.socket:
    private = socket.socket(socket.AF_UNIX)
    try:
        private.settimeout(max(seconds, 0.001))
        private.connect(path)
        if not private_sockets.is_same_user(private):
            raise PermissionError(errno.EACCES, "It belongs to another user")
    except OSError:
        private.close()
        raise
    return private


def read_to_the_end(stream: socket.socket, deadline: Deadline) -> None:
    """Closing with bytes unread resets the connection, which crashes browserless for everyone."""
    with suppress(OSError):
        stream.shutdown(socket.SHUT_WR)
        while (seconds := deadline.remaining()) > 0:
            stream.settimeout(seconds)
            if not stream.recv(65536):
                return


class DuplexTls:
    """A TLS socket that one thread reads while another writes, which OpenSSL leaves to its user."""

    def __init__(self, secure: ssl.SSLSocket) -> None:
        secure.setblocking(False)
        self._socket, self._guard = secure, threading.Lock()

    def _attempt(self, operation: Callable[[], T]) -> T:
        while True:
            try:
                with self._guard:
                    return operation()
            except ssl.SSLWantReadError:
                wanted = selectors.EVENT_READ
            except ssl.SSLWantWriteError:
                wanted = selectors.EVENT_WRITE
            with selectors.DefaultSelector() as selector:
                selector.register(self._socket, wanted)
                selector.select()

    def recv(self, size: int) -> bytes:
        return self._attempt(lambda: self._socket.recv(size))

    def send(self, data: bytes) -> int:
        return self._attempt(lambda: self._socket.send(data))

    def gettimeout(self) -> None:
        return None

    def close(self) -> None:
        with self._guard:
            self._socket.close()


def reason_for(error: BaseException) -> str:
    """Why a connection failed, in words that cannot quote the request or the reply."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return "it does not speak TLS"
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return "it closed the connection or answered in another protocol"


def _reach(url: str, work: Callable[[], T], deadline: Deadline) -> T:
    site = urls.site_of(url)
    try:
        return deadline.run(work, f"waiting for {site} to answer")
    except ConnectionRefusedError:
        raise LsearchError("browser_not_found", f"No browser is listening at {site}.") from None
    except TimeoutError:
        raise LsearchError("timeout", f"Timed out waiting for {site} to answer.") from None
    except (OSError, http.client.HTTPException, ValueError) as error:
        raise LsearchError("http_error", f"Cannot reach {site}: {reason_for(error)}.") from None


def check_listening(url: str, deadline: Deadline) -> None:
    _reach(url, lambda: open_socket(url, deadline.remaining()).close(), deadline)


def discover(url: str, headers: Mapping[str, str], deadline: Deadline) -> str:
    """The websocket that an http(s) endpoint advertises, at the address that reached it."""
    site = urls.site_of(url)
    parts = urlsplit(url)
    prefix = parts.path.rstrip("/").removesuffix("/json/version")
    target = urlunsplit(("", "", f"{prefix}/json/version", parts.query, ""))
    sent = {"Host": parts.netloc.rpartition("@")[2], **request_headers(url, headers)}

    def get() -> tuple[int, bytes]:
        client = http.client.HTTPConnection(site)
        try:
            client.sock = open_socket(url, deadline.remaining())
            client.request("GET", target, headers=sent)
            response = client.getresponse()
            return response.status, response.read(_MAX_DISCOVERY_BYTES)
        finally:
            client.close()

    status, body = _reach(url, get, deadline)
    if status != 200:
        raise LsearchError("http_error", f"{site} answered HTTP {status}.", status_hint(status))
    try:
        advertised = urlsplit(json.loads(body)["webSocketDebuggerUrl"])
        if advertised.scheme not in ("ws", "wss"):
            raise ValueError(advertised.scheme)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise LsearchError("http_error", f"{site} is not a debugging endpoint.") from None
    # Behind a proxy a browser knows only its inner address, and our token belongs to this one.
    path = advertised.path
    if not f"{path}/".startswith(f"{prefix}/"):
        path = prefix + path
    pairs = dict.fromkeys(filter(None, f"{advertised.query}&{parts.query}".split("&")))
    scheme = "wss" if is_secure(url) else "ws"
    return normalise(urlunsplit((scheme, parts.netloc, path, "&".join(pairs), "")))


def status_hint(status: int) -> str | None:
    if status in (401, 403):
        return "Check the endpoint's token, in its URL or in --header."
    if status == 404:
        return "Check the path. Everyday Chrome has no such endpoint; the person connects that."
    return None
