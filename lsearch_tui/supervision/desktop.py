"""Telling the desktop that a card waits, when no workbench is open to show it."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress

# It says nothing of the page: notices show on locked screens, and are kept.
_TITLE, _TEXT = "An agent is waiting for you", "Open lsearch in a terminal to answer."
_BALLOON = (
    "Add-Type -AssemblyName System.Windows.Forms; $it = New-Object Windows.Forms.NotifyIcon; "
    "$it.Icon = [Drawing.SystemIcons]::Question; $it.Visible = $true; "
    f"$it.ShowBalloonTip(8000, '{_TITLE}', '{_TEXT}', 'Info'); Start-Sleep 8; $it.Dispose()"
)
_COMMANDS = {
    "darwin": ["osascript", "-e", f'display notification "{_TEXT}" with title "{_TITLE}"'],
    "win32": ["powershell", "-NoProfile", "-Command", _BALLOON],
}
_ELSEWHERE = ["notify-send", "--app-name=lsearch", _TITLE, _TEXT]


def notify(env: Mapping[str, str]) -> None:
    """`env` is the agent's, which knows the desktop that the helper may have outlived."""
    name, *words = _COMMANDS.get(sys.platform, _ELSEWHERE)

    def run(program: str) -> None:
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(
                [program, *words], env={**os.environ, **env}, capture_output=True, timeout=30
            )

    if program := shutil.which(name, path=env.get("PATH")):
        threading.Thread(target=run, args=(program,), daemon=True).start()
