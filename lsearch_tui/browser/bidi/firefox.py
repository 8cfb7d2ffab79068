"""Finding, starting and connecting to Firefox."""

import glob
import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.places import user_config_folder
from lsearch_tui.browser import processes, transport
from lsearch_tui.browser.bidi import preferences
from lsearch_tui.browser.driver import (
    Browser,
    Driver,
    Endpoint,
    Installed,
    LaunchPlan,
    Listener,
    Started,
)

_VARIABLE = "LOCAL_SEARCH_FIREFOX"
_ANNOUNCEMENT = re.compile(r"WebDriver BiDi listening on (ws://\S+)\s")
_SERVER_FILE = "WebDriverBiDiServer.json"
_PROGRAMS = (
    *("firefox", "firefox-esr", "/snap/bin/firefox"),
    "/var/lib/flatpak/exports/bin/org.mozilla.firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
)


class FirefoxDriver(Driver):
    family = "firefox"
    brands = ("firefox",)
    note = "Firefox, over WebDriver BiDi."
    default_port = 9323
    profile_markers = ("lock", ".parentlock", _SERVER_FILE)

    def installed(self, env: Mapping[str, str]) -> list[Installed]:
        names = [env.get(_VARIABLE, ""), *_PROGRAMS]
        if sys.platform == "win32":
            names.append(f"{env.get('PROGRAMFILES')}/Mozilla Firefox/firefox.exe")
        paths = (processes.find_executable(name, env) for name in names if name)
        return [Installed("firefox", path) for path in dict.fromkeys(paths) if path]

    def everyday_profiles(self, brand: str | None, env: Mapping[str, str]) -> list[str]:
        home, config = env.get("HOME") or os.path.expanduser("~"), user_config_folder(env)
        roots = (
            *(f"{home}/.mozilla/firefox", f"{home}/snap/firefox/common/.mozilla/firefox"),
            *(f"{config}/mozilla/firefox", f"{config}/Firefox/Profiles"),
            f"{config}/Mozilla/Firefox/Profiles",
        )
        found = (it for root in roots for it in glob.glob(f"{glob.escape(root)}/*/prefs.js"))
        folders = map(os.path.dirname, found)
        return sorted(folders, key=lambda it: not os.path.exists(f"{it}/{_SERVER_FILE}"))

    def start(self, plan: LaunchPlan, deadline: Deadline) -> Started:
        executable = self._executable(plan)
        headless = plan.headless or not processes.has_display(os.environ)
        port, profile = processes.claim_port(plan.port), os.path.abspath(plan.profile)
        preferences.prepare(Path(profile), headless=headless, throwaway=plan.throwaway)
        command = [
            *(executable, "--no-remote", "--profile", profile),
            *("--remote-debugging-port", str(port)),
            *(["--headless"] if headless else []),
            plan.url.lstrip("-"),  # Never a flag.
        ]
        pid, found = processes.start_detached(command, profile, _ANNOUNCEMENT.search, deadline)
        return Started(pid, f"{found[1]}/session", executable, headless)

    def _executable(self, plan: LaunchPlan) -> str:
        if named := plan.executable or os.environ.get(_VARIABLE):
            path = processes.find_executable(named, os.environ)
        else:
            path = next((it.path for it in self.installed(os.environ)), None)
        if not path:
            raise LsearchError(
                "invalid_argument",
                f"Cannot find a browser to run: {named or 'Firefox'}.",
                f"Install Firefox, or name its executable with --browser-path or {_VARIABLE}.",
            )
        return path

    def locate(self, address: str, headers: Mapping[str, str], deadline: Deadline) -> Endpoint:
        parts = urlsplit(transport.normalise(address))
        path = parts.path.rstrip("/").removesuffix("/session") + "/session"
        url = parts._replace(scheme=parts.scheme.replace("http", "ws"), path=path).geturl()
        transport.check_listening(url, deadline)
        return Endpoint(url, dict(headers))

    def locate_in_profile(self, profile: str, deadline: Deadline) -> Endpoint:
        try:
            port = int(json.loads(Path(profile, _SERVER_FILE).read_bytes())["ws_port"])
            return self.locate(str(port), {}, deadline)
        except (OSError, ValueError, LookupError, TypeError, LsearchError):
            deadline.check_cancelled()
            raise LsearchError(
                "browser_not_found",
                f"No Firefox offers remote debugging on the profile {profile}.",
                "Ask the person to start it with --remote-debugging-port.",
            ) from None

    def connect(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> Browser:
        from lsearch_tui.browser.bidi.browser import BidiBrowser

        return BidiBrowser(endpoint, listener, deadline)
