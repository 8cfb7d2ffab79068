"""The keys, read from the bindings themselves."""

from collections.abc import Iterable

from textual.app import App
from textual.binding import Binding, BindingType

from lsearch_tui.tui.dialogs.details import Details
from lsearch_tui.tui.panes.pane import Pane
from lsearch_tui.tui.text import KEY, MUTED, Line, Span, fit, hint


def _section(app: App[None], title: str, bindings: Iterable[BindingType]) -> list[Line]:
    lines = [[Span(title, "bold $primary")]]
    listed = set()
    for binding in Binding.make_bindings(bindings):
        if binding.key not in listed and (
            words := binding.tooltip or binding.description.capitalize()
        ):
            listed.add(binding.key)
            lines.append([*fit([Span(f"  {app.get_key_display(binding)}", KEY)], 10), Span(words)])
    return [*lines, []]


def keys(app: App[None], panes: Iterable[Pane], focused: Pane) -> Details:
    """The focused pane's keys come first."""
    numbered = sorted((it.NUMBER, it.NAME) for it in panes if it.NUMBER is not None)
    jumps = [span for number, name in numbered for span in hint(f"`{number}` {name}  ", "")]
    everywhere = (b for b in Binding.make_bindings(app.BINDINGS) if not b.key.isdigit())
    lines = [
        *_section(app, focused.NAME, focused.BINDINGS),
        *_section(app, "Everywhere", everywhere),
        [Span("Panes", "bold $primary")],
        jumps,
        [],
        [
            Span(
                "The arrows, j, k, g, G and the mouse move about. Tab goes to the next pane.", MUTED
            )
        ],
    ]
    return Details("Keys", lines)
