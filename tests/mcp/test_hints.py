"""A client with no shell is never told to type a command or a flag."""

import re

import pytest

from lsearch_tui.base.errors import HINTS, LsearchError
from lsearch_tui.base.sending import after_sending
from lsearch_tui.mcp.replies import failure
from lsearch_tui.mcp.tools.interact import _understand
from scripts.generated import ROOT

COMMAND_LINE = re.compile(r"`lsearch |\s--[a-z{]")


def test_no_usual_hint_names_a_command_line():
    errors = [LsearchError(code, "It failed.") for code in HINTS]
    hints = [failure(error).error.hint for error in (*errors, *map(after_sending, errors))]
    assert list(filter(COMMAND_LINE.search, hints)) == []


def test_the_low_layers_name_no_command_line():
    rooms = [ROOT / "lsearch_tui" / room for room in ("page", "search", "reading", "network")]
    files = [file for room in rooms for file in room.rglob("*") if file.suffix in (".py", ".js")]
    strings = re.compile(r'(?<!")"[^"\n]+"(?!")')  # Docstrings are not shown to anyone.
    said = [text for file in files for text in strings.findall(file.read_text("utf-8"))]
    assert said
    assert list(filter(COMMAND_LINE.search, said)) == []


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"action": "press"}, "`value` is required."),
        ({"action": "wait", "element": 3}, "`element` takes text, not 3."),
        ({"action": "click", "element": "a", "double": 1}, "`double` takes true or false, not 1."),
    ],
)
def test_a_mistake_is_named_as_the_model_wrote_it(step, message):
    with pytest.raises(LsearchError) as raised:
        _understand(step)
    assert raised.value.message == message
