"""What lsearch has written down: the journal and usage."""

from typing import Annotated, TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.overview import FOR_EVER
from lsearch_tui.storage.database import Usage
from lsearch_tui.storage.entries import Entry
from lsearch_tui.supervision.journal import as_shown


class Journal(TypedDict):
    entries: list[Entry]


class UsageReport(TypedDict):
    today: Usage
    week: Usage
    limits: dict[str, int | None]


class UsageResult(TypedDict):
    usage: UsageReport


@action(
    "journal",
    effect=Effect.INSPECTS,
    example="--limit 20",
    needs_helper=lambda params: bool(params.get("follow")),
)
def journal(
    call: Call,
    *,
    limit: Annotated[int, Param("How many of the latest")] = 50,
    follow: Annotated[
        bool, Param("Then print each action as it ends, a line each", endless=True)
    ] = False,
) -> Journal:
    """Show what was done and refused, oldest first. --session narrows it."""
    session = call.options.session

    def latest() -> list[Entry]:
        return [as_shown(call.caller, entry) for entry in call.hub.entries(limit, session)]

    if not follow:
        return {"entries": latest()}
    call.allow(FOR_EVER)
    with call.hub.events.subscribed() as subscription:
        entries = latest()
        shown = {entry["id"] for entry in entries if entry["outcome"] != "running"}
        call.announce({"type": "partial", "result": {"ok": True, "entries": entries}})
        while True:
            _, news, _ = subscription.take(Deadline(FOR_EVER, call.caller.cancellation))
            for entry, _ in news:
                ended = entry["outcome"] != "running" and (entry["id"] or None) not in shown
                if ended and session in (None, entry["session"]):
                    shown.add(entry["id"])  # A late send announces it again.
                    entries = [as_shown(call.caller, entry)]
                    call.announce({"type": "partial", "result": {"ok": True, "entries": entries}})


@action("usage", effect=Effect.INSPECTS)
def usage(call: Call) -> UsageResult:
    """Count agents' actions and tokens, today and in the last seven days."""
    policy, store = call.settings.policy, call.hub.database
    limits = {"actionsPerDay": policy.actions_per_day, "tokensPerDay": policy.tokens_per_day}
    return {"usage": {"today": store.usage(), "week": store.usage(7), "limits": limits}}
