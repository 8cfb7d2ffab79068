"""The tools that lsearch is timed beside, and a clean install of lsearch itself."""

import json
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.shared import ROOT

PEERS = ("agent-browser@0.41.2", "@playwright/cli@0.1.22")
INSTALLS = ROOT / ".venv" / "bench"


def install_lsearch():
    """From a wheel, in an environment with nothing else to slow Python's start."""
    uv, home = Path(sys.executable).with_name("uv"), INSTALLS / "lsearch"
    subprocess.run(
        [uv, "venv", "-q", "--allow-existing", "--python", sys.executable, home], check=True
    )
    pinned = ["--constraint", ROOT / "requirements.lock", "--reinstall-package", "lsearch-tui"]
    install = [uv, "pip", "install", "-q", "--system-certs", "--compile-bytecode", "--python", home]
    subprocess.run([*install, *pinned, ROOT], check=True)
    return home / "bin"


def install_peers():
    if not (INSTALLS / "node_modules").exists():
        quiet = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(["npm", "install", *quiet, "--prefix", INSTALLS, *PEERS], check=True)
    machine = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
    native = INSTALLS / f"node_modules/agent-browser/bin/agent-browser-{sys.platform}-{machine}"
    native.chmod(0o755)
    return native, INSTALLS / "node_modules/.bin/playwright-cli"


class Tool:
    opening, text_snapshot = "open", ("snapshot",)

    def __init__(self, program, folder, env):
        self.program, self.folder, self.env = program, folder, env

    def timed(self, *args):
        """The milliseconds that the whole process took, and what it printed."""
        with tempfile.TemporaryFile() as output:  # A daemon could keep a pipe open.
            began = time.perf_counter()
            done = subprocess.run(
                [self.program, *map(str, args)],
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            ms = (time.perf_counter() - began) * 1000
            output.seek(0)
            printed = output.read().decode()
        assert done.returncode == 0, (args, printed[:500])
        return ms, printed

    def __call__(self, *args):
        return self.timed(*args)[1]

    def five_commands(self, url):
        """Each step's time, after checking that the click really landed."""
        opened = self.timed(self.opening, url)[0]
        seen, snapshot = self.timed(*self.text_snapshot)
        field, button = (self.ref(snapshot, name) for name in ('textbox "Search', 'button "Like'))
        steps = [("fill", field, "tide"), ("click", button), self.screenshot]
        times = [opened, seen, *(self.timed(*step)[0] for step in steps)]
        assert "<1>" in self("eval", "`<${document.querySelector('button').dataset.clicks}>`")
        return times

    screenshot = ("screenshot", "shot.png")

    def ref(self, snapshot, element):
        (line,) = (line for line in snapshot.splitlines() if element in line)
        return "@" + re.search(r"(?:@|ref=)(\w*e\d+)", line)[1]


class Lsearch(Tool):
    text_snapshot = ("snapshot", "--format", "text", "--limit", 5000)

    def json(self, *args):
        return json.loads(self(*args, "--json"))


class AgentBrowser(Tool):
    def __init__(self, program, folder, env, port):
        settings = {"CDP": str(port), "NO_VERSION_CHECK": "1", "SOCKET_DIR": str(folder)}
        super().__init__(
            program, folder, env | {f"AGENT_BROWSER_{k}": v for k, v in settings.items()}
        )
        self("tab", "new")

    def close(self):
        self("close")


class Playwright(Tool):
    opening, screenshot = "goto", ("screenshot", "--filename", "shot.png")

    def __init__(self, program, folder, env, port):
        super().__init__(program, folder, env | {"NO_UPDATE_NOTIFIER": "1"})
        self("attach", f"--cdp=http://127.0.0.1:{port}")
        self("tab-new")

    def ref(self, snapshot, element):
        return super().ref(snapshot, element).removeprefix("@")

    def close(self):
        self("detach")
