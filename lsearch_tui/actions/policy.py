"""The policy: what agents may change, where they may go, and who may loosen that."""

from collections.abc import Sequence
from typing import Annotated, Any, TypedDict

from lsearch_tui.actions.profiles import find_profile
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.config_edits import Edit
from lsearch_tui.storage.config import PolicyMode
from lsearch_tui.supervision.policy import TabsPolicy
from lsearch_tui.supervision.settings import find_project_file
from lsearch_tui.supervision.supervisor import hash_passphrase

Profile = Annotated[str | None, Param("That profile's policy, not the active one's", "NAME")]
Sites = Annotated[Sequence[str], Param("host, *.host, host:port, host:* or host/path", "SITE")]


class PolicyResult(TypedDict):
    policy: overview.PolicyView
    profile: str | None
    project: str | None  # the .lsearch.toml that tightens it here


def _edit(call: Call, **values: Any) -> Edit:
    if profile := call.params["profile"]:
        find_profile(call, profile)
    return Edit(call, {f"policy.{key}": value for key, value in values.items()}, profile)


def _shown(call: Call, profile: str | None = None) -> PolicyResult:
    policy = call.hub.policy_for(profile) if profile else call.hub.settings(call.caller.cwd).policy
    return {
        "policy": overview.policy_view(call.hub, policy),
        "profile": profile or call.hub.state.read().active,
        "project": None if profile else find_project_file(call.caller.cwd),
    }


def _saved(call: Call, **values: Any) -> PolicyResult:
    _edit(call, **values).save()
    return _shown(call, call.params["profile"])


def _adding(typed: Sequence[str]) -> Any:
    sites = [Site.parse(site) for site in typed]
    return lambda old: [str(site) for site in dict.fromkeys([*(old or ()), *sites])]


@action("policy show", effect=Effect.INSPECTS)
def show(call: Call, *, profile: Profile = None) -> PolicyResult:
    """Show the policy in force here."""
    if profile:
        find_profile(call, profile)
    return _shown(call, profile)


@action(
    "policy mode",
    effect=lambda call: _edit(call, mode=call.params["mode"]).effect(),
    example="ask",
    says="set the mode to {mode}",
)
def set_mode(
    call: Call, mode: Annotated[PolicyMode, Param("The new mode")], *, profile: Profile = None
) -> PolicyResult:
    """Let agents change things freely, only with approval, or not at all."""
    return _saved(call, mode=mode)


@action(
    "policy tabs",
    effect=lambda call: _edit(call, tabs=call.params["which"]).effect(),
    example="own",
    says="let agents use {which} tabs",
)
def set_tabs(
    call: Call, which: Annotated[TabsPolicy, Param("Which tabs")], *, profile: Profile = None
) -> PolicyResult:
    """Let agents use all tabs, or only their own and those you grant."""
    return _saved(call, tabs=which)


@action("policy block", effect=Effect.TIGHTENS, example="bank.example", says="block {sites}")
def block(call: Call, sites: Sites, *, profile: Profile = None) -> PolicyResult:
    """Keep agents' tabs from contacting these sites. A block always wins."""
    return _saved(call, block=_adding(sites))


@action("policy allow", effect=Effect.LOOSENS, example="example.com", says="allow {sites}")
def allow(call: Call, sites: Sites, *, profile: Profile = None) -> PolicyResult:
    """Add to the allow list. Once it has a site, agents may open no others."""
    return _saved(call, allow=_adding(sites))


@action(
    "policy remove",
    effect=Effect.LOOSENS,
    example="bank.example",
    says="remove the rules for {sites}",
)
def remove(call: Call, sites: Sites, *, profile: Profile = None) -> PolicyResult:
    """Take sites off the block and allow lists."""
    unwanted = {Site.parse(site) for site in sites}
    rules = call.hub.policy_for(_edit(call).profile).rules
    if absent := unwanted.difference(rules.block, *rules.allow):
        names = ", ".join(sorted(map(str, absent)))
        hint = "Run `lsearch policy show` for the rules."
        raise LsearchError("invalid_argument", f"There is no rule for {names}.", hint)

    def without(old: Sequence[Site] | None) -> list[str]:
        return [str(site) for site in old or () if site not in unwanted]

    return _saved(call, block=without, allow=without)


@action("policy reset", effect=Effect.LOOSENS, says="reset the policy")
def reset(call: Call, *, profile: Profile = None) -> PolicyResult:
    """Return the mode, the tabs and the site rules to their defaults."""
    return _saved(call, mode=None, tabs=None, block=None, allow=None, files=None)


@action("policy lock", effect=Effect.LOOSENS, says="set the passphrase")
def lock(
    call: Call,
    *,
    passphrase: Annotated[str | None, Param("The new one", private=True, prompted=True)] = None,
) -> PolicyResult:
    """Set a passphrase that loosening, approving and a new workbench need from now on.

    It is read from a prompt or from stdin. Later commands ask for it at a terminal, or read it
    with --passphrase-stdin.
    """
    if not (passphrase := passphrase or call.ask_privately("New passphrase: ", twice=True)):
        raise LsearchError("invalid_argument", "The passphrase is empty.", "Give it on stdin.")
    with call.hub.state.editing() as state:
        state.lock = hash_passphrase(passphrase)
    return _shown(call)


@action("policy unlock", effect=Effect.LOOSENS, says="remove the passphrase")
def unlock(call: Call) -> PolicyResult:
    """Remove the passphrase."""
    with call.hub.state.editing() as state:
        state.lock = None
    return _shown(call)
