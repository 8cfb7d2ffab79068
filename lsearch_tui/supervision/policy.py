"""What agents may do, and what counts as loosening it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lsearch_tui.base.sites import SiteRules
from lsearch_tui.storage.config import MODES, Config, PolicyMode
from lsearch_tui.storage.state import Logins, State

TabsPolicy = Literal["all", "own"]


def _lower(first: int | None, second: int | None) -> int | None:
    return min((limit for limit in (first, second) if limit is not None), default=None)


@dataclass(frozen=True)
class Policy:
    chosen_mode: PolicyMode | None = None
    tabs: TabsPolicy = "all"
    rules: SiteRules = field(default_factory=SiteRules)
    actions_per_day: int | None = None
    tokens_per_day: int | None = None
    logins: Logins | None = None  # They make the defaults careful.

    @classmethod
    def of(cls, values: dict[str, Any], logins: Logins | None = None) -> "Policy":
        hides_tabs = logins == "everyday" and values.get("policy.mode") != "allow"
        allow = values.get("policy.allow")
        return cls(
            values.get("policy.mode"),
            values.get("policy.tabs", "own" if hides_tabs else "all"),
            SiteRules(
                values.get("policy.block", ()),
                (allow,) if allow else (),
                values.get("policy.files", False),
            ),
            values.get("limits.actions_per_day"),
            values.get("limits.tokens_per_day"),
            logins,
        )

    @property
    def mode(self) -> PolicyMode:
        return self.chosen_mode or ("ask-to-send" if self.logins else "allow")

    def mode_for(self, source: str, *, has_logins: bool) -> PolicyMode:
        """With none chosen, an MCP client is asked on any browser that could hold logins."""
        is_asked = self.chosen_mode is None and source == "mcp" and has_logins
        return "ask-to-send" if is_asked else self.mode

    @property
    def _strictness(self) -> float:
        # With no mode chosen MCP clients are asked, so choosing `allow` is a loosening.
        return MODES.index(self.mode) if self.chosen_mode or self.logins else 0.5

    def tightened_by(self, other: "Policy") -> "Policy":
        stricter = other.mode != "allow" and other._strictness > self._strictness
        return Policy(
            other.chosen_mode if stricter else self.chosen_mode,
            "own" if "own" in (self.tabs, other.tabs) else "all",
            self.rules.tightened_by(other.rules),
            _lower(self.actions_per_day, other.actions_per_day),
            _lower(self.tokens_per_day, other.tokens_per_day),
            self.logins,
        )

    def is_looser_than(self, other: "Policy") -> bool:
        """Whether this could let through anything that `other` would not."""
        keeps_allow_lists = all(
            any(set(ours) <= set(theirs) for ours in self.rules.allow)
            for theirs in other.rules.allow
        )
        return (
            self._strictness < other._strictness
            or (self.tabs, other.tabs) == ("all", "own")
            or not set(self.rules.block) >= set(other.rules.block)
            or not keeps_allow_lists
            or self.rules.files > other.rules.files
            or _lower(self.actions_per_day, other.actions_per_day) != self.actions_per_day
            or _lower(self.tokens_per_day, other.tokens_per_day) != self.tokens_per_day
        )


def policy_of(config: Config, state: State, profile: str | None) -> Policy:
    return Policy.of(config.values_for(profile), state.logins_in(profile))
