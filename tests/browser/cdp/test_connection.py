"""The connection: real Chromium where it can show the fault, and a fake where it cannot."""

import base64
import contextlib
import hashlib
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websocket import ABNF, WebSocket, WebSocketException

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.cdp.chromium import ChromiumDriver
from lsearch_tui.browser.driver import Endpoint, Listener
from tests.support.driving import failure, soon
from tests.support.program import Lsearch
from tests.support.site import Reply
from tests.support.waiting import until

TOKEN = "t0ken-marker"
driver = ChromiumDriver()


class FakeChrome:
    """Answers only websockets, as everyday Chrome does. Its tab "0" never answers."""

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port = self.server.getsockname()[1]
        self.status, self.silent, self.product = 101, False, "Chrome/156.0.1.2"
        self.handshakes, self.methods, self.peers, self.params = [], [], [], {}
        self.tabs = [
            {"targetId": str(n), "type": "page", "url": "about:blank", "title": ""}
            for n in range(200)
        ]
        threading.Thread(target=self._serve, daemon=True).start()

    def endpoint(self, **how):
        return Endpoint(f"ws://127.0.0.1:{self.port}/{TOKEN}?token={TOKEN}", **how)

    def send(self, data, opcode=ABNF.OPCODE_TEXT):
        self.peers[-1].sendall(ABNF(1, 0, 0, 0, opcode, 0, data).format())

    def _serve(self):
        peer, _ = self.server.accept()
        self.peers.append(peer)
        self.handshakes.append(request := peer.recv(65536).decode())
        if self.status is None:
            return
        key = request.split("Sec-WebSocket-Key: ")[1].split()[0]
        proof = hashlib.sha1(f"{key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
        peer.sendall(
            f"HTTP/1.1 {self.status} {TOKEN}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Location: ws://127.0.0.1:{self.port}/\r\n"
            f"Sec-WebSocket-Accept: {base64.b64encode(proof).decode()}\r\n\r\n".encode()
        )
        reader = WebSocket(skip_utf8_validation=True)
        reader.sock = peer
        with contextlib.suppress(OSError, ValueError, WebSocketException):
            while not self.silent:
                self._answer(json.loads(reader.recv_frame().data))

    def _answer(self, call):
        self.params[call["method"]] = call["params"]
        self.methods.append(call["method"])
        if call["method"] == "Target.createTarget" and not self.silent:
            error = {"code": -32000, "message": "Not supported"}
            self.send(json.dumps({"id": call["id"], "error": error}).encode())
        elif "sessionId" not in call and not self.silent:
            result = {"targetInfos": self.tabs, "sessionId": "s", "product": self.product}
            self.send(json.dumps({"id": call["id"], "result": result}).encode())


@pytest.fixture
def fake():
    chrome = FakeChrome()
    yield chrome
    for each in (chrome.server, *chrome.peers):
        each.close()


def test_many_tabs_are_listed_without_attaching_and_a_dead_one_is_named(fake, tmp_path):
    (tmp_path / "DevToolsActivePort").write_text(f"{fake.port}\n/devtools/browser/abc")
    browser = driver.connect(driver.locate_in_profile(str(tmp_path), soon()), Listener(), soon())
    assert len(browser.tabs(soon())) == 200
    assert "Target.attachToTarget" not in fake.methods
    error = failure(browser.page("0", soon()).evaluate, "1", Deadline(0.1))
    assert error.code == "timeout"
    assert "tab 0" in error.message
    assert [it.split()[1] for it in fake.handshakes] == ["/devtools/browser/abc"]


@pytest.mark.parametrize(
    ("status", "asks_consent", "code"),
    [
        (403, True, "browser_approval_denied"),
        (None, True, "browser_approval_timeout"),
        (500, True, "browser_connection_failed"),
        (403, False, "websocket_error"),
        (302, False, "websocket_error"),
    ],
)
def test_a_failed_handshake_has_a_code_and_quotes_no_token(fake, status, asks_consent, code):
    fake.status = status
    deadline = soon() if status else Deadline(0.3)
    error = failure(driver.connect, fake.endpoint(asks_consent=asks_consent), Listener(), deadline)
    assert error.code == code
    assert TOKEN not in json.dumps(error.to_json())


@pytest.mark.parametrize(("version", "offline"), [(144, True), (148, True), (149, None)])
def test_a_block_has_the_flag_that_older_browsers_require(fake, version, offline):
    fake.product = f"Chrome/{version}.0.1.2"
    browser = driver.connect(fake.endpoint(), Listener(), soon())
    rules = SiteRules(block=(Site.parse("bank.example"),))
    failure(browser.page("1", soon()).restrict, rules, soon())  # It opens no tab to hold popups.
    assert fake.params["Network.emulateNetworkConditionsByRule"].get("offline") is offline
    assert browser.warning is None


def test_connecting_says_that_a_browser_is_too_old(fake, tmp_path):
    fake.product = "Chrome/143.0.1.2"
    with contextlib.closing(Lsearch(tmp_path / "home")) as lsearch:
        note = lsearch("connect", f"ws://127.0.0.1:{fake.port}/devtools/browser/abc")["note"]
    assert "Chrome/143.0.1.2, and lsearch needs Chrome 144" in note


def test_bad_frames_cost_nothing_and_a_close_frame_ends_the_connection(fake):
    closed = threading.Event()
    browser = driver.connect(fake.endpoint(), Listener(closed=lambda _: closed.set()), soon())
    for junk in (b"", b"[]", b"\xff", b'{"id": 1}', b'{"method": "Target.targetCreated"}'):
        fake.send(junk)
    browser.ping(soon())
    fake.send(b"", ABNF.OPCODE_CLOSE)
    assert closed.wait(60)
    assert failure(browser.ping, soon()).code == "browser_disconnected"


def test_a_browser_that_stops_reading_holds_nobody_past_the_deadline(fake):
    browser = driver.connect(fake.endpoint(), Listener(), soon())
    page = browser.page("1", soon())
    fake.silent = True
    assert failure(page.insert_text, "x" * 30_000_000, Deadline(0.5)).code == "timeout"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(failure, browser.tabs, soon())
        browser.disconnect()
        assert waiting.result().code == "browser_disconnected"


def test_preparing_for_input_ends_with_its_request(fake):
    page = driver.connect(fake.endpoint(), Listener(), soon()).page("1", soon())
    fake.silent = True
    (deadline := soon()).cancellation.cancel(LsearchError("cancelled", "The caller left."))
    with page.awake(deadline):
        assert failure(page.watch().__enter__).code == "cancelled"


def test_the_environment_neither_proxies_nor_prints_the_traffic(everyday, monkeypatch, capfd):
    monkeypatch.setenv("DEBUG", "1")
    monkeypatch.setenv("http_proxy", "http://nowhere.invalid")
    monkeypatch.setenv("no_proxy", "nowhere.invalid")
    browser = driver.connect(driver.locate(str(everyday.port), {}, soon()), Listener(), soon())
    assert browser.product.startswith("Chrom")
    browser.disconnect()
    assert capfd.readouterr().out == ""


def test_replies_reach_their_own_callers(page):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: page.evaluate(str(n), soon()), range(200))) == [*range(200)]


