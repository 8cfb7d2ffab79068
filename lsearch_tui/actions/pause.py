"""Holding agents back while the person works."""

from typing import Annotated, NotRequired, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.overview import FOR_EVER
from lsearch_tui.page import by_hand
from lsearch_tui.supervision.approvals import refusal, undecided
from lsearch_tui.supervision.notices import WAITING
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


def _hand_off(call: Call, message: str) -> Handoff:
    hub, link = call.hub, call.tabs.link
    with call.tabs.work(leaving=True) as page:
        link.browser.focus_tab(page.id, call.deadline)
    words = one_line(message, 500)
    decision = undecided(0, f"hand over {urls.site_of(page.url)}: {words}")
    request = Handoff(call.session.name, words, page.id, page.url, decision, call.params)
    hub.sends.forget(page.id)
    if link.browser.holds_requests:
        touched = request.watch.enter_context(hub.outbox.handed_over(page.id))
        request.watch.enter_context(by_hand.watching(page, touched, FOR_EVER))

    def end_with_browser() -> None:
        if link.lost.error:
            hub.supervisor.finish_handoffs([request], link.lost.error)
            hub.supervisor.forget_handoff(request.session)

    request.watch.enter_context(link.lost.waking(end_with_browser))
    hub.supervisor.hand_off(request)
    end_with_browser()
    return request


@action(
    "handoff",
    effect=Effect.READS,
    example="'Please sign in'",
    says='ask the person: "{message}"',
    timeout_ms=600_000,
    is_step=True,
    hands_over=True,
)
def handoff(call: Call, message: Annotated[str, Param("What you need them to do")]) -> HandedBack:
    """Ask the person to do something in the work tab, and wait until they have.

    The tab comes to the front, and agents are paused until the person hands it back. --timeout is
    ten minutes here; after that, the same command goes on waiting.
    """
    supervisor, session = call.hub.supervisor, call.session.name
    request = supervisor.handoff_to_take_up(session, call.params) or _hand_off(call, message)
    call.announce(WAITING)
    call.record.happens_on(request.url)
    call.record.refresh()
    try:
        failure = call.deadline.result(request.ended, "waiting for the person")
    except LsearchError as error:
        if error.code == "timeout":
            call.record.decided(request.decision | {"answer": "unanswered"})
            error.hint = "Agents stay paused until they finish. Give the same `handoff` to wait on."
        raise
    supervisor.forget_handoff(session)
    if failure:
        raise LsearchError(failure.code, failure.message, failure.hint)
    if request.decision["answer"] == "refused":
        call.record.decided(request.decision)
        raise refusal(request.decision["reason"] or "")
    return {"done": True, "targetId": request.tab}


def _waiting(call: Call, session: str | None) -> list[Handoff]:
    if not (those := call.hub.supervisor.handoffs_of(session)):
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
