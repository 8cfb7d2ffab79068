"""One run of the command: its words, its surroundings, and the way to its output."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lsearch_tui.base.deadline import Cancellation
from lsearch_tui.base.text import well_formed
from lsearch_tui.cli.view import Terminal
from lsearch_tui.helper import wire


@dataclass
class Invocation:
    argv: list[str]
    cwd: str
    env: Mapping[str, str]
    terminals: str  # as `relay.terminals` gives them
    write: Callable[[bytes, bytes], None]
    do_task: Callable[[str, str, bytes], bytes]
    expect: Callable[[float], None] = lambda seconds: None
    sending: Callable[[], None] = lambda: None
    cancellation: Cancellation = field(default_factory=Cancellation)
    options: dict[str, Any] = field(default_factory=dict)  # the global ones, for a program

    def out(self, text: str) -> None:
        self.write(wire.STDOUT, well_formed(text).encode())

    def err(self, text: str) -> None:
        self.write(wire.STDERR, well_formed(text).encode())

    def has_switch(self, switch: str) -> bool:
        """Read from the words themselves, so that it holds for a line that does not parse."""
        end = self.argv.index("--") if "--" in self.argv else None
        return switch in self.argv[:end]

    def is_terminal(self, descriptor: int) -> bool:
        return self.terminals.split(",")[descriptor] != "-1"

    @property
    def plain(self) -> bool:
        return bool(self.env.get("LOCAL_SEARCH_PLAIN")) or self.env.get("TERM") == "dumb"

    @cached_property
    def terminal(self) -> Terminal:
        columns = self.env.get("COLUMNS", "")
        width = int(columns[:4]) if columns.isdecimal() else int(self.terminals.split(",")[1])
        fancy = self.is_terminal(1) and not self.plain
        return Terminal(
            json=self.has_switch("--json") or self.has_switch("--pretty"),
            is_terminal=self.is_terminal(1),
            colour=fancy and not self.env.get("NO_COLOR"),
            links=fancy,
            width=min(max(width, 60), 140) if width > 0 else 100,
        )
