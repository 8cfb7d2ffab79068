"""The lines at the top and the bottom: what is going on, and which keys do what."""

from datetime import date, datetime, time

from textual.strip import Strip
from textual.widget import Widget

from lsearch_tui.tui import wording
from lsearch_tui.tui.entry_lines import SENT, nothing_sent
from lsearch_tui.tui.journal import count_sent, stamp
from lsearch_tui.tui.state import PERSON, WorkbenchState
from lsearch_tui.tui.text import (
    BOLD,
    GOOD,
    KEY,
    MUTED,
    WARNING,
    Line,
    Span,
    joined,
    spread,
    width_of,
)
from lsearch_tui.tui.widgets.text_lines import Painter

ROOMY, WIDEST = 108, 138
ALERT = "bold reverse $warning"


class StatusLine(Widget):
    """Which browser, how many agents, what has gone out, and what needs the person."""

    def __init__(self, state: WorkbenchState) -> None:
        super().__init__()
        self._state = state

    def _browser(self, roomy: bool) -> Line:
        state = self._state
        if not state.connected or state.consent_ends:
            return wording.connection(state)
        kind = wording.browser_kind(state)
        kind = kind if roomy else kind.partition(" ")[0]
        name = [Span("● ", "$success"), Span(wording.browser(state), BOLD)]
        return [*name, Span(f" {kind}", MUTED)]

    def _agents(self, roomy: bool) -> Line:
        state = self._state
        if not (agents := state.agents):
            return []
        working = {entry["session"] for entry in state.journal.running.values()}
        words = wording.count(len(agents), "agent")
        return [Span(words), Span(f", {len(working)} at work" * bool(working and roomy), MUTED)]

    def _sends(self, roomy: bool) -> Line:
        midnight = stamp(datetime.combine(date.today(), time()).timestamp())
        today = [it for it in self._state.journal.sending.values() if it["time"] >= midnight]
        if not (sent := count_sent(today)):
            lately = self._state.journal.latest.values()
            words = nothing_sent(it for it in lately if it["time"] >= midnight)
            return [Span(words + " today" * roomy, MUTED)] * bool(self._state.agents)
        return [Span(f"↑ {sent:,} sent", SENT), Span(" today" * roomy, MUTED)]

    def _needs(self, roomy: bool) -> Line:
        state = self._state
        parts = []
        if state.acting_as != PERSON:
            parts.append([Span("as ", WARNING), state.who(state.acting_as)])
        elif roomy and state.connected and not state.following:
            parts.append([Span("not following", MUTED, "app.toggle_follow")])
        if waiting := len(state.needs):
            words = f" ⚑ {waiting} {'needs' if waiting == 1 else 'need'} you "
            parts.append([Span(words, ALERT, "app.attend")])
        elif state.paused:
            parts.append([Span(" ‖ Paused ", ALERT, "app.toggle_pause")])
        elif state.connected and not state.consent_ends:
            parts.append([Span("nothing needs you", GOOD)])
        return joined(parts, Span("  "))

    def render_line(self, y: int) -> Strip:
        width, policy = self.size.width, self._state.policy
        roomy = width >= ROOMY
        parts = [
            [Span("lsearch", "bold $primary")] if width >= WIDEST else [],
            self._browser(width >= WIDEST),
            [Span(policy["mode"], BOLD), Span(" mode" * roomy, MUTED)] if policy else [],
            self._agents(roomy),
            self._sends(roomy),
        ]
        left = joined(parts, Span("  │  " if width >= WIDEST else " │ ", "$border"))
        right = self._needs(roomy)
        if width_of(left) + width_of(right) >= width:  # The browser is named in its own pane too.
            left = joined([self._browser(False)[:2], *parts[2:]], Span(" │ ", "$border"))
        return Painter(self).strip(spread(left, right, width), width)


class KeyBar(Widget):
    """The focused pane's keys, then others as far as there is room. Stopping is always there."""

    def __init__(self, state: WorkbenchState) -> None:
        super().__init__()
        self._state = state

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def _always(self, are_keys: bool) -> list[Line]:
        """While the person types, the letters are not keys, but a click still works."""
        pause = "resume" if self._state.paused else "pause"
        keys = [("p", pause, "toggle_pause"), ("D", "disconnect", "disconnect")]
        return [
            [Span(key, KEY if are_keys else MUTED, f"app.{to}"), Span(f" {it}", MUTED, f"app.{to}")]
            for key, it, to in [*keys, ("?", "help", "keys")]
        ]

    def render_line(self, y: int) -> Strip:
        width, active = self.size.width, self.screen.active_bindings
        local: list[Line] = []
        everywhere: list[Line] = []
        listed = set()
        for node, binding, enabled, _ in active.values():
            if binding.show and enabled and binding.action not in listed:
                listed.add(binding.action)
                press = f"app.simulate_key({binding.key!r})"
                key = Span(self.app.get_key_display(binding), KEY, press)
                part = [key, Span(f" {binding.description}", MUTED, press)]
                (everywhere if node is self.app else local).append(part)
        gap, always = Span("  "), self._always("D" in active)
        while width_of(joined([*local, *everywhere, *always], gap)) > width and local + everywhere:
            if everywhere:
                everywhere.pop(0)
            else:
                local.pop()
        line = spread(joined(local, gap), joined([*everywhere, *always], gap), width)
        return Painter(self).strip(line, width)
