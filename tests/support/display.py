"""A virtual screen, and an everyday Chromium on it that asks for consent."""

import contextlib
import json
import os
import shutil
import subprocess

import pytest

from lsearch_tui.browser.processes import claim_port
from tests.support.browsers import end_process
from tests.support.waiting import until

BUTTONS = {"allow": (762, 306), "cancel": (674, 306)}  # with a 1200×800 window at 0,0


@contextlib.contextmanager
def virtual_display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class EverydayChrome:
    """Started as a person would: with a window, no debugging flag, and the consent switch on."""

    def __init__(self, executable, profile, display):
        self.profile, self._env = profile, {**os.environ, "DISPLAY": display}
        profile.mkdir()
        switch = {"devtools": {"remote_debugging": {"user-enabled": True}}}
        (profile / "Local State").write_text(json.dumps(switch))
        marker = profile / "DevToolsActivePort"
        marker.write_text(f"{claim_port(0)}\n/")  # Chrome reuses the port of an earlier run.
        flags = ["--window-size=1200,800", "--window-position=0,0", "--no-default-browser-check"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen(
            [executable, f"--user-data-dir={profile}", *flags, "about:blank"],
            env=self._env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        until(lambda: marker.exists() and "/devtools/" in marker.read_text(), 90)

    def answer(self, button, answered):
        """Click until it takes, since the dialog ignores input for its first second."""
        x, y = BUTTONS[button]
        click = [
            "xdotool",
            "mousemove",
            str(x),
            str(y),
            "click",
            "--delay",
            "700",
            "--repeat",
            "1",
            "1",
        ]
        until(lambda: answered() or not subprocess.run(click, env=self._env, check=True), 60)

    def close(self):
        end_process(self.process.pid)
        self.process.wait()
