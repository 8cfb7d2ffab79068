"""Trusted mouse and keyboard input."""

from collections.abc import Iterable, Sequence
from itertools import chain

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.connection import Json, Reply
from lsearch_tui.browser.page import Key, Modifier, MouseClick, Point, in_steps

Event = tuple[str, Json]

_MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
_MODIFIER_CODES = {"Alt": 18, "Control": 17, "Meta": 91, "Shift": 16}
_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
# On macOS the menu bar, not the page, turns these chords into editing commands.
_MAC_COMMANDS = {"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo"}


def _bits(modifiers: Sequence[Modifier]) -> int:
    return sum(_MODIFIER_BITS[name] for name in set(modifiers))


def _mouse(kind: str, point: Point, **params: object) -> Event:
    return "Input.dispatchMouseEvent", {"type": kind, "x": point[0], "y": point[1], **params}


def _key(kind: str, key: Key, modifiers: Sequence[Modifier], **params: object) -> Event:
    return "Input.dispatchKeyEvent", {
        "type": kind,
        "key": key.key,
        "code": key.code,
        "windowsVirtualKeyCode": key.key_code,
        "modifiers": _bits(modifiers),
        **params,
    }


def _holding(modifiers: Sequence[Modifier], events: list[Event]) -> list[Event]:
    for count in range(len(modifiers), 0, -1):
        name = modifiers[count - 1]
        key = Key(name, f"{name}Left", _MODIFIER_CODES[name])
        down = _key("rawKeyDown", key, modifiers[:count], location=1)
        events = [down, *events, _key("keyUp", key, modifiers[: count - 1], location=1)]
    return events


class PageInput(PageParts):
    is_mac: bool

    def _dispatch(self, events: Sequence[Event], deadline: Deadline) -> None:
        """Send the events together, so that no key or button is ever left down."""
        if (readying := self.tab.readying) and not readying.done():
            self.tab.result(readying, deadline)
        self.tab.check_usable()
        deadline.check("before the input was sent")
        replies = [self.tab.send(method, **params) for method, params in events]
        self._await(replies, deadline)

    def _await(self, replies: Sequence[Reply], deadline: Deadline) -> None:
        try:
            for reply in reversed(replies):
                self.tab.result(reply, deadline, "waiting for the page to handle the input")
        except LsearchError as error:
            # Input may well open a dialog, or close its own tab.
            if error.code not in ("dialog_open", "target_not_found"):
                raise

    def move_mouse(self, point: Point, deadline: Deadline) -> None:
        self._dispatch([_mouse("mouseMoved", point)], deadline)

    def click(self, click: MouseClick, deadline: Deadline) -> None:
        point, button, modifiers, events = click.point, click.button, click.modifiers, []
        for number in range(1, click.count + 1):
            common = {"button": button, "clickCount": number, "modifiers": _bits(modifiers)}
            events += [
                _mouse("mousePressed", point, buttons=_BUTTON_BITS[button], force=0.5, **common),
                _mouse("mouseReleased", point, buttons=0, **common),
            ]
        self._dispatch(_holding(modifiers, events), deadline)

    def drag_and_steer(
        self, path: Sequence[Point], onward: Iterable[Point], deadline: Deadline
    ) -> None:
        """Chrome turns these into drag events itself, once the page begins an HTML5 drag."""
        held = {"button": "left", "buttons": 1, "force": 0.5}
        point = path[0]
        self.move_mouse(point, deadline)
        try:
            self._dispatch([_mouse("mousePressed", point, clickCount=1, **held)], deadline)
            # A target accepts a drop only after a dragover, which takes a move within it.
            twice = (it for stop in onward for it in (stop, stop))
            for point in chain(in_steps(path), path[-1:], twice):
                if not self.tab.dialog:
                    self._dispatch([_mouse("mouseMoved", point, **held)], deadline)
        except LsearchError:
            self.tab.send("Input.cancelDragging")
            raise
        finally:
            method, params = _mouse("mouseReleased", point, button="left", buttons=0, clickCount=1)
            released = self.tab.send(method, **params)
        self._await([released], deadline)

    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        text = key.text if set(modifiers) <= {"Shift"} else ""
        command = self.is_mac and list(modifiers) == ["Meta"] and _MAC_COMMANDS.get(key.key)
        down = _key(
            "keyDown" if text else "rawKeyDown",
            key,
            modifiers,
            text=text,
            unmodifiedText=text,
            commands=[command] if command else [],
        )
        self._dispatch(_holding(modifiers, [down, _key("keyUp", key, modifiers)]), deadline)

    def insert_text(self, text: str, deadline: Deadline) -> None:
        self._dispatch([("Input.insertText", {"text": text})], deadline)
