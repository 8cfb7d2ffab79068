"""The keyboard and form controls: fill, type, press, select, check and uncheck."""

from functools import partial
from typing import Annotated, NotRequired, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.browser.page import unsupported
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import El, Param
from lsearch_tui.core.acting import Act, Acted, acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook
from lsearch_tui.page import choices, keyboard, keys, lists
from lsearch_tui.page.consequences import Consequences
from lsearch_tui.page.targets import HeldElement
from lsearch_tui.supervision.secrets import fetch_secret


class TextResult(keyboard.FieldValue, Consequences):
    pass


class SelectResult(Consequences):
    value: str
    values: list[str]
    labels: list[str]
    shown: NotRequired[str]  # what a list that the page draws shows once it is closed


class ToggleResult(Consequences):
    checked: bool | None
    changed: bool | None


def enter_text(act: Act, gesture: keyboard.EnterText) -> Acted[TextResult]:
    held = act.perform(gesture)
    if gesture.origin:
        held["value"] = REDACTED
    return act.done(cast(TextResult, held))


def record_value(call: Call, values: list[str], is_secret: bool) -> None:
    if not is_secret:
        call.record.disclose("value")
    for value in values if is_secret else ():
        call.hub.vault.keep_off_record(value)


def _plain(call: Call, text: str, place: keyboard.Place) -> keyboard.EnterText:
    return keyboard.EnterText(text, place, on_field=partial(record_value, call, [text]))


@action(
    "fill",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e2 'Ada Lovelace'",
    says=lambda params: (
        "fill {element} with " + ("the secret {secret}" if params["secret"] else "{value}")
    ),
    may_stand=lambda params: not params["secret"],
    gesture="edit",
)
def fill(
    call: Call,
    element: El,
    value: Annotated[
        str | None, Param("The text; '' empties the field", private=True, typed=True)
    ] = None,
    *,
    secret: Annotated[str | None, Param("Enter this stored secret instead", "NAME")] = None,
    look: AndLook = False,
) -> Acted[TextResult]:
    """Replace the text of a field or an editor, or set a slider, and read it back.

    Text that the page drops or cuts is an error. A password is never given back.
    """
    if (value is None) == (secret is None):
        raise LsearchError("usage_error", "Give either a value or a `secret`.")
    with acting(call) as act:
        if secret is None:
            return enter_text(act, _plain(call, value or "", "all"))
        if not act.page.isolates_scripts:  # The page could lie about its origin.
            raise unsupported("keep a stored secret from other origins", "Chrome and Firefox")
        stored = fetch_secret(call.keyring, secret)
        gesture = keyboard.EnterText(
            stored.typed,
            origin=stored.origin,
            before_typing=lambda: call.hub.vault.mark_entered(act.page, stored, call.deadline),
        )
        return enter_text(act, gesture)


@action(
    "type",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e2 Lisb",
    says="type {value} into {element}",
    may_stand=lambda params: set(params["value"]).isdisjoint("\r\n\t"),
    gesture="edit",
)
def type_text(
    call: Call,
    element: El,
    value: Annotated[str, Param("The text to add", private=True, typed=True)],
    *,
    look: AndLook = False,
) -> Acted[TextResult]:
    """Add text to a field key by key, for pages that listen to each key."""
    with acting(call) as act:
        return enter_text(act, _plain(call, value, "end"))


def _unless_a_character(key: str) -> str:
    return REDACTED if len(key.rpartition("+")[2]) < 2 else key


@action(
    "press",
    effect=Effect.CHANGES,
    is_input=True,
    example="Enter",
    says="press {key}",
    may_stand=True,
    gesture="key",
    pastes=lambda params: keys.pastes(keys.parse_chord(params["key"])),
)
def press(
    call: Call,
    key: Annotated[
        str,
        Param(
            "A key or a chord: Enter, ArrowDown, ControlOrMeta+a",
            private=True,
            typed=True,
            on_card=_unless_a_character,
        ),
    ],
    *,
    element: Annotated[str | None, Param("Focus this element first", "EL", element=True)] = None,
    look: AndLook = False,
) -> Acted[Consequences]:
    """Press a key, in the focused element or the one given."""
    chord = keys.parse_chord(key)
    if len(chord.key.key) > 1:
        call.record.disclose("key")
    with acting(call) as act:
        gesture = keyboard.PressKey(chord, is_aimed=element is not None)
        if not act.perform(gesture):
            call.record.disclose("key")
        return act.done(Consequences())


@action(
    "select",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e4 'New Zealand'",
    says="select {value} in {element}",
    may_stand=True,
    gesture="edit",
)
def select(
    call: Call,
    element: El,
    value: Annotated[
        list[str],
        Param(
            "An option's value or label; several for a multiple select", private=True, typed=True
        ),
    ],
    *,
    look: AndLook = False,
) -> Acted[SelectResult]:
    """Choose the options of a <select>, a combobox or a listbox."""
    with acting(call) as act:
        on_field = partial(record_value, call, value)
        chosen, shown = act.perform(choices.SelectOptions(value, on_field)), None
        if isinstance(chosen, HeldElement):
            drawn = lists.DrawnList(act, call.session.refs, chosen, call.deadline)
            on_field(drawn.state()["isSecret"])
            chosen, shown = drawn.choose(value)
        values, labels = [it["value"] for it in chosen], [it["label"] for it in chosen]
        result = SelectResult(value=values[0], values=values, labels=labels)
        if shown is not None and shown != ", ".join(labels):
            result["shown"] = shown
        return act.done(result)


def _set_checked(call: Call, wanted: bool) -> Acted[ToggleResult]:
    with acting(call) as act:
        changed = act.perform(choices.SetChecked(wanted))
        checked = None if changed is None else wanted
        return act.done(ToggleResult(checked=checked, changed=changed))


@action(
    "check",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e5",
    says="check {element}",
    may_stand=True,
    gesture="edit",
)
def check(call: Call, element: El, *, look: AndLook = False) -> Acted[ToggleResult]:
    """Turn on a checkbox, radio button or switch, unless it is on already."""
    return _set_checked(call, True)


@action(
    "uncheck",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e5",
    says="uncheck {element}",
    may_stand=True,
    gesture="edit",
)
def uncheck(call: Call, element: El, *, look: AndLook = False) -> Acted[ToggleResult]:
    """Turn off a checkbox or switch, unless it is off already."""
    return _set_checked(call, False)
