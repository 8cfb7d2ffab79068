"""The add-on that holds popups and workers to the site rules and to the request hook (addon/).

BiDi can pause one tab's requests or every tab's, and sees none of a service worker's. The add-on
is installed when a rule or a hook first needs it, and is gone with the connection or the browser.
"""

import base64
import io
import json
import secrets
import threading
import time
import zipfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.urls import origin_of
from lsearch_tui.browser.connection import Connection, Refused, Reply
from lsearch_tui.browser.page import DocumentGone, Frame, unsupported

_ID = "site-rules@lsearch"
_FOLDER = Path(__file__).with_name("addon")
_MANIFEST = {
    "manifest_version": 2,
    "name": "lsearch site rules",
    "version": "1",
    "browser_specific_settings": {"gecko": {"id": _ID}},
    "permissions": ["<all_urls>", "webNavigation", "webRequest", "webRequestBlocking"],
    "background": {"scripts": ["background.js", "holding.js"]},
    "content_scripts": [
        {
            "matches": ["<all_urls>"],
            "match_about_blank": True,
            "match_origin_as_fallback": True,
            "run_at": "document_start",
            "js": ["channel.js", "content.js", "relay.js"],
        }
    ],
}
_ANSWER_SECONDS = 0.5
_PARTING_SECONDS = 1.0  # A page's last requests trail the word that its tab has closed.


class RulesAddon:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.channel = secrets.token_hex(16)
        self._installed: Reply | None = None
        self._lock = threading.Lock()
        self._older_realms: Reply | None = None
        self.last_parting = -_PARTING_SECONDS  # when a hooked tab that had input last ended

    def _archive(self) -> str:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr("manifest.json", json.dumps(_MANIFEST))
            archive.writestr("channel.js", f"const CHANNEL = {json.dumps(self.channel)};")
            for name in ("background.js", "content.js", "holding.js", "relay.js"):
                archive.writestr(name, (_FOLDER / name).read_bytes())
        return base64.b64encode(data.getvalue()).decode()

    def install(self, deadline: Deadline) -> None:
        with self._lock:
            self._installed = self._installed or self._connection.send(
                "webExtension.install", extensionData={"type": "base64", "value": self._archive()}
            )
        try:
            deadline.result(self._installed, "waiting for Firefox to take the site rules")
        except Refused as error:
            raise unsupported(f"enforce site rules without an add-on ({error.message})") from None

    def try_install(self, deadline: Deadline) -> bool:
        try:
            self.install(deadline)
        except LsearchError as error:
            if error.code != "unsupported":
                raise
            return False
        return True

    def note_running(self) -> None:
        """It has answered, so it sees the sockets of all workers but those that exist by now."""
        self._older_realms = self._older_realms or self._connection.send("script.getRealms")

    def has_older_worker(self, origins: set[str], deadline: Deadline) -> bool:
        def workers(realms: Reply) -> set[str]:
            return {
                it["realm"]
                for it in deadline.result(realms, "listing Firefox's workers")["realms"]
                if it["type"] in ("shared-worker", "service-worker")
                and origin_of(it["origin"].removeprefix("blob:")) in origins
            }

        if not self._older_realms:
            return True
        older = workers(self._older_realms)
        return bool(older and older & workers(self._connection.send("script.getRealms")))

    @property
    def has_spoken(self) -> bool:
        return self._older_realms is not None

    def outlast_closed_tabs(self) -> None:
        time.sleep(max(0.0, self.last_parting + _PARTING_SECONDS - time.monotonic()))

    def uninstall(self) -> list[Reply]:
        if not self._installed:
            return []
        return [self._connection.send("webExtension.uninstall", extension=_ID)]

    def tell(self, main: Frame, rules: SiteRules, deadline: Deadline) -> bool:
        """Whether the add-on took a tab's rules. It cannot hear from an error page or a PDF."""
        self.install(deadline)
        said = json.dumps(asdict(rules))
        ms = min(_ANSWER_SECONDS, deadline.remaining() / 2) * 1000
        with suppress(DocumentGone):
            return bool(main.call("addon-link.hand", self.channel, said, ms, deadline=deadline))
        return False
