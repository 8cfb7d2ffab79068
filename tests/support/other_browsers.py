"""Firefox and WebKit that can reach nothing but loopback.

Neither has Chromium's host rules, so each is pointed at a proxy that carries https to the test
site and refuses all else.
"""

import contextlib
import hashlib
import os
import select
import shlex
import shutil
import socket
import socketserver
import ssl
import threading
from pathlib import Path

import pytest

from lsearch_tui.browser.bidi.preferences import QUIET, as_user_js
from lsearch_tui.browser.drivers import driver_for

# Firefox accepts an untrusted certificate only host by host.
HTTPS_HOSTS = (
    *("example.com", "www.example.com", "example.org", "www.example.org"),
    *("www.google.com", "www.bing.com", "search.brave.com", "www.baidu.com"),
    *("duckduckgo.com", "html.duckduckgo.com"),
)
_CONFINED = {
    "network.dns.disablePrefetch": True,
    "network.dns.forceResolve": "127.0.0.1",
    "network.http.http3.enable": False,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.stricttransportsecurity.preloadlist": False,
    "network.trr.mode": 5,
    "security.cert_pinning.enforcement_level": 0,
}


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, tls_port):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.port, self.tls_port = self.server_address[1], tls_port
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Tunnel(socketserver.StreamRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            asked = self.rfile.readline().decode("latin-1").split()[:2]
            while self.rfile.readline().strip():
                pass
            if asked not in (["CONNECT", f"{host}:443"] for host in HTTPS_HOSTS):
                return
            with socket.create_connection(("127.0.0.1", self.server.tls_port)) as site:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {site: self.connection, self.connection: site}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)


def only(*families):
    """Run a conformance test on these browsers alone."""

    def mark(test):
        test.families = families
        return test

    return mark


def executable_or_skip(family):
    found = driver_for(family).installed({"PATH": os.environ["PATH"]})
    if not found:
        pytest.skip(f"{family} is not installed")
    return found[0].path


def _script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def confined_firefox(folder, proxy):
    """An executable that adds the confinement to whichever profile it is given."""
    real, folder = executable_or_skip("firefox"), Path(folder)
    preferences = {**QUIET, **_CONFINED, "network.proxy.type": 1}
    for scheme in ("http", "ssl"):
        preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
        preferences[f"network.proxy.{scheme}_port"] = proxy.port
    (folder / "user.js").write_text(as_user_js(preferences))
    certificate = ssl.get_server_certificate(("127.0.0.1", proxy.tls_port))
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).digest().hex(":").upper()
    (folder / "cert_override.txt").write_text(
        "".join(f"{host}:443:\tOID.2.16.840.1.101.3.4.2.1\t{digest}\t\n" for host in HTTPS_HOSTS)
    )
    here = shlex.quote(str(folder))
    return _script(
        folder / "confined-firefox",
        f"""for word; do [ "$last" = --profile ] && profile=$word; last=$word; done
cat {here}/user.js >>"${{profile:?}}/user.js" && cp {here}/cert_override.txt "$profile" &&
exec {shlex.quote(real)} "$@" """,
    )


def confined_webkit(folder, proxy):
    """An executable for WebKitWebDriver to run as its browser."""
    executable_or_skip("webkit")
    places = ("lib/*/webkit2gtk-4.*", "lib*/webkit2gtk-4.*")
    found = [it for place in places for it in Path("/usr").glob(f"{place}/MiniBrowser")]
    if not found or not shutil.which("xvfb-run"):
        pytest.skip("WebKit's MiniBrowser or xvfb-run is not installed")
    flags = [f"--proxy=http://127.0.0.1:{proxy.port}", "--ignore-tls-errors"]
    flags += ["--ignore-host=127.0.0.1", "--ignore-host=localhost"]
    return _script(
        Path(folder, "confined-webkit"), f'exec {shlex.join([str(found[-1]), *flags])} "$@"'
    )
