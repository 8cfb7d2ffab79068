"""`init`: a project file, and the lines that introduce lsearch to MCP clients."""

import json
import os
import shlex
import sys
from pathlib import Path

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.base.places import config_folder
from lsearch_tui.base.text import printable
from lsearch_tui.cli.invocation import Invocation
from lsearch_tui.cli.program import program
from lsearch_tui.cli.programs import print_result
from lsearch_tui.storage.config import PROJECT_FILE, SETTINGS

_HEAD = """\
# lsearch's settings for this folder and those below it. Remove a `# ` to use a line.
# Defaults here win over your own config. Policy and limits here can only tighten it.
"""
_EXAMPLES = {
    "timeout": 30_000,
    "approval_timeout": 90_000,
    "search.engine": "bing,duckduckgo",
    "search.limit": 5,
    "read.max_tokens": 4000,
    "policy.mode": "ask-to-send",
    "policy.tabs": "own",
    "policy.block": ["bank.example"],
    "policy.allow": ["example.com", "localhost"],
    "limits.actions_per_day": 500,
    "limits.tokens_per_day": 1_000_000,
}


def project_file() -> str:
    lines, table = [_HEAD], ""
    for key, example in _EXAMPLES.items():
        section, _, name = key.rpartition(".")
        if section != table:
            table = section
            lines.append(f"[{table}]")
        setting = SETTINGS[key]
        choices = f": {', '.join(setting.choices)}" if setting.choices else ""
        lines += [f"## {setting.help}{choices}", f"# {name} = {json.dumps(example)}\n"]
    return "\n".join(lines)


def _server_command() -> list[str]:
    """A whole path, since a desktop program does not get the shell's PATH."""
    script = Path(sys.executable).with_name("lsearch.exe" if os.name == "nt" else "lsearch")
    return [str(script), "mcp"] if script.exists() else [sys.executable, "-m", "lsearch_tui", "mcp"]


def _set_ups(env: dict[str, str]) -> list[dict[str, str]]:
    import tomli_w

    command, *args = words = _server_command()
    server = {"command": command, "args": args, **({"env": env} if env else {})}
    flags = [word for name, value in env.items() for word in ("--env", f"{name}={value}")]
    claude_code = shlex.join(["claude", "mcp", "add", "lsearch", *flags, "--", *words])
    usual = json.dumps({"mcpServers": {"lsearch": server}})
    codex = tomli_w.dumps({"mcp_servers": {"lsearch": server}}).strip()
    vs_code = json.dumps({"servers": {"lsearch": {"type": "stdio", **server}}})
    return [
        {"client": client, "where": where, "text": text}
        for client, where, text in (
            ("Claude Code", "run this", claude_code),
            ("Claude Desktop", "claude_desktop_config.json", usual),
            ("Cursor", ".cursor/mcp.json", usual),
            ("Codex", "~/.codex/config.toml", codex),
            ("VS Code", ".vscode/mcp.json", vs_code),
        )
    ]


@program("init", group="Set up", example="init")
def init(invocation: Invocation) -> int:
    """Write a commented .lsearch.toml here, and print the set-up for MCP clients.

    A file that is already there is left as it is.
    """
    path = os.path.join(invocation.cwd, PROJECT_FILE)
    if created := not os.path.lexists(path):
        try:
            write_whole(path, project_file().encode())
        except OSError as error:
            raise LsearchError("io_error", f"Cannot write {path}: {error.strerror}.") from None
    # Clients pass on few variables, and a server with another config would escape the workbench.
    folder = invocation.env.get("LOCAL_SEARCH_CONFIG_DIR") or invocation.env.get("XDG_CONFIG_HOME")
    set_ups = _set_ups({"LOCAL_SEARCH_CONFIG_DIR": config_folder(invocation.env)} if folder else {})
    if invocation.terminal.json:
        print_result(invocation, path=path, created=created, clients=set_ups)
        return 0
    parts = [f"Wrote {path}." if created else f"{path} is already there, and was left as it is."]
    parts += ["{client} ({where}):\n{text}".format(**one) for one in set_ups]
    parts.append(
        "Until you choose a browser, the server uses a throwaway one. "
        "`lsearch login URL` gives it a profile with logins."
    )
    invocation.out(printable("\n\n".join(parts)) + "\n")
    return 0
