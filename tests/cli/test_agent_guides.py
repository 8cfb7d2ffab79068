"""What we tell agents and programmers to run is run here."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from lsearch_tui.base.errors import HINTS
from lsearch_tui.storage.config import interpret_project
from tests.support import engines
from tests.support.mcp import wire

GUIDE = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()
FORM = """<!doctype html><title>Example Domain</title><h1>Example</h1><p>An example form.</p>
<label>Name <input id=name></label> <select aria-label=Country><option>Peru<option>Portugal</select>
<label><input type=checkbox> Agree</label> <button onclick="this.after('Saved')">Save</button>"""


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def example_com(site):
    site.serve("example.com/", FORM)
    engines.serve(site, "google", engines.items("abcde", "example domain"))


def test_the_skill_is_short_covers_every_code_and_its_commands_run(lsearch, example_com):
    skill = lsearch.run("skill").stdout
    assert len(skill) / 4 < 2000
    named = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (`.*?) \|", skill, re.MULTILINE)))
    assert sorted(named) == sorted(HINTS), "add the code to the table in cli/programs/SKILL.md"
    for line in "".join(blocks(skill, "sh")).splitlines():
        done = lsearch.run(*shlex.split(line)[1:], "--timeout", 60_000)
        assert done.returncode == 0, f"{line}: {done.stderr}"
    assert (lsearch.cwd / "page.png").exists()


def test_installing_the_skill_never_replaces_another(fresh):
    path = Path(fresh("skill", "--install", "skills/lsearch")["path"])
    assert path == fresh.cwd / "skills/lsearch/SKILL.md"
    assert path.read_text().startswith("---\nname: lsearch\n")
    path.write_text("---\nname: baking\n---")
    assert fresh.fails("skill", "--install", path.parent)["code"] == "invalid_argument"
    assert "baking" in path.read_text()


def test_init_writes_a_valid_file_once_and_set_ups_that_parse(fresh):
    first = fresh("init")
    path = fresh.cwd / ".lsearch.toml"
    assert interpret_project(tomllib.loads(path.read_text())) == {}
    switched_on = re.sub(r"^# (?=\w+ = )", "", path.read_text(), flags=re.MULTILINE)
    assert interpret_project(tomllib.loads(switched_on))["policy.mode"] == "ask-to-send"
    path.write_text("timeout = 5")
    assert "left as it is" in fresh.run("init").stdout
    assert path.read_text() == "timeout = 5"

    text = {one["client"]: one["text"] for one in first["clients"]}
    server = json.loads(text["Claude Desktop"])["mcpServers"]["lsearch"]
    assert server["env"] == {"LOCAL_SEARCH_CONFIG_DIR": str(fresh.config)}
    assert json.loads(text["Cursor"])["mcpServers"]["lsearch"] == server
    assert json.loads(text["VS Code"])["servers"]["lsearch"] == {**server, "type": "stdio"}
    assert tomllib.loads(text["Codex"])["mcp_servers"]["lsearch"] == server
    assert shlex.split(text["Claude Code"])[-3:] == ["--", server["command"], "mcp"]
    assert subprocess.check_output([server["command"], "-V"], env=fresh.env).startswith(b"lsearch")


@pytest.mark.parametrize(
    ("number", "printed"), [(0, "An example form"), (1, "element_not_found"), (2, "Example Domain")]
)
def test_the_python_examples_run(lsearch, example_com, number, printed):
    examples = blocks(GUIDE, "python")
    assert len(examples) == 3
    command = [sys.executable, "-c", examples[number]]
    assert printed in subprocess.check_output(command, env=lsearch.env, text=True)


def test_the_interact_example_runs(lsearch, example_com):
    lsearch.configure('[policy]\nmode = "allow"')
    with wire(lsearch) as server:
        result = server.use("interact", **json.loads(*blocks(GUIDE, "json")))
    assert result["structuredContent"]["done"] == 4
