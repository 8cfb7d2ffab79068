"""Answering what agents ask, without a workbench."""

from typing import Annotated, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.supervision import card_text
from lsearch_tui.supervision.approvals import Approval, Standing, refusal

Id = Annotated[int, Param("The approval's id")]


class ApprovalList(TypedDict):
    approvals: list[Approval]
    standing: list[Standing]


class Answered(TypedDict):
    id: int
    allowed: bool


class Revoked(TypedDict):
    revoked: int


def _answer(call: Call, id: int, verdict: bool | LsearchError) -> Answered:
    asked = call.hub.approvals.answer(id, verdict, call.caller.source)
    if asked.question.loads:
        call.hub.enforce_policy(call.deadline)
    return {"id": id, "allowed": isinstance(verdict, bool)}


@action("approvals list", effect=Effect.INSPECTS)
def list_approvals(call: Call) -> ApprovalList:
    """List what is waiting for approval, and what is allowed for the time being."""
    return {"approvals": call.hub.approvals.pending(), "standing": call.hub.approvals.standing()}


@action(
    "approvals allow",
    effect=Effect.LOOSENS,
    reach="its own check",
    example="7",
    says="allow the card {id}",
    is_answer=True,
)
def allow(
    call: Call,
    id: Id,
    *,
    remember: Annotated[
        bool, Param("Also allow what its `covers` says, in that session, for 30 minutes")
    ] = False,
) -> Answered:
    """Allow a waiting action."""
    # An MCP server does this only for the person who answered its client's form.
    if call.hub.supervisor.guards_everyday and call.caller.source != "mcp":
        for card in (it for it in call.hub.approvals.pending() if it["id"] == id):
            also = f", and for 30 minutes {card['covers']}" if remember and card["covers"] else ""
            call.admission.require_person(f"{card_text.whole(card)}\nAllow this{also}?")
            break
        else:
            raise LsearchError("approval_not_found", f"No approval {id} is waiting.")
    return _answer(call, id, remember)


@action(
    "approvals deny",
    effect=Effect.TIGHTENS,
    example="7 --reason 'Wrong address'",
    says="refuse the card {id}",
    is_answer=True,
)
def deny(
    call: Call, id: Id, *, reason: Annotated[str, Param("Told to the agent", "TEXT")] = ""
) -> Answered:
    """Refuse a waiting action."""
    return _answer(call, id, refusal(reason))


@action("approvals revoke", effect=Effect.TIGHTENS, says="revoke standing approvals {id}")
def revoke(call: Call, id: Annotated[int | None, Param("Which; else all")] = None) -> Revoked:
    """End approvals that were given for 30 minutes."""
    count = call.hub.approvals.revoke(number=id)
    if id is not None and not count:
        raise LsearchError("approval_not_found", f"There is no standing approval {id}.")
    return {"revoked": count}
