"""The palette: the workbench's own commands, the themes, and every action in the catalogue."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from textual.binding import Binding

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import document
from lsearch_tui.tui.bridge import Json, in_thread
from lsearch_tui.tui.dialogs.details import Output
from lsearch_tui.tui.dialogs.picker import Confirm, Menu, Option, Picker
from lsearch_tui.tui.text import hint

if TYPE_CHECKING:
    from lsearch_tui.core.catalogue import Action
    from lsearch_tui.tui.app import Workbench


def catalogue() -> Mapping[str, Action]:
    from lsearch_tui.core.catalogue import actions

    return actions()


def command_for(action: str, params: Json) -> str:
    from lsearch_tui.core.command_line import render

    return render(catalogue()[action], params)


def entries(bench: Workbench) -> list[Option[Action | str]]:
    """A string is one of the workbench's own actions."""
    own: list[Option[Action | str]] = [
        Option(binding.action, binding.tooltip, key=bench.get_key_display(binding))
        for binding in Binding.make_bindings(bench.BINDINGS)
        if binding.tooltip and binding.action != "palette"
    ]
    actions = sorted(catalogue().values(), key=lambda action: action.name)
    own.extend(Option(action, action.name, action.help) for action in actions)
    return own


async def open_palette(bench: Workbench) -> None:
    chosen = await bench.push_screen_wait(Picker("Actions", entries(bench)))
    if isinstance(chosen, str):
        await bench.run_action(chosen)
    elif chosen:
        await _fill_in(bench, chosen)


async def _fill_in(bench: Workbench, action: Action) -> None:
    from lsearch_tui.tui.dialogs.command_form import CommandForm

    session = bench.scene.seat

    async def run(params: Json, options: Json) -> Json:
        nonlocal session
        session = options.get("session", session)
        warning = hint("Anyone who sees them may be able to sign in as you.")
        if params.get("show_values") and not await bench.push_screen_wait(
            Confirm("Show the values?", warning)
        ):
            raise LsearchError("cancelled", "Nothing was shown.", "Press Esc to leave.")
        if action.name == "read":
            params.setdefault("format", "markdown")
        return await bench.call(action.name, params, **options)

    if (result := await bench.push_screen_wait(CommandForm(action, run))) is None:
        return
    if pane := bench.board.pane_for(action.name):
        bench.board.take_the_wheel()
        pane.present(result, session)
        bench.board.turn_to(pane, refresh=False)
    else:
        text = json.dumps(result, indent=2, ensure_ascii=False)
        prepared = await in_thread(lambda: document.from_text(text))
        await bench.push_screen(Output(f"✓ {action.name}", text, prepared))


async def choose_theme(bench: Workbench) -> None:
    """Each theme is tried on as it is selected, and kept only by Enter."""
    before, names = bench.theme, list(bench.themes.by_name)

    def wear(name: str) -> None:
        bench.theme = name

    options = [Option(name, name) for name in names]
    menu = Menu("Theme", options, start=names.index(before), preview=wear)
    chosen = await bench.push_screen_wait(menu)
    wear(chosen or before)
    if chosen:
        await bench.attempt("config set", {"key": "theme", "value": chosen})
