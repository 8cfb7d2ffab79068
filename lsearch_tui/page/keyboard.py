"""Filling, typing and pressing keys, only while the element really has the focus."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Followed, Modifier, Page
from lsearch_tui.page import frames, keys, pointer, readback
from lsearch_tui.page.guarding import Guards, afterwards, irrevocably, is_eventful, lifetime, settle
from lsearch_tui.page.retrying import patiently
from lsearch_tui.page.targets import Found, Target

MAX_FILLED = 1_000_000
MAX_TYPED = 10_000


@dataclass(frozen=True)
class Entry:
    text: str
    append: bool = False
    origin: str | None = None  # a secret's: the only origin whose frames may receive it
    # Called once the field is known, with whether it is a password.
    on_field: Callable[[bool], None] = lambda is_secret: None
    before_typing: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Entered:
    followed: Followed
    value: str | None = None  # None if what followed took the field out of reach
    reformatted: bool = False


def _focus(page: Page, found: Found, deadline: Deadline, *, is_field: bool) -> None:
    above = list(frames.outward(found.frame, deadline))
    for parent, child in above:
        parent.call("owners.checkUsable", child.id, found.label, deadline=deadline)
    if found.call("fields.focus", is_field and bool(above), deadline=deadline):
        pointer.click_on(page, found, deadline, pointer.Press(), lambda *_: None)
        found.call("fields.focus", False, deadline=deadline)
    for parent, child in above:
        if not parent.call("owners.awaitFocus", child.id, deadline=deadline):
            raise LsearchError(
                "element_not_focused", f"The frame of {found.label} did not take the focus."
            )


def _type(page: Page, found: Found, text: str, deadline: Deadline) -> None:
    url = page.url
    for index, character in enumerate(text):
        if index:
            try:
                goes_on = afterwards(lambda: found.call("fields.proceed", deadline=deadline))
            except LsearchError as error:
                error.message += f" {index} of {len(text)} characters were typed."
                raise
            if not goes_on:
                cause = "a dialog opened" if page.dialog else "the page changed"
                cause = "the page navigated" if page.url != url else cause
                raise LsearchError(
                    "dialog_open" if page.dialog else "action_had_no_effect",
                    f"Typing stopped after {index} of {len(text)} characters: {cause}.",
                )
        # A line break or a tab goes in as text: as a key it would submit, or move the focus.
        if chord := keys.for_character(character):
            page.press(chord.key, deadline, chord.modifiers)
        else:
            page.insert_text(character, deadline)


def _check_size(entry: Entry) -> None:
    limit = MAX_TYPED if entry.append else MAX_FILLED
    if len(entry.text) > limit:
        hint = "Use `fill` for long text." if entry.append else None
        raise LsearchError("too_large", f"The text may have {limit:,} characters at most.", hint)


def _read_back(entry: Entry, text: str, read: dict[str, Any], followed: Followed) -> Entered:
    value, differs = read["value"], read.get("differs")
    shown = REDACTED if read["isSecret"] and value else value[:MAX_FILLED]
    if not differs:
        return Entered(followed, shown)
    before = "" if entry.append else differs["before"]
    is_kept = value != differs["before"] or not entry.append
    is_kept = is_kept and readback.is_reformatted(before, differs["wanted"], value)
    is_consumed = differs.get("hasChanged") and readback.is_consumed(text, value)
    if (is_kept or is_consumed) and not differs["isExact"]:
        return Entered(followed, shown, reformatted=True)
    hint = "Check what the field accepts."
    if not entry.append:
        hint += " If it wants real keys, empty it and use `type`."
    problem = f'{differs["called"]} did not keep the text: it holds "{one_line(shown, 200)}".'
    raise LsearchError("action_had_no_effect", problem, hint, {"value": shown})


def enter(target: Target, entry: Entry, deadline: Deadline) -> Entered:
    _check_size(entry)
    page, text = target.page, entry.text.replace("\r\n", "\n")

    def attempt() -> Entered:
        found = target.find(deadline)
        wish = {"append": entry.append, "origin": entry.origin}
        kind = found.call("fields.inspect", text, wish, deadline=deadline)
        entry.on_field(kind["isSecret"])
        _focus(page, found, deadline, is_field=not kind["isPicker"])
        entry.before_typing()
        options = {**wish, "isSecret": kind["isSecret"], "lifetime": lifetime(deadline)}
        with Guards(found, deadline) as guards, page.watch() as watch:
            guards.post_above("keys")
            has_text = found.call("fields.begin", text, options, deadline=deadline)
            with irrevocably():
                if kind["isPicker"]:
                    afterwards(lambda: found.call("fields.pick", deadline=deadline))
                elif entry.append or kind["isSplit"]:
                    _type(page, found, text, deadline)
                elif text:
                    page.insert_text(text, deadline)
                elif has_text:
                    page.press(keys.DELETE, deadline)
                followed = settle(watch, deadline)
                guards.verdict(followed)
                if followed.navigation_error:
                    return Entered(followed)
                read = afterwards(lambda: found.call("fields.finish", deadline=deadline))
        return _read_back(entry, text, read, followed) if read else Entered(followed)

    return patiently(page, deadline, attempt)


def press(target: Target, chord: keys.Chord, deadline: Deadline) -> tuple[Followed, bool]:
    """Press a key on an element, or on whatever has the focus. Also: is that a password?"""
    page = target.page

    def attempt() -> tuple[Followed, bool]:
        found = target.find(deadline)
        with Guards(found, deadline) as guards, page.watch() as watch:
            if target.text is not None:
                _focus(page, found, deadline, is_field=False)
                guards.post_above("keys")
            options = {"isAimed": target.text is not None, "lifetime": lifetime(deadline)}
            is_secret = found.call("fields.beforeKey", options, deadline=deadline)
            with irrevocably():
                page.press(chord.key, deadline, chord.modifiers)
                followed = settle(watch, deadline)
                is_modifier = chord.key.key in get_args(Modifier)
                if not (guards.verdict(followed) or is_eventful(followed) or is_modifier):
                    raise LsearchError(
                        "action_had_no_effect", f"The key never reached {found.label}."
                    )
        return followed, is_secret

    return patiently(page, deadline, attempt)