def test_a_closed_tab_fails_its_waits_and_leaves_nothing_behind(browser, show, site):
    page = show(f"<iframe src={site.other('/frame')}></iframe>")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(failure, page.evaluate, "new Promise(() => fetch('/began'))", soon())
        site.wait_for("/began")
        sessions = set(page.tab.sessions)
        browser.close_tab(page.id, soon())
        assert waiting.result().code == "target_not_found"
    assert page.id not in [tab.id for tab in browser.tabs(soon())]
    assert len(sessions) == 2
    assert not sessions & browser.connection.event_handlers.keys()
    until(lambda: not browser.connection.method_results)  # The popup holder is still being told.


def test_isolated_contexts_share_no_cookie(browser, page, site):
    context = browser.new_context(soon())
    apart = browser.new_tab(soon(), context)
    apart.set_cookie("apart", "1", site.url(), soon())
    assert [it["name"] for it in apart.cookies(site.url(), soon())] == ["apart"]
    assert "apart" not in [it["name"] for it in page.cookies(site.url(), soon())]
    browser.close_context(context, soon())
    assert failure(apart.evaluate, "new Promise(() => {})", soon()).code == "target_not_found"


def test_an_advertised_inner_address_is_replaced_by_the_one_that_reached_it(site):
    inner = json.dumps({"webSocketDebuggerUrl": "ws://inner.invalid:9222/devtools/browser/abc"})
    site.serve("/pool/7/json/version", Reply(inner))
    found = driver.locate(site.url(f"/pool/7/?token={TOKEN}"), {"X-Key": "k"}, soon())
    assert found.url == f"ws://127.0.0.1:{site.port}/pool/7/devtools/browser/abc?token={TOKEN}"
    (request,) = site.requests
    assert (request.query, request.headers["x-key"]) == ({"token": TOKEN}, "k")


def test_discovery_failures_have_codes_and_quote_no_token(site):
    site.serve("/page/json/version", "<p>Hello")
    for address, code in {
        site.url(f"/{TOKEN}"): "http_error",
        site.url(f"/page?token={TOKEN}"): "http_error",
        f"https://user:{TOKEN}@localhost:{site.tls_port}": "http_error",
        f"ftp://localhost/{TOKEN}": "url_error",
        "70000": "url_error",
    }.items():
        error = failure(driver.locate, address, {}, soon())
        assert error.code == code
        assert TOKEN not in json.dumps(error.to_json())
    assert [request.path for request in site.requests if "authorization" in request.headers] == []
