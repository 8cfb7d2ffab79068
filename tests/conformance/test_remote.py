"""A browser behind a real TLS reverse proxy that demands a token."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from PIL import Image

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.driver import Endpoint
from tests.support.gateway import TOKEN, gateway
from tests.support.other_browsers import only
from tests.support.site import Reply

BEARER = ("--header", f"Authorization: Bearer {TOKEN}")


@pytest.fixture(scope="module")
def remote(chrome, tmp_path_factory):
    # The browser advertises a port that is held, but on which nothing listens.
    with socket.socket() as unreachable:
        unreachable.bind(("127.0.0.1", 0))
        inner = f"localhost:{unreachable.getsockname()[1]}"
        with gateway(tmp_path_factory.mktemp("nginx"), chrome.port, inner) as started:
            yield started


@pytest.fixture
def client(fresh, remote, keyring_env):
    fresh.env |= {**keyring_env, "SSL_CERT_FILE": remote.authority}
    return fresh


@pytest.mark.parametrize("way", ["query", "header"])
def test_the_token_is_kept_in_the_keyring_and_nowhere_else(client, remote, site, way):
    given = [f"{remote.url}?token={TOKEN}"] if way == "query" else [remote.url, *BEARER]
    said = [client("connect", *given)]
    inner = said[0]["endpoint"]["websocket_url"]
    assert inner.startswith(remote.url.replace("https", "wss") + "/devtools/browser/")
    said.append(client("open", site.page("Hello")))
    client("disconnect")
    if helper := client.helper():
        helper.kill()
    said.append(client("connect"))
    assert "Hello" in client("read", site.url())["page"]["text"]
    commands = (["status"], ["doctor"], ["journal"], ["profile", "list"], ["config", "get"])
    said += [client(*command) for command in commands]
    assert TOKEN not in json.dumps(said)
    files = [path for path in client.home.rglob("*") if path.is_file()]
    assert any(path.name == "state.toml" for path in files)
    assert [path for path in files if TOKEN.encode() in path.read_bytes()] == []
    assert TOKEN not in " ".join(client.helper().cmdline())


def test_a_wrong_token_is_refused_and_not_repeated(client, remote):
    for address in (remote.url, remote.url.replace("https", "wss") + "/devtools/browser/x"):
        error = client.fails("connect", f"{address}?token=wrong-{TOKEN}")
        assert "401" in error["message"]
        assert "token" in error["hint"]
        assert TOKEN not in json.dumps([error, client("journal")])
    assert client("status")["status"]["state"] == "unconfigured"


def test_a_refusal_is_read_to_its_end_and_never_answered_with_a_reset():
    def refuse(server):
        with server.accept()[0] as client, client.makefile("rb") as request:
            while request.readline().strip():
                pass
            client.sendall(b"HTTP/1.1 401 Unauthorized\r\n\r\nBad or missing authentication.")
            return client.recv(1)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        ending = pool.submit(refuse, server)
        with pytest.raises(LsearchError, match="401"):
            CdpConnection(Endpoint(f"ws://127.0.0.1:{server.getsockname()[1]}/")).open(Deadline(30))
        assert ending.result() == b""


def test_no_token_is_sent_past_a_bad_certificate(fresh, remote):
    before = remote.log()
    for address in (remote.url, remote.url.replace("https", "wss")):
        assert "certificate" in fresh.fails("connect", address, *BEARER)["message"]
    assert len([line for line in remote.log()[len(before) :] if "101" not in line]) == 0


def test_a_certificate_for_another_name_is_refused(client, remote):
    address = remote.url.replace("127.0.0.1", "localhost")
    assert "certificate" in client.fails("connect", address, *BEARER)["message"]


def exchange_files(program, site):
    (program.cwd / "up.bin").write_bytes(content := bytes(range(256)) * 4000)
    site.serve("/down.bin", Reply(content[::-1], type="application/octet-stream"))
    send = "onchange='fetch(`/up`, {method: `POST`, body: files[0]})'"
    page = f"<body style='background: red'><input type=file {send}><a href=/down.bin>Get</a>"
    program("open", site.page(page))
    program("upload", "input", "up.bin")
    assert site.wait_for("/up")[0].body == content
    program("screenshot", "shot.png")
    assert Image.open(program.cwd / "shot.png").convert("RGB").getpixel((5, 300)) == (255, 0, 0)
    return content[::-1]


def test_files_and_pictures_cross_the_proxy(client, remote, site):
    client("connect", remote.url, *BEARER)
    served = exchange_files(client, site)
    client("download", "a", "down.bin")
    assert (client.cwd / "down.bin").read_bytes() == served


@only("firefox")
def test_firefox_through_the_proxy(own, site, tmp_path_factory):
    port = urlsplit(own.launch("--no-persist")["endpoint"]["websocket_url"]).port
    with gateway(tmp_path_factory.mktemp("nginx"), port) as started:
        if helper := own.helper():
            helper.kill()
        own.env["SSL_CERT_FILE"] = started.authority
        assert "401" in own.fails("connect", "--browser", "firefox", started.url)["message"]
        own("connect", "--browser", "firefox", started.url, *BEARER)
        exchange_files(own, site)
        assert own.fails("download", "a", "down.bin")["code"] == "unsupported"
