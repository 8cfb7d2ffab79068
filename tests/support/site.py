"""A site on loopback that serves what a test gives it, and remembers what it was asked."""

import base64
import contextlib
import hashlib
import ssl
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import trustme
from websocket import ABNF, frame_buffer

_SOCKET_SALT = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


@dataclass
class Request:
    method: str
    host: str  # with no port
    path: str
    query: dict
    headers: dict  # lower-case names
    body: bytes


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Browsers drop connections all the time."""


class Site:
    """`url` is on 127.0.0.1 and `other` on localhost: two sites, as a browser sees it.

    Test browsers send every https host here too, so `serve("www.bing.com/search", …)` works.
    """

    def __init__(self):
        self._routes = {}
        self._changed = threading.Condition()
        self._release = threading.Event()
        self.requests = []
        plain, secure = (_Server(("127.0.0.1", 0), self._handler()) for _ in range(2))
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("localhost").configure_cert(context)
        secure.socket = context.wrap_socket(
            secure.socket, server_side=True, do_handshake_on_connect=False
        )
        self._servers = (plain, secure)
        self.port, self.tls_port = plain.server_port, secure.server_port
        for server in self._servers:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, path="/"):
        return f"http://127.0.0.1:{self.port}{path}"

    def other(self, path="/"):
        return f"http://localhost:{self.port}{path}"

    def serve(self, route, answer):
        """Route "/path" or "host/path" to HTML, a Reply, or a function from Request to those."""
        self._routes[route] = answer
        return self.url(route) if route.startswith("/") else f"https://{route}"

    def page(self, body, path="/", title="Test"):
        return self.serve(path, f"<!doctype html><meta charset=utf-8><title>{title}</title>{body}")

    def hang(self, route):
        """A route that does not answer until the test is over."""
        release = self._release
        return self.serve(route, lambda request: release.wait() and "")

    def release(self):
        """Let the routes that hang answer."""
        self._release.set()

    def seen(self, path=None, host=None):
        return [r for r in self.requests if path in (None, r.path) and host in (None, r.host)]

    def writes(self):
        return [r.path for r in self.requests if r.method not in ("GET", "HEAD", "OPTIONS")]

    def wait_for(self, path, count=1, timeout=30):
        """The requests for a path, once there are enough of them."""
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.seen(path)) >= count, timeout)
        assert arrived, f"no request for {path}; saw {[r.path for r in self.requests]}"
        return self.seen(path)

    def reset(self):
        self._release.set()
        self._release = threading.Event()
        self._routes.clear()
        self.requests = []

    def close(self):
        self._release.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _answer(self, request):
        from_no_page = [request.headers.get(f"sec-fetch-{h}") for h in ("site", "dest")] == [
            "none",
            "empty",
        ]
        if from_no_page and request.host.endswith(("google.com", "googleapis.com", "gstatic.com")):
            return Reply(status=404)  # The browser calling home is no test's business.
        with self._changed:
            self.requests.append(request)
            self._changed.notify_all()
        answer = self._routes.get(request.host + request.path, self._routes.get(request.path))
        answer = answer(request) if callable(answer) else answer
        if answer is None:
            return Reply("Not found", 404, "text/plain")
        return answer if isinstance(answer, Reply) else Reply(answer)

    def _handler(site):
        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def receive(self, size):
                if not (data := self.rfile.read(size)):
                    raise ConnectionError
                return data

            def take_frames(self):
                """Of a WebSocket at /socket, each as a request to /frame."""
                key = hashlib.sha1(self.headers["Sec-WebSocket-Key"].encode() + _SOCKET_SALT)
                self.send_response(101)
                self.send_header("Upgrade", "websocket")
                self.send_header("Connection", "Upgrade")
                self.send_header("Sec-WebSocket-Accept", base64.b64encode(key.digest()).decode())
                self.end_headers()
                self.close_connection = True
                frames = frame_buffer(self.receive, True)
                while (frame := frames.recv_frame()).opcode != ABNF.OPCODE_CLOSE:
                    host = self.headers["Host"].partition(":")[0]
                    site._answer(Request("FRAME", host, "/frame", {}, {}, bytes(frame.data)))

            def respond(self):
                parts = urlsplit(self.path)
                if parts.path == "/socket" and "Sec-WebSocket-Key" in self.headers:
                    self.take_frames()
                    return
                reply = site._answer(
                    Request(
                        self.command,
                        self.headers.get("Host", "").partition(":")[0],
                        parts.path,
                        {name: values[0] for name, values in parse_qs(parts.query).items()},
                        {name.lower(): value for name, value in self.headers.items()},
                        self.rfile.read(int(self.headers.get("Content-Length", 0))),
                    )
                )
                body = reply.body.encode() if isinstance(reply.body, str) else reply.body
                usual = {"Content-Type": reply.type, "Cache-Control": "no-store"}
                with contextlib.suppress(OSError):
                    self.send_response(reply.status)
                    for name, value in {
                        **usual,
                        "Content-Length": len(body),
                        **reply.headers,
                    }.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(b"" if self.command == "HEAD" else body)

            do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = respond

            def log_message(self, *args):
                pass

        return Handler
