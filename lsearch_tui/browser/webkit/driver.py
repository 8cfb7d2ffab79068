"""Finding, starting and connecting to WebKitGTK."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import processes, transport
from lsearch_tui.browser.driver import (
    Browser,
    Driver,
    Endpoint,
    Installed,
    LaunchPlan,
    Listener,
    Started,
)
from lsearch_tui.browser.webkit import host

_PROGRAM = "WebKitWebDriver"
_VARIABLE = "LOCAL_SEARCH_WEBKIT"


def _find(name: str, hint: str) -> str:
    if path := processes.find_executable(name, os.environ):
        return path
    raise LsearchError("invalid_argument", f"Cannot find {name}.", hint)


def _launched_session(port: int | None) -> str | None:
    """The id of the session that `launch` opened on this port of this machine."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError, ValueError, LookupError):
            words = process.cmdline()
            if host.__name__ in words and f"--port={port}" in words:
                file = Path(words[words.index("--profile") + 1], host.SESSION_FILE)
                return str(json.loads(file.read_bytes())["sessionId"])
    return None


class WebKitDriver(Driver):
    family = "webkit"
    brands = ("webkit",)
    note = "WebKitGTK, through WebKitWebDriver. It keeps no logins between runs."
    default_port = 9324
    profile_markers = (host.SESSION_FILE,)

    def installed(self, env: Mapping[str, str]) -> list[Installed]:
        path = processes.find_executable(_PROGRAM, env)
        return [Installed("webkit", path)] if path else []

    def start(self, plan: LaunchPlan, deadline: Deadline) -> Started:
        """`plan.executable` is the browser for the driver to run, in place of MiniBrowser."""
        driver = _find(_PROGRAM, "Install it; on Debian the package is webkit2gtk-driver.")
        named = plan.executable or os.environ.get(_VARIABLE)
        browser = named and _find(named, f"Check --browser-path or {_VARIABLE}.")
        headless = plan.headless or not processes.has_display(os.environ)
        if headless:
            _find("xvfb-run", "WebKit needs a display. Run it on a desktop, or install xvfb.")
        port, profile = processes.claim_port(plan.port), os.path.abspath(plan.profile)
        command = [
            *(sys.executable, "-P", "-m", host.__name__, "--profile", profile, f"--port={port}"),
            *(f"--driver={driver}", f"--url={plan.url}"),
            *([f"--browser={browser}"] if browser else []),
            *(["--headless"] if headless else []),
        ]
        pid, _ = processes.start_detached(
            command, profile, lambda said: host.READY in said, deadline
        )
        return Started(pid, self.locate(str(port), {}, deadline).url, browser or driver, headless)

    def locate(self, address: str, headers: Mapping[str, str], deadline: Deadline) -> Endpoint:
        url = transport.normalise(address)
        parts = urlsplit(url)
        if not parts.scheme.startswith("http"):
            raise LsearchError("url_error", "WebKit's driver has an http(s) address, or a port.")
        transport.check_listening(url, deadline)
        is_local = parts.hostname in ("127.0.0.1", "localhost") and parts.path == "/"
        if is_local and (session := _launched_session(parts.port)):
            url = parts._replace(path=f"/session/{session}").geturl()
        return Endpoint(url, dict(headers))

    def connect(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> Browser:
        from lsearch_tui.browser.webkit.browser import WebKitBrowser

        return WebKitBrowser(endpoint, listener, deadline)
