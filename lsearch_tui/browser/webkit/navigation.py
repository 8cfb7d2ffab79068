"""Following a tab as it loads. WebDriver has no events, so this looks again and again."""

import time
from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.failures import copy_of, net_error
from lsearch_tui.browser.page import DocumentGone, Loaded
from lsearch_tui.browser.w3c import Json
from lsearch_tui.browser.webkit.frames import WebKitFrame
from lsearch_tui.browser.webkit.session import Session

LOOK_EVERY = 0.02
_LOAD_GRACE = 2.0  # how long a parsed page's images and frames are waited for
_MAX_DOCUMENTS = 20  # in one chain of redirects by script


class Navigator:
    def __init__(self, session: Session, main: WebKitFrame) -> None:
        self._session, self._main = session, main
        self._fetched_by_get = ""  # the identity of the last document that `go` loaded
        self._what = f"waiting for the page in tab {main.id} to load"

    def look(self, deadline: Deadline) -> Json:
        """The document's facts, with `leaving` true while the browser is fetching another."""
        while True:
            with suppress(DocumentGone), self._main.turn(deadline):
                heading = self._session.get("/url", deadline)
                facts = self._main.look(deadline)
                return {**facts, "leaving": heading not in ("", self._main.url)}
            deadline.pause(LOOK_EVERY, self._what)

    def follow(
        self, earlier: Json, patience: float, deadline: Deadline, *, until_parsed: bool = False
    ) -> Json:
        """Wait for the tab to rest. One with no sign of moving is given `patience` seconds."""
        expected_until, grace_ends = time.monotonic() + patience, None
        documents = [earlier.get("identity")]
        while True:
            now = self.look(deadline)
            if now["identity"] != documents[-1]:
                documents.append(now["identity"])
                grace_ends = None
            if len(documents) > _MAX_DOCUMENTS:
                self.send("/url", {"url": "about:blank"}, deadline)
                raise net_error(now["url"], "too many redirects")
            if now["leaving"]:
                expected_until = 0
            elif len(documents) == 1:
                if now["url"] != earlier.get("url") or time.monotonic() >= expected_until:
                    return now
            elif now["type"] == "application/pdf":  # Its viewer never says that it has loaded.
                return now
            elif now["stage"] != "loading":
                grace = min(_LOAD_GRACE, deadline.remaining() / 2)
                grace_ends = grace_ends or time.monotonic() + grace
                if until_parsed or now["stage"] == "complete" or time.monotonic() > grace_ends:
                    return now
            deadline.pause(LOOK_EVERY, self._what)

    def send(self, path: str, body: Json, deadline: Deadline) -> None:
        with self._main.turn(deadline):
            self._session.post(path, deadline, **body)
            self._session.forget_frames()

    def reload(self, deadline: Deadline) -> None:
        """WebKit would send a form again, and does not say whether a page is the answer to one."""
        if self.look(deadline)["identity"] == self._fetched_by_get:
            self.go("/refresh", None, deadline)
        else:
            self.go("/url", self._main.url.partition("#")[0], deadline)

    def go(
        self, path: str, url: str | None, deadline: Deadline, *, until_parsed: bool = False
    ) -> Loaded:
        """`path` is the command: /url with an address, or /back, /forward or /refresh."""
        with self._main.turn(deadline):
            if self._session.look_for_dialog(deadline):
                self._session.post("/alert/dismiss", deadline)
                self._session.look_for_dialog(deadline)
            earlier = self.look(deadline)
            self.send(path, {"url": url} if url else {}, deadline)
        # Loading the present address again shows no sign until the new document is there.
        again = path == "/refresh" or (url and url == self._main.url and "#" not in url)
        try:
            patience = deadline.remaining() + 1 if again else 0 if url else 0.3
            now = self.follow(earlier, patience, deadline, until_parsed=until_parsed)
        except LsearchError as error:
            if error.code == "dialog_open":
                with self._main.turn(deadline):
                    self._main.url = self._session.get("/url", deadline)
                return Loaded(self._main.url)
            with suppress(LsearchError):
                self._main.invoke("() => stop()", [], Deadline(1))
            raise
        if url and now["identity"] == earlier["identity"] and now["url"] != url:
            return Loaded(url, is_download=True)
        if failure := self._main.failure:
            raise copy_of(failure)
        if (url or path == "/refresh") and now["identity"] != earlier["identity"]:
            self._fetched_by_get = now["identity"]
        return Loaded(self._main.url, None, now["type"])
