"""Following a tab as it loads. WebDriver has no events, so this looks again and again."""

import time
from contextlib import suppress

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.failures import copy_of, net_error, overtaken
from lsearch_tui.browser.navigation import LOAD_GRACE, MAX_DOCUMENTS
from lsearch_tui.browser.page import DocumentGone, Loaded
from lsearch_tui.browser.webkit.client import WebDriverClient
from lsearch_tui.browser.webkit.frames import WebKitFrame

LOOK_EVERY = 0.02


def _is_overtaken(url: str, earlier: Json, now: Json) -> bool:
    """Whether the old page brought the new document. Ours has no referrer, and is no reload."""
    old = earlier["url"].partition("#")[0]
    if url.partition("#")[0] in (old, now["url"].partition("#")[0]):
        return False
    if now["isReload"]:
        return bool(now["url"] == earlier["url"])
    origin = urls.origin_of(old)  # That is all of the referrer that another origin is told.
    return now["referrer"] == old or (
        now["referrer"] == f"{origin}/" and urls.origin_of(url) != origin
    )


class WebKitNavigator:
    def __init__(self, client: WebDriverClient, main: WebKitFrame) -> None:
        self._client, self.main = client, main
        self._fetched_by_get = ""  # the identity of the last document that `go` loaded
        self._what = f"waiting for the page in tab {main.id} to load"

    def look(self, deadline: Deadline) -> Json:
        """The document's facts, with `leaving` true while the browser is fetching another."""
        while True:
            with suppress(DocumentGone), self.main.turn(deadline):
                heading = self._client.get("/url", deadline)
                facts = self.main.look(deadline)
                return {**facts, "leaving": heading not in ("", self.main.url)}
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
            if len(documents) > MAX_DOCUMENTS:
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
                grace = min(LOAD_GRACE, deadline.remaining() / 2)
                grace_ends = grace_ends or time.monotonic() + grace
                if until_parsed or now["stage"] == "complete" or time.monotonic() > grace_ends:
                    return now
            deadline.pause(LOOK_EVERY, self._what)

    def send(self, path: str, body: Json, deadline: Deadline) -> None:
        with self.main.turn(deadline):
            self._client.post(path, deadline, **body)
            self._client.forget_frames()

    def reload(self, deadline: Deadline) -> None:
        """WebKit would send a form again, and does not say whether a page is the answer to one."""
        if self.look(deadline)["identity"] == self._fetched_by_get:
            self.go("/refresh", None, deadline)
        else:
            self.go("/url", self.main.url.partition("#")[0], deadline)

    def go(
        self, path: str, url: str | None, deadline: Deadline, *, until_parsed: bool = False
    ) -> Loaded:
        """`path` is the command: /url with an address, or /back, /forward or /refresh."""
        with self.main.turn(deadline):
            if self._client.look_for_dialog(deadline):
                self._client.post("/alert/dismiss", deadline)
                self._client.look_for_dialog(deadline)
            earlier = self.look(deadline)
            self.send(path, {"url": url} if url else {}, deadline)
        # Loading the present address again shows no sign until the new document is there.
        again = path == "/refresh" or (url and url == self.main.url and "#" not in url)
        try:
            patience = deadline.remaining() + 1 if again else 0 if url else 0.3
            now = self.follow(earlier, patience, deadline, until_parsed=until_parsed)
        except LsearchError as error:
            if error.code == "dialog_open":
                with self.main.turn(deadline):
                    self.main.url = self._client.get("/url", deadline)
                return Loaded(self.main.url)
            with suppress(LsearchError):
                self.main.invoke("() => stop()", [], Deadline(1))
            raise
        if url and now["identity"] == earlier["identity"] and now["url"] != url:
            return Loaded(url, is_download=True)
        if failure := self.main.failure:
            raise copy_of(failure)
        if url and _is_overtaken(url, earlier, now):
            raise overtaken(url)
        if (url or path == "/refresh") and now["identity"] != earlier["identity"]:
            self._fetched_by_get = now["identity"]
        return Loaded(self.main.url, None, now["type"])
