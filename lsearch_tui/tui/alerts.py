"""Bringing what needs the person to their attention, without ever taking a key from them."""

import os

from textual.widget import Widget
from textual.widgets import Input

from lsearch_tui.base.text import one_line
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.dialog import DialogScreen
from lsearch_tui.tui.dialogs.form import Form
from lsearch_tui.tui.entry_lines import own_words
from lsearch_tui.tui.layout import PaneLayout
from lsearch_tui.tui.previews import away
from lsearch_tui.tui.state import PERSON
from lsearch_tui.tui.text import BAD, BOLD, WARNING, Line, Span, button, hint
from lsearch_tui.tui.widgets.card import ApprovalCard

SIGN = f"bold {WARNING}"


def desktop_notice(words: str) -> str:
    """The escape sequence that terminals pass on to the desktop. Others ignore it."""
    text, env = one_line(words, 200).replace(";", ","), os.environ
    rxvt_style = "VTE_VERSION" in env or env.get("TERM", "").startswith(("rxvt", "foot"))
    sequence = f"\x1b]777;notify;lsearch;{text}\a" if rxvt_style else f"\x1b]9;lsearch: {text}\a"
    return f"\x1bPtmux;\x1b{sequence}\x1b\\" if "TMUX" in env else sequence


class Alerts:
    """Shows one card at a time, for the oldest approval that the person has not set aside."""

    def __init__(self, app: BaseApp, panes: PaneLayout) -> None:
        self._app, self._state, self._panes = app, app.state, panes
        self.card: ApprovalCard | None = None
        self._came_from: Widget | None = None
        self._announced: set[object] = set()
        self._set_aside: set[int] = set()

    def update(self) -> None:
        self._announce()
        waiting = [one for one in self._state.approvals if one["id"] not in self._set_aside]
        if self.card and all(one["id"] != self.card.approval["id"] for one in waiting):
            if self.card.has_focus_within or self._panes.screen.focused is None:
                self._give_back_focus()
            self.card.remove()
            self.card = None
            self.offer()
        if self.card is None and waiting:
            self.card = ApprovalCard(waiting[0], self.set_aside, self._show_page)
            self._panes.mount(self.card)
            self.card.call_later(self.offer)
        if self.card:
            self.card.styles.width = self._panes.card_width

    def _give_back_focus(self) -> None:
        self._panes.show_card(None, has_focus=False)
        self._panes.screen.set_focus(self._came_from or self._panes.current)

    def _show_page(self) -> None:
        if card := self.card:
            self.set_aside()
            self._panes.turn_to(self._panes.preview)
            self._panes.show_card(card.approval["id"], has_focus=False)

    def _announce(self) -> None:
        state = self._state
        needs: dict[object, str] = {
            one["id"]: f"{one['session']} wants to {one['summary']}" for one in state.approvals
        }
        for one in state.handoffs:
            needs[one["session"], one["message"]] = f"{one['session']} asks: {one['message']}"
        for need in needs.keys() - self._announced:
            self._app.ring(desktop_notice(needs[need]))
        self._announced = set(needs)
        self._set_aside &= self._announced

    def offer(self) -> None:
        """Give the card the focus, unless the person is typing."""
        app, card = self._app, self.card
        if card and card.has_focus_within and isinstance(app.screen, DialogScreen):
            # Or a key too many for the dialog would find the card listening.
            self._give_back_focus()
        if card is None or not card.is_attached or card.has_focus_within:
            return
        if isinstance(app.focused, Input) or isinstance(app.screen, Form):
            return
        if isinstance(app.screen, DialogScreen):
            app.screen.action_leave()  # The focus is offered again as the dialog closes.
            return
        if self._state.subject.kind != "card":  # Or they are back from a look at its page.
            self._came_from = app.focused
        self._panes.screen.set_focus(card)
        self._panes.show_card(card.approval["id"], has_focus=True)

    def look_away(self) -> None:
        """The person is going elsewhere on purpose, so the card must not pull them back."""
        if self.card and self.card.has_focus_within:
            self.set_aside()

    def set_aside(self) -> None:
        self._set_aside = {one["id"] for one in self._state.approvals}
        self._app.redraw()

    def bring_back(self) -> None:
        self._set_aside.clear()
        self._app.redraw()

    def banner(self) -> list[Line]:
        """A line for each standing state that the person may want to end."""
        state, lines, gap = self._state, [], Span("   ")
        if error := state.status and state.status.get("error"):
            lines.append([Span(f"✗ {error['message']}", BAD)])
        for one in state.handoffs[:1]:
            asks = [Span("⚑ ", SIGN), state.who(one["session"]), Span(" needs you on ")]
            keys = [*button("H", "done", "app.hand_back"), gap]
            keys += button("N", "decline", "app.decline")
            lines.append([*asks, Span(one["site"], BOLD), gap, *keys])
            lines.append([Span("  "), *own_words(one_line(one["message"], 360))])
        if self._set_aside and not self.card:
            first = state.approvals[0]
            asks = [Span("⚑ ", SIGN), state.who(first["session"]), Span(" is waiting for you.")]
            lines.append([*asks, gap, *button("!", "answer", "app.attend")])
        if state.acting_as != PERSON:
            acting = [Span("◆ ", SIGN), Span("You are acting as "), state.who(state.acting_as)]
            lines.append([*acting, gap, *button("H", "hand back", "app.hand_back")])
        elif state.paused and not state.handoffs:
            paused = [Span("‖ ", SIGN), *hint("Agents are paused, and their commands wait.", "")]
            lines.append([*paused, gap, *button("p", "resume", "app.toggle_pause")])
        is_on_show = state.subject.kind == "away" and self._panes.preview.display
        if (absence := state.absence) and absence.is_open and not (is_on_show or self.card):
            told = [Span("While you were away: "), *away.in_brief(absence)]
            lines.append([*told, gap, *button("W", "see", "app.away")])
        return lines
