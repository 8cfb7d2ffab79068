"""The server's session, and the browser that it works in."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.helper.lease import Lease, session_name
from lsearch_tui.helper.throwaway import Throwaway

THROWAWAY_NOTE = "No browser is chosen, so this is a throwaway headless one with no logins."
RESTARTED_NOTE = " The last one died, and its tabs and refs with it."
SWITCHED_NOTE = "The person has now chosen a browser. Earlier tabs and refs are gone."


@dataclass(frozen=True)
class Route:
    helper: HelperClient
    note: str | None = None


class Workspace:
    """`options` are the command line's global ones. Nothing starts until it is needed."""

    def __init__(self, options: Mapping[str, Any], env: Mapping[str, str]) -> None:
        self._options, self._env = dict(options), env
        self._opening, self._routing = threading.Lock(), threading.Lock()
        self._held: tuple[HelperClient, Lease] | None = None
        self._throwaway: Throwaway | None = None
        self._closed = False
        self.picture_scale = 1.0  # of the last screenshot to the copy that the model was sent

    def helper(self, client: str) -> HelperClient:
        """The way to the chosen browser, in a session that is named after the first `client`."""
        with self._opening:
            self._held = self._held or self._open(client)
        helper, lease = self._held
        lease.renew()
        return helper

    def _open(self, client: str) -> tuple[HelperClient, Lease]:
        named = self._options.get("session")
        name = named or session_name(client)
        helper = HelperClient("mcp", env=self._env, options={**self._options, "session": name})
        # A session that the person made, perhaps an isolated one, is theirs to close.
        is_theirs = named and any(
            s["name"] == name for s in helper.call("sessions list")["sessions"]
        )
        return helper, Lease(helper, None if is_theirs else name)

    def lacks_browser(self, status: Mapping[str, Any]) -> bool:
        """A choice that is disconnected, or cannot be read, is still a choice."""
        return not (self._options.get("cdp") or status["profile"] or status.get("error"))

    def route(self, client: str) -> Route:
        helper = self.helper(client)
        status = helper.call("status")["status"]
        with self._routing:
            if self._closed:
                raise LsearchError("cancelled", "The server is closing.")
            if not self.lacks_browser(status):
                return Route(helper, SWITCHED_NOTE if self._end_throwaway() else None)
            note = THROWAWAY_NOTE
            if not (self._throwaway and self._throwaway.is_running):
                note += RESTARTED_NOTE * self._end_throwaway()
                self._throwaway = Throwaway(self._options.get("browser", "auto"))
            options = {**helper.options, "cdp": self._throwaway.url}
        throwaway = HelperClient("mcp", env=self._env, options=options, throwaway=True)
        return Route(throwaway, note)

    def _end_throwaway(self) -> bool:
        ended, self._throwaway = self._throwaway, None
        if ended:
            ended.close()
        return ended is not None

    def close(self) -> None:
        """Takes no lock: a browser that is still starting is ended by its keeper."""
        self._closed = True
        if self._held:
            self._held[1].release()
        self._end_throwaway()
