"""A form for any action in the catalogue, which shows the command that it amounts to."""

import shlex
from collections.abc import Awaitable, Callable, Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.catalogue import command_line
from lsearch_tui.catalogue.caller import OPTIONS
from lsearch_tui.catalogue.declarations import Action
from lsearch_tui.catalogue.params import Parameter
from lsearch_tui.tui.dialogs.form import NO, YES, Answers, Form, FormField
from lsearch_tui.tui.text import BAD, MUTED, Line, Span
from lsearch_tui.tui.widgets.text_lines import TextLines

Values = dict[str, object]  # an action's parameters, or the global options
_OPTION = "option:"


def _is_masked(action: Action, parameter: Parameter) -> bool:
    """A script or a key is kept out of the journal, but nobody can type one unseen."""
    return parameter.spec.private and not parameter.spec.on_card


def _field(action: Action, parameter: Parameter, prefix: str = "") -> FormField:
    choices, default = parameter.choices, parameter.default
    if parameter.kind is bool:
        choices, default = (NO, YES), NO
    elif choices and default is None and not parameter.required:
        choices = ("", *choices)
    usual = "" if default in (None, (), "") else str(default)
    return FormField(
        prefix + parameter.name,
        parameter.name.upper() if parameter.positional else parameter.flag,
        parameter.spec.help + (". Put spaces between several." if parameter.many else ""),
        value=usual if choices else "",
        placeholder="required" if parameter.required else usual,
        choices=choices,
        secret=_is_masked(action, parameter),
    )


def _value(parameter: Parameter, text: str) -> object:
    if parameter.kind is bool:
        return text == YES or None
    if not text or text == parameter.default:
        # Filling a field with nothing is how it is emptied.
        return "" if parameter.required and parameter.spec.private else None
    if parameter.many:
        try:
            return shlex.split(text)
        except ValueError as error:
            raise LsearchError("usage_error", f"{parameter.label}: {error}.") from None
    return int(text) if parameter.kind is int and text.isdecimal() and len(text) < 19 else text


def fields(action: Action) -> list[FormField]:
    own = [_field(action, parameter) for parameter in action.parameters]
    return own + [_field(action, option, _OPTION) for option in OPTIONS.parameters]


def understood(action: Action, answers: Answers) -> tuple[Values, Values]:
    """The parameters and the global options that were given."""
    params, options = (
        {p.name: v for p in listed if (v := _value(p, answers[prefix + p.name])) is not None}
        for listed, prefix in ((action.parameters, ""), (OPTIONS.parameters, _OPTION))
    )
    return params, options


class CommandForm(Form[object]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+y", "copy", "copy command", priority=True),
    ]

    def __init__(self, action: Action, run: Callable[[Values, Values], Awaitable[object]]) -> None:
        async def submit(answers: Answers) -> object:
            params, options = understood(action, answers)
            action.check(params)
            return await run(params, options)

        self.action = action
        self._command = TextLines(classes="command")
        super().__init__(action.name, fields(action), submit, [[Span(action.help)]])

    def parts(self) -> Iterator[Widget]:
        yield from super().parts()
        yield self._command

    def command(self, *, masked: bool) -> str:
        params, options = understood(self.action, self.answers)
        for parameter in self.action.parameters:
            if masked and _is_masked(self.action, parameter) and params.get(parameter.name):
                params[parameter.name] = [REDACTED] if parameter.many else REDACTED
        return command_line.render(self.action, params, options)

    def _preview(self) -> Line:
        try:
            return [Span("$ ", MUTED), Span(self.command(masked=True), "$accent")]
        except LsearchError as error:
            return [Span(error.message, BAD)]

    def on_mount(self) -> None:
        self._command.show([self._preview()])

    on_input_changed = on_choice_input_changed = on_mount

    def action_copy(self) -> None:
        try:
            self.app.copy_to_clipboard(self.command(masked=False))
        except LsearchError as error:
            self.notify(error.message, severity="error", markup=False)
        else:
            self.notify("Copied the command.")
