"""The lines at the top and the bottom: what is going on, and which keys do what."""

from textual.strip import Strip
from textual.widget import Widget

from lsearch_tui.tui import wording
from lsearch_tui.tui.state import PERSON, WorkbenchState
from lsearch_tui.tui.text import BOLD, KEY, MUTED, WARNING, Line, Span, joined, spread, width_of
from lsearch_tui.tui.widgets.text_lines import strip

ROOMY = 110
ALERT = "bold reverse $warning"


class StatusLine(Widget):
    """Which browser, whether it is approved, what the agent is doing, and what needs the person."""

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

    def _agent(self) -> Line:
        state = self._state
        if state.approvals:
            first = state.approvals[0]
            wish = Span(f" wants to {first['summary']}")
            return [Span("⚑ ", WARNING), state.who(first["session"]), wish]
        if state.agent is None:
            return [Span("no agent at work", MUTED)] if state.connected else []
        running = [entry for entry in state.latest.values() if entry["outcome"] == "running"]
        entry = running[-1] if running else state.latest[state.agent]
        more = f" +{len(running) - 1}" if len(running) > 1 else ""
        summary = Span(f"{more} {entry['summary']}", "" if running else MUTED)
        return [wording.outcome(entry), Span(" "), state.who(entry["session"]), summary]

    def _needs(self, roomy: bool) -> Line:
        state = self._state
        parts = []
        if state.acting_as != PERSON:
            parts.append([Span("as ", WARNING), state.who(state.acting_as)])
        elif roomy and state.connected and not state.approvals:
            words = "following" if state.following else "not following"
            parts.append([Span(words, MUTED, "app.toggle_follow")])
        if waiting := len(state.approvals) + len(state.handoffs):
            words = f" ⚑ {waiting} {'needs' if waiting == 1 else 'need'} you "
            parts.append([Span(words, ALERT, "app.attend")])
        if state.paused and not state.handoffs:
            parts.append([Span(" ‖ Paused ", ALERT, "app.toggle_pause")])
        return joined(parts, Span(" "))

    def render_line(self, y: int) -> Strip:
        width, policy = self.size.width, self._state.policy
        roomy = width >= ROOMY
        parts = [
            [Span("lsearch", "bold $primary")] if roomy else [],
            self._browser(roomy),
            [Span(policy["mode"], BOLD), Span(" mode" * roomy, MUTED)] if policy else [],
            self._agent(),
        ]
        left = joined(parts, Span("  │  " if roomy else " │ ", "$border"))
        return strip(self, spread(left, [Span(" "), *self._needs(roomy)], width), width)


class KeyBar(Widget):
    """The focused pane's keys, then those that work everywhere, as far as there is room."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        local: list[Line] = []
        everywhere: list[Line] = []
        listed = set()
        for node, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.show and enabled and binding.action not in listed:
                listed.add(binding.action)
                press = f"app.simulate_key({binding.key!r})"
                key = Span(self.app.get_key_display(binding), KEY, press)
                part = [key, Span(f" {binding.description}", MUTED, press)]
                (everywhere if node is self.app else local).append(part)
        gap = Span("  ")
        while width_of(joined([*local, *everywhere], gap)) > width and len(local + everywhere) > 2:
            if len(everywhere) > 2 or not local:
                everywhere.pop(0)
            else:
                local.pop()
        line = spread(joined(local, gap), joined(everywhere, gap), width)
        return strip(self, line, width)
