"""Holding agents back while the person works."""

from contextlib import ExitStack
from typing import Annotated, NotRequired, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.page import by_hand
from lsearch_tui.supervision.approvals import refusal, undecided
from lsearch_tui.supervision.supervisor import Handoff


class Paused(TypedDict):
    paused: bool
    note: NotRequired[str]


class HandedBack(TypedDict):
    done: bool
    targetId: str


class Finished(TypedDict):
    finished: int


@action("pause", effect=Effect.TIGHTENS, says="pause agents", stuck_helper="ask anyway")
def pause(call: Call) -> Paused:
    """Hold agents' commands. Each waits for its --timeout, then fails as `paused`."""
    if not (unsaved := call.hub.supervisor.pause()):
        return {"paused": True}
    if not call.hub.helper_pid:  # Nothing would remember it.
        raise unsaved
    return {"paused": True, "note": f"It holds until the helper exits. {unsaved.message}"}


@action("resume", effect=Effect.LOOSENS, reach="this browser", says="resume agents")
def resume(call: Call) -> Paused:
    """Let agents go on."""
    call.hub.supervisor.resume()
    return {"paused": False}


@action(
    "handoff",
    effect=Effect.READS,
    example="'Please sign in'",
    says='ask the person: "{message}"',
    timeout_ms=600_000,
    is_step=True,
)
def handoff(call: Call, message: Annotated[str, Param("What you need them to do")]) -> HandedBack:
    """Ask the person to do something in the work tab, and wait until they have.

    The tab comes to the front, and agents are paused meanwhile. --timeout is ten minutes here.
    """
    with call.tabs.work(leaving=True) as page:
        call.tabs.link.browser.focus_tab(page.id, call.deadline)
    call.progress("Waiting for the person")
    words = one_line(message, 500)
    decision = undecided(0, f"hand over {urls.site_of(page.url)}: {words}")
    request = Handoff(call.session.name, words, page.id, page.url, decision)
    call.record.happens_on(page.url)
    call.record.refresh()
    call.hub.sends.forget(page.id)
    with ExitStack() as watch:
        if call.tabs.link.browser.holds_requests:
            touched = watch.enter_context(call.hub.outbox.handed_over(page.id))
            watch.enter_context(by_hand.watching(page, touched, call.deadline.remaining()))
        try:
            call.hub.supervisor.hand_off(request, call.deadline)
        except LsearchError as error:
            if error.code == "timeout":
                call.record.decided(decision | {"answer": "unanswered"})
            raise
    if decision["answer"] == "refused":
        call.record.decided(decision)
        raise refusal(decision["reason"] or "")
    return {"done": True, "targetId": page.id}


def _waiting(call: Call, session: str | None) -> list[Handoff]:
    those = [it for it in list(call.hub.supervisor.handoffs) if session in (None, it.session)]
    if not those:
        who = "That agent is not" if session else "No agent is"
        raise LsearchError("invalid_argument", f"{who} waiting.", "Nothing needs doing.")
    return those


@action("handoff done", effect=Effect.LOOSENS, reach="this browser", says="hand the browser back")
def handoff_done(call: Call) -> Finished:
    """Tell the waiting agent that you have finished."""
    call.hub.supervisor.finish_handoffs(waiting := _waiting(call, None))
    return {"finished": len(waiting)}


# It ends the pause that guards what the person may be typing, so it is theirs alone to give.
@action(
    "handoff decline",
    effect=Effect.LOOSENS,
    reach="this browser",
    example="--reason 'Wrong account'",
    says="decline a handoff",
    is_answer=True,
)
def handoff_decline(
    call: Call,
    name: Annotated[str | None, Param("Whose; else every waiting agent's", session=True)] = None,
    *,
    reason: Annotated[str, Param("Told to the agent", "TEXT")] = "",
) -> Finished:
    """Tell the waiting agent that you will not. It gets `action_denied`."""
    for one in (waiting := _waiting(call, name)):
        said = one_line(reason, 1000) or None
        one.decision.update({"answer": "refused", "by": call.caller.source, "reason": said})
    call.hub.supervisor.finish_handoffs(waiting)
    return {"finished": len(waiting)}
