"""The gauntlet's own runner and judge, against the installed program."""

import subprocess
import sys
from pathlib import Path

from tests.support.program import PROGRAM
from tests.support.shared import shared


def test_every_task_passes(lsearch):
    env = {**lsearch.env, "PATH": f"{Path(PROGRAM).parent}:{lsearch.env['PATH']}"}
    command = [sys.executable, shared("gauntlet/run.py"), "--tool", "lsearch"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith(" passed, 0 failed\n")
