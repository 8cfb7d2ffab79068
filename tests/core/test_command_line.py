import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.command_line import parse, render
from lsearch_tui.cli.program import commands


def parsed(line):
    found = parse(shlex.split(line), commands())
    return found.command.name, found.params, found.options


@pytest.mark.parametrize(
    "line",
    [
        "--timeout 5 cookies list --url a.b",
        "cookies --timeout=5 list --url=a.b",
        "cookies list --url a.b --json --timeout 5",
    ],
)
def test_global_flags_stand_anywhere(line):
    assert parsed(line) == ("cookies list", {"url": "a.b"}, {"timeout": 5})


@pytest.mark.parametrize(
    ("line", "params"),
    [
        ("rust async", {"query": "rust async"}),
        (
            "rust async --engine bing --limit 3",
            {"query": "rust async", "engine": "bing", "limit": 3},
        ),
        ("--engine bing rust", {"query": "rust", "engine": "bing"}),
        ("-- snapshot --all", {"query": "snapshot --all"}),
        ("'tabs list'", {"query": "tabs list"}),
        ("react hooks", {"query": "react hooks"}),
        ("react", {"query": "react"}),
        ("clicks per minute", {"query": "clicks per minute"}),
    ],
)
def test_other_words_are_a_search(line, params):
    assert parsed(line) == ("search", params, {})


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("snapshto", "snapshot"),
        ("clik @e3", "click"),
        ("raed https://example.com", "read"),
        ("opne example.com", "open"),
        ("tab list", "tabs"),
        ("cookies lsit", "cookies list"),
        ("conect --existing", "connect"),
        ("Snapshot", "snapshot"),
        ("serach 'rust async'", "search"),
    ],
)
def test_a_slip_gets_a_suggestion(line, meant):
    with pytest.raises(LsearchError, match=f"Did you mean `lsearch {meant}`"):
        parsed(line)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("tabs use", "ID is required"),
        ("journal --limt 3", "Did you mean --limit"),
        ("journal --limit", "needs a value"),
        ("journal --limit many", "whole number"),
        ("journal --limit -1", "number from 0"),
        ("journal --follow=yes", "takes no value"),
        ("policy mode never", "one of allow, ask-to-send, ask, read-only"),
        ("secrets set a --origin b --value c", "Unknown flag --value"),
    ],
)
def test_misuse_is_explained(line, complaint):
    with pytest.raises(LsearchError, match=complaint) as refusal:
        parsed(line)
    assert refusal.value.code == "usage_error"


def test_an_extra_word_is_not_echoed():
    with pytest.raises(LsearchError, match="Too many") as refusal:
        parsed("fill @e1 correct horse")
    assert "horse" not in refusal.value.message


@pytest.mark.parametrize("command", commands().values(), ids=commands())
def test_every_example_is_a_use_of_its_command(command):
    assert parsed(command.example)[0] == command.name
    assert command.help.endswith(".")


text = st.text(st.characters(exclude_categories=["Cs"])) | st.sampled_from(["--", "-x", "--json"])


@given(text, text, text | st.text("\\'\"$`!\n\t="))
def test_a_rendered_command_parses_back_through_a_shell(name, value, url):
    given = {"name": name, "value": value, "url": url}
    params = {key: word.replace("\0", "") for key, word in given.items()}
    line = render(commands()["cookies set"], params, {"session": "s"})
    script = f"lsearch() {{ printf '%s\\0' \"$@\"; }}; {line}"
    words = subprocess.check_output(["sh", "-c", script]).decode().split("\0")[:-1]
    assert parsed(shlex.join(words)) == ("cookies set", params, {"session": "s"})


vocabulary = sorted({w for c in commands().values() for w in shlex.split(c.example)} | {"--", "-h"})


@given(st.lists(st.sampled_from(vocabulary) | text, max_size=6))
def test_any_words_parse_or_are_a_usage_error(argv):
    try:
        found = parse(argv, commands())
    except LsearchError as refusal:
        assert refusal.code == "usage_error"
    else:
        assert found.command is None or found.command.name in commands()
