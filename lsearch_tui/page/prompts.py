"""What the browser itself asks of the person, outside the page, where no agent can answer."""

import re
from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.logs import ConsoleMessage, Log
from lsearch_tui.browser.page import Page

PASSWORD = (
    "The site asks for a password through the browser's own prompt, which no command can fill. "
    "Ask the person to sign in there, with `handoff` or, for a headless browser, `login`."
)
# From js/permission-tap.js, or from Chrome about a page that asks with no input.
_ASKED = re.compile(
    r"lsearch: the page asks for permission: ([\w-]+)|Only request (geolocation|notification)"
)
_PERMISSIONS = {
    "geolocation": "know the location",
    "notifications": "show notifications",
    "camera": "use the camera",
    "microphone": "use the microphone",
    "screen": "capture the screen",
    "clipboard-read": "read the clipboard",
    "midi": "use MIDI devices",
    "device": "connect to a device",
}
_OUTCOMES = {
    "prompt": "Only the person can allow that, at the browser's prompt: ask with `handoff`.",
    "denied": "The browser refused. The person can allow it in the site's settings.",
}
_ASKING_SECONDS = 1.0


class Prompts:
    """Those that come from now on."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._logged = self._log().count

    def _log(self) -> Log[ConsoleMessage]:
        with suppress(LsearchError):
            return self._page.console()
        return Log([])

    def notes(self, deadline: Deadline) -> list[str]:
        notes = [PASSWORD] if self._page.delivery.asks_password else []
        asked = filter(
            None, (_ASKED.match(it.text) for it in self._log().after(self._logged).entries)
        )
        names = {it[1] or it[2].replace("notification", "notifications") for it in asked}
        for name in sorted(names & _PERMISSIONS.keys()):
            state = "prompt"
            with suppress(LsearchError):
                patience = deadline.within(_ASKING_SECONDS)
                state = self._page.main.call("permissions.state", name, deadline=patience)
            if outcome := _OUTCOMES.get(state):
                notes.append(f"The page asked for permission to {_PERMISSIONS[name]}. {outcome}")
        return notes
