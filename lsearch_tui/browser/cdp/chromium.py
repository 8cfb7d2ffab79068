"""Finding, starting and connecting to Chrome, Chromium, Edge and Brave."""

import errno
import json
import os
import re
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lsearch_tui.base import private_sockets
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import HINTS, LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.browser import processes, transport
from lsearch_tui.browser.cdp import installs
from lsearch_tui.browser.driver import (
    Browser,
    Driver,
    Endpoint,
    Installed,
    LaunchPlan,
    Listener,
    Started,
)

_ANNOUNCEMENT = re.compile(r"DevTools listening on (ws://\S+)\s")
_ACTIVE_PORT = re.compile(r"([0-9]{1,5})\s+(/devtools/browser[\w/-]*)\s*")
_BARRED = (
    "Check that remote debugging is on, at chrome://inspect/#remote-debugging. If it is, give your "
    "terminal Full Disk Access, under Privacy & Security in macOS's System Settings."
)
_THROWAWAY_FLAGS = (
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
# The pipe alone would tell every page that the browser is automated, and some refuse to sign in.
_PIPE_FLAGS = ("--remote-debugging-pipe", "--disable-blink-features=AutomationControlled")
# Given the pipe's two ends as standard input and output, this starts the server on one and becomes
# the browser, which wants the other as descriptors 3 and 4.
_WITH_PIPE = (
    '"$1" -P -m lsearch_tui.browser.cdp.pipe_server "$2" <&1 >&2 & '
    'shift 2; exec "$@" 3<&0 4<&0 </dev/null >&2'
)


def _start_with_pipe(command: list[str], profile: str, path: str, deadline: Deadline) -> int:
    ours, theirs = socket.socketpair()
    try:
        return processes.start_detached(
            ["/bin/sh", "-c", _WITH_PIPE, "sh", sys.executable, path, *command],
            profile,
            lambda said: "Serving the pipe" in said,
            deadline,
            streams=(theirs.detach(), ours.detach()),
        )[0]
    except LsearchError as error:
        if "pipe file descriptors" not in error.message:
            raise
        hint = "Have its wrapper pass on descriptors 3 and 4, or open a port with --port."
        raise LsearchError(error.code, error.message, hint) from None


def _only_examples(port: int) -> list[str]:
    rules = f"MAP *.example:80 127.0.0.1:{port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return [f"--host-resolver-rules={rules}", "--no-proxy-server"]


def _as_everyday(profile: str, port: int) -> list[str]:
    """Turn on the switch at chrome://inspect/#remote-debugging, in a profile that is new."""
    state = Path(profile, "Local State")
    if not state.exists():
        switch = {"devtools": {"remote_debugging": {"user-enabled": True}}}
        write_whole(state, json.dumps(switch).encode(), private=True)
    # Chrome reuses the port of an earlier run.
    write_whole(Path(profile, "DevToolsActivePort"), f"{port}\n/".encode(), private=True)
    return ["--window-size=1200,800", "--window-position=0,0"]


class ChromiumDriver(Driver):
    family = "chromium"
    brands = tuple(installs.BRANDS)
    note = "Chrome, Chromium, Edge and Brave, over the DevTools protocol."
    default_port = 9322
    profile_markers = ("SingletonLock", "SingletonSocket", "SingletonCookie", "DevToolsActivePort")
    usual_everyday = Endpoint("ws://127.0.0.1:9222/devtools/browser", asks_consent=True)

    def installed(self, env: Mapping[str, str]) -> list[Installed]:
        return installs.installed(env)

    def everyday_profiles(self, brand: str | None, env: Mapping[str, str]) -> list[str]:
        return installs.everyday_profiles(brand, env)

    def start(self, plan: LaunchPlan, deadline: Deadline) -> Started:
        executable = self._executable(plan)
        headless = plan.headless or not processes.has_display(os.environ)
        profile = os.path.abspath(plan.profile)
        asks_consent = plan.asks_consent and not headless
        arguments = [
            f"--user-data-dir={profile}",
            "--no-first-run",
            "--no-default-browser-check",
            *(["--headless=new", "--window-size=1280,900"] if headless else []),
            *(["--no-sandbox"] if processes.is_root() else []),
            # Run by an administrator, it would start itself anew and exit.
            *(["--do-not-de-elevate"] if sys.platform == "win32" else []),
            *(_THROWAWAY_FLAGS if plan.throwaway else []),
            *(_only_examples(plan.examples_port) if plan.examples_port else []),
            plan.url.lstrip("-"),  # Never a flag.
        ]
        if plan.private and not asks_consent and (path := self.private_socket(profile)):
            pid = _start_with_pipe([executable, *_PIPE_FLAGS, *arguments], profile, path, deadline)
            return Started(pid, transport.socket_url(path), executable, headless)
        # Given port 0 itself, Chrome would tell every page that it is automated.
        port = processes.claim_port(plan.port)
        flags = _as_everyday(profile, port) if asks_consent else [f"--remote-debugging-port={port}"]
        command = [executable, *flags, *arguments]

        def listening(output: str) -> str | None:
            with suppress(LsearchError):
                if asks_consent:
                    return self.locate_in_profile(profile, deadline).url
                if announced := _ANNOUNCEMENT.search(output):
                    return announced[1]
                # A wrapper may have swallowed the announcement.
                return self.locate(str(port), {}, deadline.within(1)).url
            return None

        pid, url = processes.start_detached(command, profile, listening, deadline)
        return Started(pid, url, executable, headless)

    def private_socket(self, profile: str) -> str | None:
        return private_sockets.path_for(profile, "cdp.sock") if private_sockets.AVAILABLE else None

    def _executable(self, plan: LaunchPlan) -> str:
        any_brand = installs.matches("", plan.brand)
        if named := plan.executable or (any_brand and installs.named_executable(os.environ)):
            path, missing = processes.find_executable(named, os.environ), named
        else:
            found = (
                it for it in self.installed(os.environ) if installs.matches(it.brand, plan.brand)
            )
            path = next((it.path for it in found), None)
            missing = "Chrome, Chromium, Edge or Brave" if any_brand else str(plan.brand).title()
        if not path:
            raise LsearchError(
                "invalid_argument",
                f"Cannot find a browser to run: {missing}.",
                "Install one, or name its executable with --browser-path or LOCAL_SEARCH_CHROME.",
            )
        return path

    def locate(self, address: str, headers: Mapping[str, str], deadline: Deadline) -> Endpoint:
        if path := transport.socket_path(address):
            if not os.path.exists(path):
                raise LsearchError("browser_not_found", "No browser is listening at that socket.")
            return Endpoint(transport.socket_url(os.path.realpath(path)))
        url = transport.normalise(address)
        if url.startswith("http"):
            url = transport.discover(url, headers, deadline)
        return Endpoint(url, dict(headers))

    def locate_in_profile(self, profile: str, deadline: Deadline) -> Endpoint:
        try:
            text = Path(profile, "DevToolsActivePort").read_text("utf-8", errors="replace")
        except (FileNotFoundError, NotADirectoryError):
            text = ""
        except OSError as error:
            hint = _BARRED if error.errno == errno.EPERM else None
            message = f"Cannot read the profile {profile}: {error.strerror}."
            raise LsearchError("io_error", message, hint) from None
        if (found := _ACTIVE_PORT.fullmatch(text)) and 0 < int(found[1]) < 65536:
            return Endpoint(f"ws://127.0.0.1:{found[1]}{found[2]}", asks_consent=True)
        raise LsearchError(
            "browser_not_found",
            f"No browser offers remote debugging on the profile {profile}.",
            f"{HINTS['browser_connection_failed']} Chrome has that switch from version 144.",
        )

    def connect(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> Browser:
        from lsearch_tui.browser.cdp.browser import CdpBrowser

        return CdpBrowser(endpoint, listener, deadline)
