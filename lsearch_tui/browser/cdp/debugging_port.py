"""Keeping pages from the browser's own debugging port, which closes any tab for a plain GET.

Asking the browser itself, and for that port alone, reaches every frame, popup and worker.
"""

import re
from collections.abc import Callable

from lsearch_tui.base import urls
from lsearch_tui.base.sites import DebuggingAddress
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.connection import Json, Reply, succeeded


class DebuggingPortGuard:
    """`refused` is given the id of each frame that is kept from loading it."""

    def __init__(self, connection: CdpConnection, refused: Callable[[str], None]) -> None:
        self._connection, self._refused = connection, refused
        self._closed: set[DebuggingAddress] = set()

    def start(self, endpoint: str) -> Reply | None:
        if not (address := DebuggingAddress.of(endpoint)):
            return None
        # Behind a tunnel or a proxy, the browser knows its port by another number.
        self._connection.send("SystemInfo.getInfo").add_done_callback(self._close_inner_port)
        return self._close(address)

    def _close_inner_port(self, info: Reply) -> None:
        words = info.result().get("commandLine", "") if succeeded(info) else ""
        if found := re.search(r"--remote-debugging-port=([1-9]\d*)", words):
            self._close(DebuggingAddress("127.0.0.1", int(found[1])))

    def _close(self, address: DebuggingAddress) -> Reply:
        self._closed.add(address)
        patterns = (
            f"*{it.host}{it.path}*" if it.port in (80, 443) else f"*:{it.port}/*"
            for it in self._closed
        )
        wanted = [{"urlPattern": pattern} for pattern in set(patterns)]
        return self._connection.send("Fetch.enable", patterns=wanted)

    def on_paused(self, paused: Json) -> None:
        address, request = urls.parse(paused["request"]["url"]), paused["requestId"]
        if address and not any(it.matches(address) for it in self._closed):
            self._connection.send("Fetch.continueRequest", requestId=request)
            return
        if paused["resourceType"] == "Document":
            self._refused(paused["frameId"])
        self._connection.send("Fetch.failRequest", requestId=request, errorReason="Aborted")
