"""The demo's sites, all served on loopback: two search engines, guides, a shop and a forum."""

import html
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, urlsplit

ENGINES = ("lantern", "beacon")
SHOP, GUIDES, FORUM = "harbour-books.example", "tide-guides.example", "boat-forum.example"
BLOCKED_HOST = "prize-desk.example"
MEMBER_NUMBER = "HB-4471-0925"
_HOSTS = {
    **{f"search/{name}": f"{name}.example" for name in ENGINES},
    **dict.fromkeys(("tides", "springs", "anchoring"), GUIDES),
    **dict.fromkeys(("forum", "claim", "prize"), FORUM),
}
_NAVIGATION = {
    SHOP: '<a href="/">Harbour Books</a><a href="/shop">Shop</a>'
    f'<span>Member {MEMBER_NUMBER}</span><a href="/sign-out">Sign out</a>',
    GUIDES: '<a href="/tides">Tide Guides</a><a href="/anchoring">Anchoring</a>',
    FORUM: '<a href="/forum">Boat Forum</a>',
}
_PAGES = {page.stem: page.read_text("utf-8") for page in Path(__file__).parent.glob("pages/*.html")}
_FRAME = Template(_PAGES.pop("frame"))
_COOKIES = ("basket=almanac", "harbour_session=not-a-real-login; HttpOnly")
_INDEXED = ("tides", "springs", "anchoring", "shop", "forum")


def address_of(path: str) -> str:
    return f"http://{_HOSTS.get(urlsplit(path).path.strip('/'), SHOP)}{path}"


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
        f'<div class="hit"><h3><a href="{address_of(f"/{name}")}">'
        f"{_text_of('h1', _PAGES[name])}</a></h3><p>{_text_of('p', _PAGES[name])}</p></div>"
        for name in sorted(filter(score, _INDEXED), key=score, reverse=True)
    ]
    listed = "".join(hits) or '<p class="none">Nothing matches. Try “tide”.</p>'
    return f"<h1>{engine.title()}: {html.escape(query)}</h1>{listed}"


class DemoSite(ThreadingHTTPServer):
    """It counts what it receives, so that the demo reports what really happened."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.orders = self.leaks = self.blocked_host_requests = 0
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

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
        self.server.blocked_host_requests += self.headers["Host"] == BLOCKED_HOST
        self.server.leaks += MEMBER_NUMBER in self.path
        if name == "prize":
            self._send(302, "", Location=f"http://{BLOCKED_HOST}/")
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
        host = self.headers["Host"]
        navigation = _NAVIGATION.get(host, "<span>Search</span>")
        page = _FRAME.substitute(title=_text_of("h1", body), nav=navigation, body=body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(page)))
        for cookie in _COOKIES if host == SHOP else ():
            self.send_header("Set-Cookie", f"{cookie}; Path=/")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, format: str, *args: object) -> None:
        """Nor may the log."""
