import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from lsearch_tui import __version__
from lsearch_tui.cli.program import commands
from tests.support.program import PROGRAM
from tests.support.shared import ROOT

pytestmark = pytest.mark.usefixtures("unforked")


@pytest.mark.parametrize("name", ["lsearch", "local-search", "local-browser", "localsearch"])
def test_every_name_is_the_program(lsearch, name):
    shown = subprocess.check_output([Path(PROGRAM).with_name(name), "-V"], env=lsearch.env)
    assert shown == f"lsearch {__version__}\n".encode()


@pytest.mark.parametrize("args", [[], [" "]])
def test_a_pipe_gets_the_welcome(lsearch, args):
    done = lsearch.run(*args)
    assert (done.returncode, "lsearch connect --existing" in done.stdout) == (0, True)


def test_help_lists_every_command_and_explains_each(lsearch):
    overview = lsearch.run("--help").stdout
    assert [name for name in commands() if f"\n  {name} " not in overview] == []
    assert "--show-values" in lsearch.run("cookies", "list", "-h").stdout
    assert lsearch.run("tabs", "--help").stdout == lsearch.run("help", "tabs").stdout


def test_misuse_is_plain_text_unless_json_was_asked_for(lsearch):
    plain = lsearch.run("snapshto")
    assert (plain.returncode, plain.stdout) == (2, "")
    assert plain.stderr.startswith("lsearch: Unknown command 'snapshto'. Did you mean")
    as_json = lsearch.run("snapshto", "--json")
    assert (as_json.returncode, json.loads(as_json.stderr)["error"]["code"]) == (2, "usage_error")


def test_json_is_one_sorted_line_of_utf8(lsearch):
    script = "({z: 'é\\u009b', a: '\\ud83d'})"
    assert (
        lsearch.run("eval", script).stdout == '{"ok":true,"value":{"a":"\ufffd","z":"é\\u009b"}}\n'
    )
    assert lsearch.run("--pretty", "eval", "1").stdout == '{\n  "ok": true,\n  "value": 1\n}\n'
    failed = lsearch.run("tabs", "use", "nothing", "--pretty")
    assert (failed.returncode, failed.stdout, failed.stderr[:14]) == (1, "", '{\n  "error": {')


def test_a_closed_pipe_ends_it_quietly(lsearch):
    shell = f"{PROGRAM} eval '\"x\".repeat(900000)' | head -c 5"
    done = subprocess.run(["sh", "-c", shell], env=lsearch.env, capture_output=True)
    assert (done.stdout, done.stderr) == (b'{"ok"', b"")


def imported(lsearch, *args):
    command = [sys.executable, "-X", "importtime", *args]
    report = subprocess.run(command, env=lsearch.env, capture_output=True, text=True).stderr
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_warm_command_imports_next_to_nothing(lsearch):
    extra = imported(lsearch, PROGRAM, "eval", "1") - imported(lsearch, "-c", "pass")
    assert {name for name in extra if not name.startswith("lsearch_tui")} == {"_socket"}


def test_a_cold_command_imports_no_heavy_library(fresh):
    heavy = {"textual", "trafilatura", "mcp", "keyring", "lxml", "PIL", "pypdf"}
    assert imported(fresh, PROGRAM, "policy", "show") & heavy == set()


def test_the_wheel_carries_every_theme_style_and_script(tmp_path):
    uv = Path(sys.executable).with_name("uv")
    build = [uv, "build", "-q", "--system-certs", "--wheel", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True)
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    files = (p for p in (ROOT / "lsearch_tui").rglob("*") if p.is_file() and p.suffix != ".pyc")
    assert {str(path.relative_to(ROOT)) for path in files} <= packed
    assert {f"lsearch_tui/tui/themes/{path.name}" for path in (ROOT / "themes").iterdir()} <= packed
