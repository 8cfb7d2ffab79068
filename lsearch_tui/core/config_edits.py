"""Changing config.toml: where a key belongs, and whether a change gives agents more."""

from collections.abc import Mapping
from typing import Any

from lsearch_tui.base.sites import Site
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.core.call import Call
from lsearch_tui.storage.config import Config
from lsearch_tui.storage.toml_file import Table
from lsearch_tui.supervision.policy import Policy, policy_of


def _table_for(
    document: Table, config: Config, section: str, profile: str | None, own: bool
) -> Table:
    table: Table
    if section == "policy" and (own or config.has_own_policy(profile)):
        inherited = {} if config.has_own_policy(profile) else dict(document.get("policy", {}))
        entry = document.setdefault("profiles", {}).setdefault(profile, {})
        table = entry.setdefault("policy", inherited)
    else:
        table = document.setdefault(section, {}) if section else document
    return table


class Edit:
    """New values for some keys: None unsets, and a function is given the old value.

    Policy keys are those of the named profile, or else the active one.
    """

    def __init__(self, call: Call, values: Mapping[str, Any], profile: str | None = None) -> None:
        call.hub.carry_over()
        self._call, self._values, self._own = call, values, profile is not None
        self.profile = profile or call.hub.state.read().active

    def _apply(self, document: Table) -> dict[str | None, tuple[Policy, Policy]]:
        """The policy before and after, of the profile and of everyday ones that may share it."""
        before = self._call.hub.config.validate(document)
        for key, value in self._values.items():
            section, _, name = key.rpartition(".")
            table = _table_for(document, before, section, self.profile, self._own)
            if callable(value):
                value = value(before.values_for(self.profile).get(key))
            if isinstance(value, list) and isinstance(written := table.get(name), list):
                spelt = {str(Site.parse(site)): site for site in written}  # as the person has them
                value = [spelt.get(site, site) for site in value]
            if value in (None, []):
                table.pop(name, None)
            else:
                table[name] = value
            if document.get(section) == {}:
                del document[section]
        after = self._call.hub.config.validate(document)
        state = self._call.hub.state.read()
        return {
            name: (policy_of(before, state, name), policy_of(after, state, name))
            for name in (self.profile, *state.everyday)
        }

    def effect(self) -> Effect:
        changes = self._apply(self._call.hub.config.table()).values()
        return (
            Effect.LOOSENS
            if any(new.is_looser_than(old) for old, new in changes)
            else Effect.TIGHTENS
        )

    def save(self) -> None:
        call, hub = self._call, self._call.hub
        with hub.config.editing_table() as document:
            # Judged again, now that no other edit can come between.
            if call.effect is not Effect.LOOSENS and self.effect() is Effect.LOOSENS:
                call.admission.require_leave_to_loosen(call.record.summary(None))
            policy = self._apply(document)[self.profile][1]
            if self.profile == hub.state.read().active:
                for link in hub.connection.links():
                    link.browser.check_enforceable(policy.rules)
        hub.enforce_policy(call.deadline)
