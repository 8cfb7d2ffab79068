"""Keeping a tab from saving files, which would land in the person's folder.

The browser's download settings belong to a whole profile, and a small file is saved before a
cancellation arrives. So a response is refused before the browser sees it, and a file that a page
makes is refused by a script. Cancelling is left for what escapes both.
"""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads
from lsearch_tui.browser.cdp.interception import (
    Intercept,
    Interceptor,
    abort,
    is_redirect,
    response_headers,
    resume,
)
from lsearch_tui.browser.cdp.popups import PopupHolder
from lsearch_tui.browser.cdp.tab import FRAMES, CdpTab, TargetSession
from lsearch_tui.browser.cdp.world import run_everywhere, stop_everywhere, withdraw
from lsearch_tui.browser.connection import Json, Reply, succeeded
from lsearch_tui.browser.page import Response

_LONGEST_COMMAND_MS = 60_000
_SNIFFED_TYPES = ("", "text/plain", "unknown/unknown", "application/unknown", "*/*")
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SHOWN_ANYWAY = (b"\xff\xfe", b"\xfe\xff", b"%PDF", b"\x89PNG", b"GIF8", b"\xff\xd8")
_SNIFFED_BYTES = 1024
_MAX_READ_BYTES = 10_000_000
_MAX_PACKED_BYTES = 50_000  # It may unpack to a thousand times as much.


def _looks_binary(body: Json) -> bool:
    text = body["body"][: _SNIFFED_BYTES * 4 // 3 // 4 * 4]
    start = base64.b64decode(text) if body["base64Encoded"] else text.encode()
    return bool(_BINARY.search(start)) and not start.startswith(_SHOWN_ANYWAY)


def is_linked(paused: Json) -> bool:
    """A link with `download` is fetched by the browser, so no page gives its request an id."""
    return "networkId" not in paused


class FileGuard:
    """Emits "fileRefused" for a response. A popup is guarded for as long as its opener is."""

    def __init__(self, tab: CdpTab, interceptor: Interceptor, popup_holder: PopupHolder) -> None:
        self._tab, self._interceptor, self._popup_holder = tab, interceptor, popup_holder
        self._hook = Intercept("Response", self._on_response, "Document", FRAMES)
        self._commands = 0
        self._for_good = False
        self._scripts: dict[TargetSession, Reply] = {}
        self._popups: list[FileGuard] = []  # those that are let go with this tab
        self._opener: CdpTab | None = None  # of a popup that has yet to show a page
        self._holds_popups = False
        self._kept: list[Response] | None = None
        tab.subscribe(
            {
                "attached": lambda session, _: self._add_script(session),
                "detached": lambda session, _: self._scripts.pop(session, None),
                "popup": self._on_popup,
                "Page.downloadWillBegin": self._on_download,
            }
        )

    @property
    def _is_on(self) -> bool:
        return self._for_good or self._commands > 0

    def keep_on(self) -> None:
        """For an agent's tab, whose page may start a download long after a command."""
        with self._tab.changed:
            if not self._for_good:
                self._for_good = True
                self._switch_on()

    @contextmanager
    def on(self) -> Iterator[None]:
        """For one command, after which a tab of the person's is theirs again."""
        self._enter()
        try:
            yield
        finally:
            self._leave()

    @contextmanager
    def on_with_popups(self, deadline: Deadline) -> Iterator[None]:
        with self.on():
            if not self._holds_popups:
                self._holds_popups = True
                self._popup_holder.add(self._tab.id)
            try:
                self._popup_holder.ensure(deadline)
            except LsearchError as error:
                if error.code != "unsupported":  # Without it, a popup's download is only cancelled.
                    raise
            yield

    @contextmanager
    def keeping(self) -> Iterator[list[Response]]:
        self._kept = []
        try:
            yield self._kept
        finally:
            self._kept = None

    def _enter(self) -> None:
        with self._tab.changed:
            self._commands += 1
            if self._commands == 1 and not self._for_good:
                self._switch_on()

    def _leave(self) -> None:
        with self._tab.changed:
            self._commands -= 1
            if self._is_on:
                return
            self._interceptor.remove(self._hook)
            for session in self._tab.frame_sessions():
                stop_everywhere(session, "file-guard", self._scripts.pop(session, None))
            popups, self._popups = self._popups, []
            held, self._holds_popups = self._holds_popups, False
        if held:
            self._popup_holder.remove(self._tab.id)
        for popup in popups:
            popup._leave()

    def _switch_on(self) -> None:
        if not (self._commands and self._for_good):  # Else it is on already.
            self._interceptor.add(self._hook)
        for session in self._tab.frame_sessions():
            self._add_script(session)

    def _add_script(self, session: TargetSession) -> None:
        if self._is_on and session.has_frames:
            withdraw(session, self._scripts.get(session))
            ms = None if self._for_good else _LONGEST_COMMAND_MS
            self._scripts[session] = run_everywhere(
                session, "file-guard.start", downloads.SHOWN.pattern, ms
            )

    def _on_popup(self, _: TargetSession, params: Json) -> None:
        if self._is_on and (popup := params.get("page")):
            guard: FileGuard = popup.file_guard
            guard._opener = self._tab
            if self._for_good:
                guard.keep_on()
            else:
                guard._enter()
                self._popups.append(guard)

    def _on_download(self, _: TargetSession, params: Json) -> None:
        if self._is_on:
            self._tab.cancel_download(params["guid"])

    def _on_response(self, session: TargetSession, paused: Json) -> bool:
        if is_redirect(paused):
            return False
        status, headers = paused.get("responseStatusCode", 0), response_headers(paused)
        kind, size = downloads.mime_type(headers), headers.get("content-length", "")

        def decide(is_file: bool) -> None:
            opener, self._opener = self._opener, None
            if not is_file:
                resume(session, paused)
                return
            self._tab.emit("fileRefused", paused)
            abort(session, paused)
            if opener and not is_linked(paused) and paused["frameId"] == self._tab.id:
                opener.emit("fileRefused", paused | {"popup": self._tab.id})
                self._tab.close()  # It would stay blank for ever.

        def on_body(reply: Reply) -> None:
            is_binary = is_sniffed and succeeded(reply) and _looks_binary(reply.result())
            if kept is not None and succeeded(reply) and reply.result()["base64Encoded"]:
                body = base64.b64decode(reply.result()["body"])
                if len(body) == int(size):
                    kept.append(Response(paused["request"]["url"], status, "", headers, body))
            decide(is_file or is_binary)

        is_file = is_linked(paused) or downloads.is_download(status, headers)
        # Chrome judges these by their first bytes. A body of no stated length may never end.
        most = _MAX_PACKED_BYTES if "content-encoding" in headers else _MAX_READ_BYTES
        has_end = status == 200 and size.isdecimal() and int(size) <= most
        is_sniffed = not is_file and kind in _SNIFFED_TYPES
        kept = self._kept if paused.get("frameId") == self._tab.id else None
        is_kept = kept is not None and (is_file or kind == "application/pdf")
        if has_end and (is_sniffed or (is_kept and "content-encoding" not in headers)):
            reading = session.send("Fetch.getResponseBody", requestId=paused["requestId"])
            reading.add_done_callback(on_body)
        else:
            decide(is_file)
        return True
