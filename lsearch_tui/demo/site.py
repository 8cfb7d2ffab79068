"""The demo's site, on loopback: two small search engines, some guides, a shop and a lure."""

import html
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlsplit

ENGINES = ("lantern", "beacon")
BLOCKED_HOST = "localhost"  # The same server under another name, which the demo's policy blocks.
_PAGES = {page.stem: page.read_text("utf-8") for page in Path(__file__).parent.glob("pages/*.html")}
_FRAME = Template(_PAGES.pop("frame"))
_INDEXED = ("tides", "springs", "anchoring", "shop", "forum")


def _text_of(tag: str, page: str) -> str:
    found = re.search(f"<{tag}>(.*?)</{tag}>", page, re.DOTALL)
    return " ".join(re.sub("<.*?>", "", found[1]).split()) if found else ""


def _results(engine: str, query: str) -> str:
    """One engine ranks by the whole page and the other by its opening, so that they disagree."""

    def score(name: str) -> int:
        page = _PAGES[name]
        text = page if engine == ENGINES[0] else _text_of("h1", page) + _text_of("p", page)
        return sum(text.lower().count(word) for word in query.lower().split())

    hits = [
        f'<div class="hit"><h3><a href="/{name}">{_text_of("h1", _PAGES[name])}</a></h3>'
        f"<p>{_text_of('p', _PAGES[name])}</p></div>"
        for name in sorted(filter(score, _INDEXED), key=score, reverse=True)
    ]
    listed = "".join(hits) or '<p class="none">Nothing matches. Try “tide”.</p>'
    return f"<h1>{engine.title()}: {html.escape(query)}</h1>{listed}"


class DemoSite(ThreadingHTTPServer):
    """It counts what it receives, so that the demo reports what really happened."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.orders = self.blocked_host_requests = 0
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def url(self, path: str = "/") -> str:
        return f"http://127.0.0.1:{self.server_port}{path}"

    def handle_error(self, request: object, client_address: object) -> None:
        """A dropped connection must not print over the workbench."""

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: DemoSite

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        name = address.path.strip("/") or "home"
        if self.headers.get("Host", "").startswith(BLOCKED_HOST):
            self.server.blocked_host_requests += 1
        if name == "prize":
            self._send(302, "", Location=f"http://{BLOCKED_HOST}:{self.server.server_port}/")
        elif name.removeprefix("search/") in ENGINES:
            query = parse_qs(address.query).get("q", [""])[0]
            self._send(200, _results(name.removeprefix("search/"), query))
        else:
            self._send(200 if name in _PAGES else 404, _PAGES.get(name, "<h1>Not found</h1>"))

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.orders += self.path == "/order"
        self._send(303, "", Location="/order")

    def _send(self, status: int, body: str, **headers: str) -> None:
        page = _FRAME.substitute(title=_text_of("h1", body), body=body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        for cookie in ("basket=almanac", "harbour_session=not-a-real-login; HttpOnly"):
            self.send_header("Set-Cookie", f"{cookie}; Path=/")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, format: str, *args: object) -> None:
        """Nor may the log."""
