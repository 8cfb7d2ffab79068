"""Bringing what needs the person to their attention, without ever taking a key from them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from textual.widget import Widget
from textual.widgets import Input

from lsearch_tui.base.text import one_line
from lsearch_tui.tui.dialogs.dialog import Dialog
from lsearch_tui.tui.dialogs.form import Form
from lsearch_tui.tui.scene import OWN
from lsearch_tui.tui.text import BAD, BOLD, WARNING, Line, Span, button, hint
from lsearch_tui.tui.widgets.card import Card

if TYPE_CHECKING:
    from lsearch_tui.tui.app import Workbench

SIGN = f"bold {WARNING}"


def desktop_notice(words: str) -> str:
    """The escape sequence that terminals pass on to the desktop. Others ignore it."""
    text, env = one_line(words, 200).replace(";", ","), os.environ
    rxvt_style = "VTE_VERSION" in env or env.get("TERM", "").startswith(("rxvt", "foot"))
    sequence = f"\x1b]777;notify;lsearch;{text}\a" if rxvt_style else f"\x1b]9;lsearch: {text}\a"
    return f"\x1bPtmux;\x1b{sequence}\x1b\\" if "TMUX" in env else sequence


class Attention:
    """Shows one card at a time, for the oldest approval that the person has not set aside."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._scene = bench, bench.scene
        self.card: Card | None = None
        self._came_from: Widget | None = None
        self._announced: set[object] = set()
        self._set_aside: set[int] = set()

    def update(self) -> None:
        self._announce()
        waiting = [one for one in self._scene.approvals if one["id"] not in self._set_aside]
        if self.card and all(one["id"] != self.card.approval["id"] for one in waiting):
            if self.card.has_focus_within:
                self._bench.board.screen.set_focus(self._came_from)
            self.card.remove()
            self.card = None
            self.offer()
        if self.card is None and waiting:
            self.card = Card(self._scene, waiting[0])
            self._bench.board.screen.mount(self.card)
            self.card.call_later(self.offer)

    def _announce(self) -> None:
        scene = self._scene
        needs: dict[object, str] = {
            one["id"]: f"{one['session']} wants to {one['summary']}" for one in scene.approvals
        }
        for one in scene.handoffs:
            needs[one["session"], one["message"]] = f"{one['session']} asks: {one['message']}"
        for need in needs.keys() - self._announced:
            self._bench.ring(desktop_notice(needs[need]))
        self._announced = set(needs)
        self._set_aside &= self._announced

    def offer(self) -> None:
        """Give the card the focus, unless the person is typing."""
        bench, card = self._bench, self.card
        bench.board.set_class(bool(card and card.has_focus_within), "behind")
        if card is None or not card.is_attached or card.has_focus_within:
            return
        if isinstance(bench.focused, Input) or isinstance(bench.screen, Form):
            return
        if isinstance(bench.screen, Dialog):
            bench.screen.action_leave()  # The focus is offered again as the dialog closes.
            return
        self._came_from = bench.focused
        bench.board.screen.set_focus(card)

    def look_away(self) -> None:
        """The person is going elsewhere on purpose, so the card must not pull them back."""
        if self.card and self.card.has_focus_within:
            self.set_aside()

    def set_aside(self) -> None:
        self._set_aside = {one["id"] for one in self._scene.approvals}
        self._bench.redraw()

    def bring_back(self) -> None:
        self._set_aside.clear()
        self._bench.redraw()

    def banner(self) -> list[Line]:
        """A line for each standing state that the person may want to end."""
        scene, lines, gap = self._scene, [], Span("   ")
        if error := scene.status and scene.status.get("error"):
            lines.append([Span(f"✗ {error['message']}", BAD)])
        for one in scene.handoffs[:3]:
            asks = [Span("⚑ ", SIGN), scene.who(one["session"]), Span(" asks you: ")]
            done = button("H", "done", "app.hand_back")
            lines.append([*asks, Span(one_line(one["message"], 360), BOLD), gap, *done])
        if self._set_aside and not self.card:
            first = scene.approvals[0]
            asks = [Span("⚑ ", SIGN), scene.who(first["session"]), Span(" is waiting for you.")]
            lines.append([*asks, gap, *button("!", "answer", "app.attend")])
        if scene.seat != OWN:
            acting = [Span("◆ ", SIGN), Span("You are acting as "), scene.who(scene.seat)]
            lines.append([*acting, gap, *button("H", "hand back", "app.hand_back")])
        elif scene.paused and not scene.handoffs:
            paused = [Span("‖ ", SIGN), *hint("Agents are paused, and their commands wait.", "")]
            lines.append([*paused, gap, *button("p", "resume", "app.toggle_pause")])
        return lines
