"""The palette: the workbench's own commands, the themes, and every action in the catalogue."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, cast

from textual.binding import Binding

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import document
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.details import Output
from lsearch_tui.tui.dialogs.picker import Confirm, Menu, MenuItem, Picker
from lsearch_tui.tui.layout import PaneLayout
from lsearch_tui.tui.text import hint
from lsearch_tui.tui.threads import in_thread

if TYPE_CHECKING:
    from lsearch_tui.catalogue.declarations import Action

PALETTE = "palette"


def catalogue() -> Mapping[str, Action]:
    from lsearch_tui.catalogue.declarations import actions

    return actions()


def entries(app: BaseApp) -> list[MenuItem[Action | str]]:
    """A string is one of the workbench's own actions."""
    own: list[MenuItem[Action | str]] = [
        MenuItem(binding.action, binding.tooltip, key=app.get_key_display(binding))
        for binding in Binding.make_bindings(app.BINDINGS)
        if binding.tooltip and binding.action != "palette"
    ]
    actions = sorted(catalogue().values(), key=lambda action: action.name)
    own.extend(MenuItem(action, action.name, action.help) for action in actions)
    return own


async def open_palette(app: BaseApp, panes: PaneLayout) -> None:
    if not app.is_screen_installed(
        PALETTE
    ):  # It is kept, as making it takes longer than a key may.
        app.install_screen(Picker("Actions", entries(app)), PALETTE)
    picker = cast("Picker[Action | str]", app.get_screen(PALETTE))
    picker.start_over()
    chosen = await picker.ask()
    if isinstance(chosen, str):
        await app.run_action(chosen)
    elif chosen:
        await _fill_in(app, panes, chosen)


async def _fill_in(app: BaseApp, panes: PaneLayout, action: Action) -> None:
    from lsearch_tui.tui.dialogs.command_form import CommandForm, Values

    session = app.state.acting_as

    async def run(params: Values, options: Values) -> object:
        nonlocal session
        session = str(options.get("session", session))
        warning = hint("Anyone who sees them may be able to sign in as you.")
        if params.get("show_values") and not await Confirm("Show the values?", warning).ask():
            raise LsearchError("cancelled", "Nothing was shown.", "Press Esc to leave.")
        if action.name == "read":
            params.setdefault("format", "markdown")
        return await app.call(action.name, params, options)

    if (result := await CommandForm(action, run).ask()) is None:
        return
    if pane := panes.pane_for(action.name):
        app.state.following = False
        pane.present(result, session)
        panes.turn_to(pane, refresh=False)
    else:
        text = json.dumps(result, indent=2, ensure_ascii=False)
        with app.keys.held():
            prepared = await in_thread(lambda: document.from_text(text))
            app.push_screen(Output(f"✓ {action.name}", text, prepared))


async def choose_theme(app: BaseApp) -> None:
    """Each theme is tried on as it is selected, and kept only by Enter."""
    before, names = app.theme, list(app.themes.by_name)

    def wear(name: str) -> None:
        app.theme = name

    options = [MenuItem(name, name) for name in names]
    menu = Menu("Theme", options, start=names.index(before), preview=wear)
    chosen = await menu.ask()
    wear(chosen or before)
    if chosen:
        await app.attempt("config set", {"key": "theme", "value": chosen})
