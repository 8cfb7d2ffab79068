"""What lsearch has written down: the journal, usage and diff baselines."""

from typing import Annotated, Literal, TypedDict
from urllib.parse import unquote

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.caller import WORKBENCH
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.overview import FOR_EVER
from lsearch_tui.storage.database import Entry, Usage, digest_of
from lsearch_tui.supervision.journal import as_shown

Format = Annotated[Literal["markdown", "text"] | None, Param("Only those read in this format")]


class Journal(TypedDict):
    entries: list[Entry]


class UsageReport(TypedDict):
    today: Usage
    week: Usage
    limits: dict[str, int | None]


class UsageResult(TypedDict):
    usage: UsageReport


class BaselineList(TypedDict):
    urls: list[str]


class Baseline(TypedDict):
    url: str
    text: str


@action(
    "journal",
    effect=Effect.INSPECTS,
    group="Supervise",
    example="journal --limit 20",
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
        return [as_shown(call.caller, entry) for entry in call.hub.database.entries(limit, session)]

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
                ended = entry["outcome"] != "running" and entry["id"] not in shown
                if ended and session in (None, entry["session"]):
                    entries = [as_shown(call.caller, entry)]
                    call.announce({"type": "partial", "result": {"ok": True, "entries": entries}})


@action("usage", effect=Effect.INSPECTS, group="Supervise", example="usage")
def usage(call: Call) -> UsageResult:
    """Count agents' actions and tokens, today and in the last seven days."""
    policy, store = call.settings.policy, call.hub.database
    limits = {"actionsPerDay": policy.actions_per_day, "tokensPerDay": policy.tokens_per_day}
    return {"usage": {"today": store.usage(), "week": store.usage(7), "limits": limits}}


def baseline_owner(call: Call) -> str:
    """What the person reads stays theirs, also while they work in an agent's session."""
    return WORKBENCH if call.caller.is_person else call.session.name


def _keys(call: Call, format: str | None) -> list[list[str]]:
    """The words of each, oldest first."""
    keys = (key.split(" ") for key in call.hub.database.baseline_keys(baseline_owner(call)))
    return [words for words in keys if format is None or format in words[1:2]]


@action("baselines list", effect=Effect.INSPECTS, group="Read", example="baselines list")
def list_baselines(call: Call, *, format: Format = None) -> BaselineList:
    """List the pages that `read --diff` remembers for this session."""
    listed = dict.fromkeys(words[0] for words in _keys(call, format))
    return {"urls": [url for url in listed if not call.rules.refusal(url)]}


@action(
    "baselines show",
    effect=Effect.INSPECTS,
    group="Read",
    example="baselines show https://example.com",
)
def show_baseline(
    call: Call, url: Annotated[str, Param("The page")], *, format: Format = None
) -> Baseline:
    """Show the text that the next `read --diff` of a page will be compared with."""
    call.rules.check(url := urls.complete(url))
    listed = unquote(url)  # The mark of redaction has just been escaped.
    keys = [
        it for it in _keys(call, format) if it[-1] == digest_of(url) or unquote(it[0]) == listed
    ]
    if (
        not keys
        or (text := call.hub.database.baseline(baseline_owner(call), " ".join(keys[-1]))) is None
    ):
        hint = "Run `lsearch read URL --diff` to save one."
        raise LsearchError("invalid_argument", "There is no baseline for that page.", hint)
    return {"url": keys[-1][0], "text": text}
