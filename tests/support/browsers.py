"""Real browsers that can reach nothing but loopback."""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.driver import LaunchPlan
from lsearch_tui.browser.drivers import driver_for

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--no-proxy-server",
    "--password-store=basic",
    "--use-mock-keychain",
    # Of the browser's own tab strip, which is a fifth of the work of each tab.
    "--animation-duration-scale=0",
    "--wm-window-animations-disabled",
)
# Loading the address bar's own pages is over half the work of starting.
NO_OMNIBOX = ("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",)


def confined_chromium(folder, tls_port=None, more_flags=(), real=None):
    """An executable that starts Chromium on loopback only, with every https host at `tls_port`."""
    rules = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    flags = [*QUIET, *more_flags, f"--host-resolver-rules={rules}"]
    if tls_port:
        flags[-1] = f"--host-resolver-rules=MAP *:443 127.0.0.1:{tls_port}, {rules}"
        flags.append("--ignore-certificate-errors")
    real = real or driver_for("chromium").installed(os.environ)[0].path
    wrapper = Path(folder) / "confined-chromium"
    if sys.platform == "win32":
        wrapper = wrapper.with_suffix(".cmd")
        wrapper.write_text(f"@{subprocess.list2cmdline([real, *flags])} %*\n", "oem")
        return str(wrapper)
    ours, own = shlex.quote(str(Path.home())), shlex.quote(str(folder))
    wrapper.write_text(
        f'#!/bin/sh\ncase $HOME in "" | {ours}) export HOME={own} ;; esac\n'
        f'exec {shlex.join([real, *flags])} "$@"\n'
    )
    wrapper.chmod(0o755)
    return str(wrapper)


def confined_shell(folder, tls_port):
    """Chromium without its window and tab strip, which are half its work. None if absent."""
    real = shutil.which("chromium-headless-shell")
    return real and confined_chromium(folder, tls_port, ["--site-per-process"], real)


def end_process(pid):
    """Kill a process that a test started, with its children."""
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def listening_ports(pid):
    """The TCP ports of a process and of all that it started."""
    parent, ports = psutil.Process(pid), set()
    for process in [parent, *parent.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            ports |= {
                it.laddr.port for it in process.net_connections("tcp") if it.status == "LISTEN"
            }
    return ports


@dataclass
class Chrome:
    pid: int
    url: str  # its websocket
    profile: Path

    @property
    def port(self):
        return urlsplit(self.url).port

    def _ask(self, path):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self.port}/json{path}") as got:
            return got.read()

    def tabs(self):
        return {it["id"] for it in json.loads(self._ask("")) if it["type"] == "page"}

    def close_tab(self, tab):
        with contextlib.suppress(OSError):
            self._ask(f"/close/{tab}")

    def kill(self):
        end_process(self.pid)


def start_chrome(executable, profile):
    plan = LaunchPlan(str(profile), 0, executable=executable, headless=True)
    started = driver_for("chromium").start(plan, Deadline(90))
    return Chrome(started.pid, started.url, Path(profile))
