"""What a caller asked for, and the time that it has."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.catalogue.caller import Caller, Options
from lsearch_tui.catalogue.declarations import Action, Effect


class ActionRequest:
    def __init__(
        self, caller: Caller, action: Action, params: dict[str, Any], options: Options, ms: int
    ) -> None:
        self.caller, self.action, self.params, self.options = caller, action, params, options
        self.deadline = Deadline(ms / 1000, caller.cancellation)
        self.effect = Effect.INSPECTS  # until `resolve`

    def resolve(self) -> None:
        """Complete its addresses and work out its effect, either of which can fail."""
        for parameter in self.action.parameters:
            if parameter.spec.url and self.params[parameter.name] is not None:
                self.params[parameter.name] = urls.complete(self.params[parameter.name])
        effect = self.action.effect
        self.effect = effect if isinstance(effect, Effect) else effect(self)

    @property
    def is_agent_in_browser(self) -> bool:
        return self.effect.uses_browser and not self.caller.is_person

    @property
    def session_name(self) -> str:
        return self.options.session or self.caller.usual_session

    @property
    def destination(self) -> str | None:
        named = (self.params[p.name] for p in self.action.parameters if p.spec.url)
        return next((url for url in named if url), None)

    @property
    def address_to_load(self) -> str | None:
        return self.destination if all(p.spec.loaded for p in self.action.parameters) else None

    @property
    def named_tab(self) -> str | None:
        named = (self.params[p.name] for p in self.action.parameters if p.spec.tab)
        return next((tab for tab in named if tab), self.options.target)

    def allow(self, seconds: float) -> None:
        """Add time that the caller asked for apart from --timeout, as in `wait --ms`."""
        self.deadline.ends += seconds
        self.caller.expect(self.deadline.remaining())

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """Time spent waiting for a person does not count against --timeout."""
        self.deadline.clock.stop()
        try:
            yield
        finally:
            self.deadline.clock.start()
            self.caller.expect(self.deadline.remaining())

    def ask_privately(self, prompt: str, *, twice: bool = False) -> str:
        """A line from the caller's stdin, or from a hidden prompt, which may ask twice."""
        with self.clock_stopped():
            return self.caller.do_task("prompt", prompt, b"twice" * twice).decode(errors="replace")
