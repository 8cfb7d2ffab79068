"""The palette and the catalogue hold the same actions."""

import shlex
from dataclasses import replace

import pytest

from lsearch_tui.catalogue import command_line
from lsearch_tui.catalogue.declarations import actions
from lsearch_tui.cli.program import commands
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.tui import palette
from lsearch_tui.tui.app import Workbench
from lsearch_tui.tui.dialogs import command_form
from tests.tui.person import workbench


async def test_every_action_is_in_the_palette_and_nothing_else_is(fresh):
    bench = Workbench(HelperClient("workbench", env=fresh.env))
    entries = palette.entries(bench)
    own = [entry.value for entry in entries if isinstance(entry.value, str)]
    listed = {entry.label: entry.value for entry in entries if entry.value not in own}
    assert listed == actions()
    assert all(hasattr(bench, f"action_{name.partition('(')[0]}") for name in own)


def _sample(parameter):
    """What a person would enter for it, and what that means."""
    if parameter.kind is bool:
        return "yes", True
    if parameter.kind is int:
        return str(number := max(parameter.spec.minimum, 7)), number
    text = next((c for c in parameter.choices if c != parameter.default), "it's a value")
    return (shlex.quote(text), [text]) if parameter.many else (text, text)


@pytest.mark.parametrize("name", sorted(actions()))
def test_a_filled_form_is_the_command_with_the_same_parameters(name):
    action = replace(actions()[name], validate=None)  # Samples suit no one action.
    asked = [question.name for question in command_form.fields(action)]
    assert asked[: len(action.parameters)] == [parameter.name for parameter in action.parameters]
    samples = {parameter.name: _sample(parameter) for parameter in action.parameters}
    answers = dict.fromkeys(asked, "") | {key: typed for key, (typed, _) in samples.items()}
    params, options = command_form.understood(action, answers)
    assert params == {key: meant for key, (_, meant) in samples.items()}

    words = shlex.split(command_line.render(action, params, options))[1:]
    parsed = command_line.parse(words, {**commands(), name: action})
    prompted = {parameter.name for parameter in action.parameters if parameter.spec.prompted}
    assert parsed.command is action
    assert parsed.params == {key: params[key] for key in params.keys() - prompted}


async def test_a_form_runs_its_action_and_keeps_what_was_typed_on_failure(
    lsearch, shop, tmp_path, monkeypatch
):
    (pbcopy := tmp_path / "pbcopy").write_text(f"#!/bin/sh\ncat >{tmp_path}/copied\n")
    pbcopy.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    async with workbench(lsearch, (80, 24)) as person:
        await person.press("ctrl+p")
        await person.answer("sessions new")
        await person.sees("$ lsearch sessions new")
        await person.answer("bad/")
        await person.sees("Not a session name")
        await person.press("backspace", "down", "space", "ctrl+y")
        assert person.bench.clipboard == "lsearch sessions new bad --isolated"
        assert (tmp_path / "copied").read_text() == person.bench.clipboard
        await person.press("enter")
        await person.sees("✓ sessions new", '"isolated": true')
        await person.press("escape", "ctrl+p")
        await person.answer("read")
        await person.sees("$ lsearch read")
        await person.answer(shop)
        await person.sees("Leaves from every hill")


async def test_keys_wait_for_a_form_but_reach_its_question_and_escape_stops_it(lsearch, site):
    async with workbench(lsearch) as person:
        await person.press("ctrl+p", *"cookies list", "enter", *site.url("/"))
        while person.bench.screen.answers["show_values"] != "yes":
            await person.press("down", "right")
        await person.press("enter", "n")
        await person.sees("Nothing was shown.")

        await person.press("escape", "2", "n", *site.hang("/never"))
        person.hit("enter", "p")
        await person.until(lambda: site.seen("/never"))
        await person.press("escape")
        await person.no_longer_sees("Working")
        assert person.bench.focused is person.panes.tabs
        assert not lsearch("status")["status"]["paused"]
