"""Completions, in each real shell on a real terminal."""

import os
import pty
import select
import shutil
import subprocess

import pytest

from tests.support.program import Lsearch

SHELLS = {
    "bash": (["bash", "--norc", "-i"], 'source ../script; lsearch() { echo "GOT $* END"; }'),
    "zsh": (
        ["zsh", "-f", "-i"],
        'autoload compinit; compinit -uD; source ../script; lsearch() { echo "GOT $* END"; }',
    ),
    "fish": (["fish", "-N", "-i"], 'source ../script; function lsearch; echo "GOT $argv END"; end'),
}
# What is typed before Tab, and what the line then is.
CASES = {
    "snaps": "snapshot",
    "--timeout 5 tabs foc": "--timeout 5 tabs focus",
    "read example.com --max-to": "read example.com --max-tokens",
    "read --format mark": "read --format markdown",
    "read --format=mark": "read --format=markdown",
    "policy mode read-": "policy mode read-only",
    "otters --freshness mo": "otters --freshness month",
    "status --prett": "status --pretty",
    "upload @e1 not": "upload @e1 notes.txt",
    "fill @e1 not": "fill @e1 not",
    "help screens": "help screenshot",
}


def read_until(terminal, ending):
    shown = b""
    while ending not in shown:
        assert select.select([terminal], [], [], 60)[0], shown
        shown += os.read(terminal, 65536)
    return shown.decode()


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_values_and_files(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    program = Lsearch(tmp_path)
    (tmp_path / "script").write_text(program.run("completion", shell).stdout)
    (program.cwd / "notes.txt").touch()
    command, set_up = SHELLS[shell]
    ours, theirs = pty.openpty()
    pipes = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    env = {**program.env, "TERM": "vt100"}
    process = subprocess.Popen(["setsid", "-c", *command], env=env, cwd=program.cwd, **pipes)
    try:
        os.write(ours, f"{set_up}; lsearch ready\r".encode())
        read_until(ours, b"GOT ready END")
        for typed, line in CASES.items():
            os.write(ours, f"lsearch {typed}\t\r".encode())
            assert f"GOT {line} END" in read_until(ours, b" END")
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
