"""Across a network: a browser behind nginx, with TLS and a token, and a host on an intranet."""

import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme
from websocket import ABNF, WebSocket

from lsearch_tui.browser import processes
from lsearch_tui.browser.cdp.chromium import ChromiumDriver
from lsearch_tui.browser.driver import Listener
from lsearch_tui.browser.page import Request
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.driving import failure, soon
from tests.support.waiting import until

TOKEN = "t0ken-marker"
CONFIG = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  {temporary}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate server.pem;
    ssl_certificate_key server.pem;
    location /pool/ {{
      set $given "$arg_token$http_x_token";
      if ($given != "{token}") {{ return 401; }}
      proxy_pass http://127.0.0.1:{browser}/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection upgrade;
    }}
  }}
}}"""
driver = ChromiumDriver()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def remote(everyday, tmp_path, monkeypatch):
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("nginx is not installed")
    authority, port = trustme.CA(), processes.claim_port(0)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    issued = authority.issue_cert("localhost")
    issued.private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    config = CONFIG.format(port=port, token=TOKEN, browser=everyday.port, temporary=temporary)
    (tmp_path / "nginx.conf").write_text(config)
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            until(lambda: is_listening(port))
            yield f"https://localhost:{port}/pool"
        finally:
            server.kill()


def test_a_remote_browser_carries_large_messages_both_ways_at_once(remote):
    browser = driver.connect(driver.locate(remote, {"X-Token": TOKEN}, soon()), Listener(), soon())
    page = browser.new_tab(soon())
    texts = [letter * 1_000_000 for letter in "abcdefgh"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: page.evaluate(repr(text), soon()), texts)) == texts
    browser.close_tab(page.id, soon())
    browser.disconnect()
    until(lambda: not browser.connection._recv_th.is_alive())


def test_an_idle_connection_is_pinged_and_the_browser_answers(remote, monkeypatch):
    monkeypatch.setattr("lsearch_tui.browser.connection.PING_SECONDS", 0.01)
    heard, receive = [], WebSocket.recv_frame
    monkeypatch.setattr(WebSocket, "recv_frame", lambda ws: heard.append(it := receive(ws)) or it)
    browser = driver.connect(driver.locate(remote, {"X-Token": TOKEN}, soon()), Listener(), soon())
    until(lambda: [it.opcode for it in heard].count(ABNF.OPCODE_PONG) > 1)
    browser.ping(soon())
    browser.disconnect()


def test_the_token_and_the_certificate_must_both_be_right(remote, monkeypatch):
    endpoint = driver.locate(f"{remote}?token={TOKEN}", {}, soon())
    assert endpoint.url.startswith(remote.replace("https", "wss") + "/devtools/browser/")
    driver.connect(endpoint, Listener(), soon()).disconnect()

    wrong = driver.locate(endpoint.url + "-wrong", {}, soon())
    errors = [failure(driver.connect, wrong, Listener(), soon())]
    assert "HTTP 401" in errors[0].message
    misnamed = driver.locate(endpoint.url.replace("localhost", "127.0.0.1"), {}, soon())
    errors.append(failure(driver.connect, misnamed, Listener(), soon()))
    monkeypatch.delenv("SSL_CERT_FILE")
    errors.append(failure(driver.connect, endpoint, Listener(), soon()))
    assert all("certificate is not trusted" in error.message for error in errors[1:])
    assert not any(TOKEN in str(error.to_json()) for error in errors)


@pytest.mark.usefixtures("chrome_program")  # It starts a browser, so it is not quick.
def test_a_plain_http_host_with_a_private_address_can_be_fetched(site, tmp_path):
    # This browser takes port 443 of any name to the site's plain port.
    chrome = start_chrome(confined_chromium(tmp_path, site.port), tmp_path / "profile")
    try:
        browser = driver.connect(driver.locate(chrome.url, {}, soon()), Listener(), soon())
        site.serve("/data", "inside")
        got = browser.new_tab(soon()).fetch(Request("http://intranet.example:443/data"), soon())
        assert got.body == b"inside"
    finally:
        chrome.kill()
