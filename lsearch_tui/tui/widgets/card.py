"""The approval card: what an agent wants to do, and the person's answer."""

from __future__ import annotations

import base64
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.message import Message
from textual.widget import Widget

from lsearch_tui.tui import card_lines
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.text import (
    MUTED,
    Line,
    Span,
    button,
    content,
    crop,
    hint,
    joined,
)
from lsearch_tui.tui.widgets.line_view import distance
from lsearch_tui.tui.widgets.picture import PictureView
from lsearch_tui.tui.widgets.rows import MOVES
from lsearch_tui.tui.widgets.text_lines import TextInput, TextLines
from lsearch_tui.tui.wording import time_left

if TYPE_CHECKING:
    from lsearch_tui.supervision.approvals import Approval

MOST_LINES = 20
GUARD_SECONDS = 1.0
REPEAT_SECONDS = 0.15  # A key that is held down repeats faster than this.
_NEVER_IGNORED = ("D", "p", "q", "ctrl+q")  # None of these can let an agent do anything.


def _now() -> float:
    """On the clock that stamps keys."""
    return Message().time


class ApprovalCard(Vertical, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "allow(False)", "allow once"),
        Binding("a", "allow(True)", "allow for 30 min"),
        Binding("n", "refuse", "refuse"),
        Binding("w", "whole", "whole"),
        Binding("v", "page", "its page"),
        Binding("escape", "back", "later"),
        *MOVES,
    ]

    app = getters.app(BaseApp)

    def __init__(
        self, approval: Approval, set_aside: Callable[[], object], show_page: Callable[[], object]
    ) -> None:
        super().__init__()
        self._state, self.approval, self._set_aside = self.app.state, approval, set_aside
        self._show_page = show_page
        self._listens_from = float("inf")
        self._answered = self._is_whole = False
        self._width = 72  # of the text, until it has been laid out
        self._keys, self._picture = TextLines(classes="keys"), PictureView(self._state.graphics)
        self._reason = TextInput(placeholder="Tell the agent why (optional), then press Enter")
        self._reason.display = False
        self._text = TextLines(self._lines())
        self._facts = VerticalScroll(self._text, can_focus=False)
        self.set_class("picture" in approval and self._state.graphics.draws_pictures, "pictured")
        self.set_class(self._has_brief_form, "sending")

    def compose(self) -> ComposeResult:
        yield Horizontal(self._facts, self._picture)
        yield self._reason
        yield self._keys

    def on_mount(self) -> None:
        self.redraw()
        self.set_interval(1, self.redraw)
        if self.has_class("pictured"):
            self.run_worker(self._picture.show(base64.b64decode(self.approval["picture"])))

    @property
    def _has_brief_form(self) -> bool:
        return bool(self.approval["request"] or self.approval["fields"])

    def _lines(self) -> list[Line]:
        approval = self.approval
        asks = [
            self._state.who(approval["session"]),
            Span(" wants to", MUTED),
        ]
        if self._has_brief_form and not self._is_whole:
            return card_lines.brief(approval, asks, self._width, self._room)
        return card_lines.whole(approval, asks, self._width)

    @property
    def _room(self) -> int:
        """For its facts, between the border and the keys."""
        around = self.parent.size.height if isinstance(self.parent, Widget) else 0
        taken = 4 + bool(self.approval["covers"]) + 2 * self._reason.display
        return max(3, min((around or self.app.size.height - 3) - taken, MOST_LINES))

    def _fit(self) -> None:
        self._facts.styles.max_height = self._room
        self._text.show(self._lines())

    @property
    def listening(self) -> bool:
        return _now() >= self._listens_from and not self._answered

    def redraw(self) -> None:
        waiting = len(self._state.approvals)
        title = "⚑ Approve?" + (f" 1 of {waiting}" if waiting > 1 else "")
        self.border_title = content([[Span(title)]])
        more = "↓ more · " if self._facts.scroll_y < self._facts.max_scroll_y else ""
        left = time_left(self.approval["expiresAt"])
        self.border_subtitle = content([[Span(f"{more}{left} left to answer")]])
        self._keys.show([*self._covers_line(), self._key_line()])

    def _covers_line(self) -> list[Line]:
        if self._reason.display or not (covers := self.approval["covers"]):
            return []
        line = [*hint("`a` covers ", MUTED), Span(covers, MUTED)]
        return [crop(line, self.size.width or self._width)]

    def _key_line(self) -> Line:
        if self._reason.display:
            return hint("`enter` refuse   `esc` back")
        if not self.has_focus:
            return hint("Finish typing, or press `esc`, to answer.")
        style = "" if self.listening else MUTED
        keys = [button("y", "Allow once", "allow(False)", style)]
        if self.approval["canStand"]:
            keys.append(button("a", "For 30 min", "allow(True)", style))
        keys.append(button("n", "Refuse", "refuse", style))
        if self._has_brief_form:
            keys.append(button("w", "Brief" if self._is_whole else "Whole", "whole", style))
        if self.approval["targetId"]:
            keys.append(button("v", "Its page", "page", style))
        keys.append(button("esc", "Later", "back", style))
        return joined(keys, Span("  " if len(keys) > 5 else "   "))

    def _guard(self, seconds: float) -> None:
        self._listens_from = _now() + seconds
        self.set_timer(seconds + 0.01, self.redraw)

    def on_focus(self) -> None:
        self._guard(GUARD_SECONDS)
        self.call_later(self.redraw)

    def on_blur(self) -> None:
        self._listens_from = float("inf")
        self.call_later(self.redraw)

    def on_key(self, event: events.Key) -> None:
        # By when it was pressed: a key that waited behind slow drawing is no newer for that.
        if self.has_focus and event.time < self._listens_from and event.key not in _NEVER_IGNORED:
            event.stop()
            event.prevent_default()
            if self._listens_from - _now() < REPEAT_SECONDS:
                self._guard(REPEAT_SECONDS)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "whole":
            return self._has_brief_form
        if action == "page":
            return bool(self.approval["targetId"])
        return self.approval["canStand"] if parameters == (True,) else True

    def _answer(self, action: str, **params: object) -> None:
        self._answered = True
        self.app.run_worker(self.app.attempt(action, {"id": self.approval["id"], **params}))

    def action_allow(self, remember: bool) -> None:
        if self.listening:
            self._answer("approvals allow", remember=remember)

    def action_refuse(self) -> None:
        if self.listening:
            self._reason.display = True
            self._fit()
            self.screen.set_focus(self._reason)

    def on_input_submitted(self, event: TextInput.Submitted) -> None:
        event.stop()
        self._answer("approvals deny", reason=event.value.strip() or None)

    def action_whole(self) -> None:
        self._is_whole = self._has_brief_form and not self._is_whole
        self._text.show(self._lines())
        self._facts.scroll_home(animate=False)
        self.call_after_refresh(self.redraw)

    def on_resize(self) -> None:
        self._width = max(20, self._facts.size.width - 1)  # A scroll bar may come.
        self._fit()

    def action_page(self) -> None:
        self._show_page()

    def action_back(self) -> None:
        if self._reason.display:
            self.screen.set_focus(self)
            self._reason.display = False
            self._fit()
        else:
            self._set_aside()

    def action_move(self, where: str) -> None:
        lines = distance(where, self._facts.size.height, self._facts.virtual_size.height)
        self._facts.scroll_relative(y=lines, animate=False, immediate=True)
        self.redraw()
