"""The keyboard and form controls: fill, type, press, select, check and uncheck."""

from typing import Annotated, NotRequired, TypedDict, cast

from lsearch_tui.actions.parts.acting import Aftermath, El, aftermath, live_tab, target_of
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.browser.elements import choices, keyboard, keys
from lsearch_tui.browser.page import Page
from lsearch_tui.core.call import Call
from lsearch_tui.core.catalogue import Effect, action
from lsearch_tui.core.params import Param


class Text(Aftermath):
    value: str | None
    reformatted: NotRequired[bool]


class Entered(TypedDict):
    result: Text


class Pressed(TypedDict):
    result: Aftermath


class Selection(Aftermath):
    value: str
    values: list[str]
    labels: list[str]


class Selected(TypedDict):
    result: Selection


class Toggle(Aftermath):
    checked: bool | None
    changed: bool | None


class Toggled(TypedDict):
    result: Toggle


def _enter(call: Call, page: Page, entry: keyboard.Entry) -> Entered:
    entered = keyboard.enter(target_of(call, page), entry, call.deadline)
    value = REDACTED if entry.origin else entered.value
    told = aftermath(page, entered.followed)
    if entered.reformatted:
        return {"result": {"value": value, "reformatted": True, **told}}
    return {"result": cast(Text, {"value": value, **told})}


def _plain(call: Call, text: str, *, append: bool) -> keyboard.Entry:
    def on_field(is_secret: bool) -> None:
        if is_secret:
            call.hub.vault.keep_off_record(text)
        else:
            call.disclose("value")

    return keyboard.Entry(text, append, on_field=on_field)


@action(
    "fill",
    effect=Effect.CHANGES,
    group="Act",
    example="fill @e2 'Ada Lovelace'",
    says=lambda params: (
        "fill {element} with " + ("the secret {secret}" if params["secret"] else "{value}")
    ),
)
def fill(
    call: Call,
    element: El,
    value: Annotated[str | None, Param("The text; '' empties the field", private=True)] = None,
    *,
    secret: Annotated[str | None, Param("Enter this stored secret instead", "NAME")] = None,
) -> Entered:
    """Replace the text of a field or an editable region, and read it back.

    Text that the page drops or cuts is an error. A password is never given back.
    """
    if (value is None) == (secret is None):
        raise LsearchError("usage_error", "Give either VALUE or --secret NAME.")
    with live_tab(call) as page:
        if secret is None:
            return _enter(call, page, _plain(call, value or "", append=False))
        stored = call.secret(secret)
        entry = keyboard.Entry(
            stored.text(),
            origin=stored.origin,
            before_typing=lambda: call.secret_entered(page, stored),
        )
        return _enter(call, page, entry)


@action(
    "type",
    effect=Effect.CHANGES,
    group="Act",
    example="type @e2 Lisb",
    says="type {value} into {element}",
)
def type_text(
    call: Call, element: El, value: Annotated[str, Param("The text to add", private=True)]
) -> Entered:
    """Add text to a field key by key, for pages that listen to each key."""
    with live_tab(call) as page:
        return _enter(call, page, _plain(call, value, append=True))


@action("press", effect=Effect.CHANGES, group="Act", example="press Enter", says="press {key}")
def press(
    call: Call,
    key: Annotated[str, Param("A key or a chord: Enter, ArrowDown, Control+a", private=True)],
    *,
    element: Annotated[str | None, Param("Focus this element first", "EL", element=True)] = None,
) -> Pressed:
    """Press a key, in the focused element or the one given."""
    chord = keys.parse_chord(key)
    if len(chord.key.key) > 1:
        call.disclose("key")
    with live_tab(call) as page:
        followed, is_secret = keyboard.press(target_of(call, page), chord, call.deadline)
        if not is_secret:
            call.disclose("key")
        return {"result": aftermath(page, followed)}


@action(
    "select",
    effect=Effect.CHANGES,
    group="Act",
    example="select @e4 'New Zealand'",
    says="select {value} in {element}",
)
def select(
    call: Call,
    element: El,
    value: Annotated[list[str], Param("An option's value or label; several for a multiple select")],
) -> Selected:
    """Choose the options of a <select>."""
    with live_tab(call) as page:
        followed, chosen = choices.select(target_of(call, page), value, call.deadline)
        values, labels = ([option[part] for option in chosen] for part in ("value", "label"))
        told = aftermath(page, followed)
        return {"result": {"value": values[0], "values": values, "labels": labels, **told}}


def _set_checked(call: Call, wanted: bool) -> Toggled:
    with live_tab(call) as page:
        followed, changed = choices.set_checked(target_of(call, page), wanted, call.deadline)
        checked = None if changed is None else wanted
        return {"result": {"checked": checked, "changed": changed, **aftermath(page, followed)}}


@action("check", effect=Effect.CHANGES, group="Act", example="check @e5", says="check {element}")
def check(call: Call, element: El) -> Toggled:
    """Turn on a checkbox, radio button or switch, unless it is on already."""
    return _set_checked(call, True)


@action(
    "uncheck", effect=Effect.CHANGES, group="Act", example="uncheck @e5", says="uncheck {element}"
)
def uncheck(call: Call, element: El) -> Toggled:
    """Turn off a checkbox or switch, unless it is off already."""
    return _set_checked(call, False)
