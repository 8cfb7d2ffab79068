import contextlib
import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.steps import MAX_STEPS, parse_steps

STEPS = [["open", "example.com"], ["fill", "#name", "Zoë Ng"]]
LINES = "# sign up\nlsearch open example.com\n\n  fill #name 'Zoë Ng'\n"
words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\n"))


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        f"```sh\n{LINES}```".encode(),
        f"\n```json\r\n{json.dumps(STEPS)}\r\n```\r\n".encode(),
        json.dumps(STEPS).encode("utf-8-sig"),
        json.dumps(list(map(shlex.join, STEPS)), indent=2).encode(),
    ],
)
def test_a_batch_reads_the_same_however_it_was_saved(saved):
    assert parse_steps(saved) == STEPS


@pytest.mark.parametrize(
    ("saved", "code", "naming"),
    [
        (b"open a\nfill b 'c", "invalid_argument", "Line 2"),
        (b'["open a", {"do": 1}]', "invalid_argument", "Step 2"),
        (rb"fill a C:\notes", "invalid_argument", "backslash"),
        (rb"fill a C:\ --submit", "invalid_argument", "backslash"),
        (rb'fill a "\\host\share"', "invalid_argument", "backslash"),
        (rb"fill a $'\q'", "invalid_argument", "backslash"),
        (b'["open a",', "json_error", "JSON"),
        (b"fill a \xe9", "invalid_argument", "UTF-8"),
        (b"reload\n" * (MAX_STEPS + 1), "too_large", "steps"),
    ],
    ids=["quote", "object", "path", "drive", "share", "code", "cut", "latin-1", "long"],
)
def test_a_bad_batch_says_where(saved, code, naming):
    with pytest.raises(LsearchError, match=naming) as refusal:
        parse_steps(saved)
    assert refusal.value.code == code


@given(st.lists(st.lists(words, max_size=3).map(lambda rest: ["fill", *rest]), max_size=4))
def test_any_words_survive_both_forms(steps):
    assert parse_steps("\n".join(map(shlex.join, steps)).encode()) == steps
    assert parse_steps(json.dumps(steps).encode()) == steps


def test_quoting_is_a_shells():
    line = r"""fill 'C:\a' "C:\b" "\"\\" a\ b it\'s $5 $'\t\'\x1b\u202e\xc3\251'z"""
    words = ["fill", r"C:\a", r"C:\b", '"\\', "a b", "it's", "$5", "\t'\x1b\u202eéz"]
    assert parse_steps(line.encode()) == [words]
    assert parse_steps(rb"""fill a"$(printf '\011\302\233')"b""") == [["fill", "a\t\x9bb"]]


@given(st.text("'\"\\ a:"))
def test_a_line_that_is_taken_means_what_it_does_to_shlex(line):
    with contextlib.suppress(LsearchError):
        assert parse_steps(f"fill {line}".encode()) == [shlex.split(f"fill {line}")]


@given(st.binary() | st.text("[]\"',\\ $xua1\n").map(str.encode))
def test_any_bytes_give_steps_or_a_refusal(data):
    try:
        assert all(parse_steps(data))
    except LsearchError as refusal:
        assert refusal.code in ("invalid_argument", "json_error")


def test_a_comment_in_json_is_named():
    with pytest.raises(LsearchError, match="line 2") as refusal:
        parse_steps(b'[\n// first\n"open a"]')
    assert "comment" in refusal.value.hint
