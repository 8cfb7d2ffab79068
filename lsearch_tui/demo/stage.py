"""All that the demo stands on. It is temporary, and apart from the person's own things."""

import json
import shlex
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from lsearch_tui.core.hub import Hub
from lsearch_tui.demo.site import BLOCKED_HOST, ENGINES, DemoSite, address_of
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.helper.throwaway import Throwaway
from lsearch_tui.storage.state import BUILT_IN_PROFILES, Choice

AGENT_SESSION = "demo-agent"


@dataclass(frozen=True)
class CommandOutput:
    command: str
    json: dict[str, Any]

    @property
    def code(self) -> str | None:
        return None if self.json["ok"] else str(self.json["error"]["code"])


class DemoSetup:
    """With `asks_consent` and a display, the browser has a window and its real consent dialog."""

    def __init__(self, *, asks_consent: bool = False) -> None:
        with ExitStack() as clear_up:
            self.site = DemoSite()
            clear_up.callback(self.site.close)
            self._browser = clear_up.enter_context(
                Throwaway(asks_consent=asks_consent, examples_port=self.site.server_port)
            )
            self.asks_consent = not self._browser.headless
            self.folder = self._browser.folder
            self.env = {
                **self._browser.env,
                # No everyday profile and no keyring of the person's can be found from here.
                **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"), self.folder),
                "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
                "LOCAL_SEARCH_NO_UPDATE_CHECK": "1",
            }
            self._commands: list[subprocess.Popen[bytes]] = []
            self._configure(Hub(Path(self.env["LOCAL_SEARCH_CONFIG_DIR"])))
            self._clear_up = clear_up.pop_all()
        self._closed = False

    def _configure(self, hub: Hub) -> None:
        layout = {"result": ".hit", "title": "h3", "snippet": "p", "empty": ".none"}
        with hub.config.editing_table() as config:
            config["search"] = {"engine": ",".join(ENGINES)}
            config["policy"] = {"mode": "ask-to-send", "tabs": "own", "block": [BLOCKED_HOST]}
            config["engines"] = {
                name: {"url": address_of(f"/search/{name}?q={{query}}"), **layout}
                for name in ENGINES
            }
        choice = Choice("endpoint", address=self._browser.url)
        if self.asks_consent:
            choice = Choice("existing", folder=self._browser.profile)
        with hub.state.editing() as state:
            state.active = BUILT_IN_PROFILES[choice.mode]
            state.profiles[state.active] = choice

    def workbench_client(self) -> HelperClient:
        return HelperClient("workbench", env=self.env, cwd=self.folder)

    def start_agent(self, *args: str) -> "subprocess.Popen[bytes]":
        """Run a real subcommand, as any agent with a shell would."""
        if self._closed:
            raise BrokenPipeError("the demo has ended")
        self._commands.append(
            process := subprocess.Popen(
                [sys.executable, "-P", "-m", "lsearch_tui", *args, "--json"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**self.env, "LOCAL_SEARCH_SESSION": AGENT_SESSION},
                cwd=self.folder,
            )
        )
        return process

    @staticmethod
    def reply_of(process: "subprocess.Popen[bytes]") -> CommandOutput:
        printed = process.communicate()[0]
        assert isinstance(process.args, list)
        return CommandOutput(shlex.join(["lsearch", *process.args[4:-1]]), json.loads(printed))

    def agent(self, *args: str) -> CommandOutput:
        return self.reply_of(self.start_agent(*args))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for process in self._commands:
            process.kill()
            process.wait()
        self._clear_up.close()
