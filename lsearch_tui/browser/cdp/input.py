"""Trusted mouse and keyboard input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import chain

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import TargetSession
from lsearch_tui.browser.cdp.world import run_everywhere, stop_everywhere
from lsearch_tui.browser.connection import Json, Refused, Reply
from lsearch_tui.browser.page import Key, Modifier, MouseClick, Point, Stroke, in_steps

Event = tuple[str, Json]

_KEY_SECONDS = 0.01  # between keys that are sent ahead, in which the page's timers can run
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


def _insertion(text: str) -> Event:
    return "Input.insertText", {"text": text}


def _holding(modifiers: Sequence[Modifier], events: list[Event]) -> list[Event]:
    for count in range(len(modifiers), 0, -1):
        name = modifiers[count - 1]
        key = Key(name, f"{name}Left", _MODIFIER_CODES[name])
        down = _key("rawKeyDown", key, modifiers[:count], location=1)
        events = [down, *events, _key("keyUp", key, modifiers[: count - 1], location=1)]
    return events


def _clicking(click: MouseClick) -> list[Event]:
    point, button, modifiers, events = click.point, click.button, click.modifiers, []
    for number in range(1, click.count + 1):
        common = {"button": button, "clickCount": number, "modifiers": _bits(modifiers)}
        events += [
            _mouse("mousePressed", point, buttons=_BUTTON_BITS[button], force=0.5, **common),
            _mouse("mouseReleased", point, buttons=0, **common),
        ]
    return _holding(modifiers, events)


@contextmanager
def _swallowing_stray_keys(session: TargetSession, deadline: Deadline) -> Iterator[None]:
    added = run_everywhere(session, "stray-keys.start", deadline.remaining() * 1000)
    try:
        yield
    finally:
        stop_everywhere(session, "stray-keys", added)


class PageInput(PageParts):
    is_mac: bool

    def ready_for_input(self) -> AbstractContextManager[None]:
        return self.readiness.held()

    def _dispatch(self, events: Sequence[Event], deadline: Deadline) -> None:
        """Send the events together, so that no key or button is ever left down."""
        self._await(self._send(events, deadline), deadline)

    def _send(self, events: Sequence[Event], deadline: Deadline) -> list[Reply]:
        if (awaited := self.readiness.awaited) and not awaited.done():
            with suppress(Refused):  # Its document has gone, which the guards will tell.
                self.tab.result(awaited, deadline)
        self.tab.check_usable()
        deadline.check("before the input was sent")
        return [self.tab.send(method, **params) for method, params in events]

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
        self._dispatch(_clicking(click), deadline)

    def click_ahead(self, click: MouseClick, deadline: Deadline) -> Callable[[Deadline], None]:
        """In the top document, whose calls then wait for it there. Call to wait for it here."""
        with self.main.world(deadline) as world:
            world.click = None
            world.begin_call("release.expect", click.point)
            replies = self._send(_clicking(click), deadline)
            world.click = replies[-1]

        def finish(deadline: Deadline) -> None:
            world.click = None
            self._await(replies, deadline)

        return finish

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

    def _stroke(self, key: Key, modifiers: Sequence[Modifier]) -> list[Event]:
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
        return _holding(modifiers, [down, _key("keyUp", key, modifiers)])

    def press(self, key: Key, deadline: Deadline, modifiers: Sequence[Modifier] = ()) -> None:
        self._dispatch(self._stroke(key, modifiers), deadline)

    def insert_text(self, text: str, deadline: Deadline) -> None:
        self._dispatch([_insertion(text)], deadline)

    @property
    def is_far(self) -> bool:
        return self.tab.connection.is_far

    def type_ahead(self, strokes: Sequence[Stroke], deadline: Deadline) -> int:
        tab, navigator, commits = self.tab, self.navigator, self.navigator.commits

        def is_cut_short() -> object:
            return tab.dialog or navigator.leaving or navigator.commits != commits

        with ExitStack() as cleanup:
            for session in tab.frame_sessions():
                cleanup.enter_context(_swallowing_stray_keys(session, deadline))
            sent: list[Reply] = []
            for stroke in strokes:
                if is_cut_short():
                    break
                events = [_insertion(stroke)] if isinstance(stroke, str) else self._stroke(*stroke)
                sent.append(self._send(events, deadline)[-1])
                tab.wait_briefly(is_cut_short, deadline.within(_KEY_SECONDS))
            self._await(sent, deadline)
        return len(sent)
