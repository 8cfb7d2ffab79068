"""Sessions, which let agents work side by side."""

from typing import Annotated, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.caller import WORKBENCH
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.overview import SessionView

Name = Annotated[str, Param("The session's name")]
Agent = Annotated[str, Param("The agent's session", session=True)]


class SessionList(TypedDict):
    sessions: list[SessionView]


class NewSession(TypedDict):
    session: SessionView


class PausedSession(TypedDict):
    session: str
    paused: bool


class ClosedSession(TypedDict):
    session: str
    closedTabs: int


@action("sessions list", effect=Effect.INSPECTS)
def list_sessions(call: Call) -> SessionList:
    """List the sessions. Naming one with --session is enough to start it."""
    listed = [it for it in call.hub.sessions.all() if it.name != WORKBENCH or call.caller.is_person]
    return {"sessions": [overview.session_view(call.hub, session) for session in listed]}


@action(
    "sessions new",
    effect=Effect.TIGHTENS,
    example="research --isolated",
    says="start the session {name}",
)
def new_session(
    call: Call,
    name: Name,
    *,
    isolated: Annotated[bool, Param("Give it empty cookies and storage, which go with it")] = False,
) -> NewSession:
    """Start a session, which has its own tab and refs."""
    return {"session": overview.session_view(call.hub, call.hub.sessions.create(name, isolated))}


def _effect_of_closing(call: Call) -> Effect:
    name = call.params["name"]
    lifts_pause = call.hub.supervisor.is_paused_by_name(name)
    return Effect.LOOSENS if name == WORKBENCH or lifts_pause else Effect.TIGHTENS


@action(
    "sessions close",
    effect=_effect_of_closing,
    example="research",
    says="close the session {name}",
)
def close_session(call: Call, name: Name) -> ClosedSession:
    """Close a session and the tabs that it opened."""
    call.hub.sessions.find(name)
    if call.hub.supervisor.handoffs_of(name) and not call.caller.is_person:
        raise LsearchError("paused", "The person is working in that session's tab, so it stays.")
    return {"session": name, "closedTabs": call.hub.close_session(name, call.deadline)}


def _set_paused(call: Call, name: str, *, is_paused: bool) -> PausedSession:
    call.hub.supervisor.pause_by_name(call.hub.sessions.find_agent(name).name, is_paused=is_paused)
    return {"session": name, "paused": is_paused}


@action("sessions pause", effect=Effect.TIGHTENS, example="default", says="pause this agent")
def pause_session(call: Call, name: Agent) -> PausedSession:
    """Hold one agent's commands, as `pause` holds them all."""
    return _set_paused(call, name, is_paused=True)


@action(
    "sessions resume",
    effect=Effect.LOOSENS,
    reach="this browser",
    example="default",
    says="resume this agent",
)
def resume_session(call: Call, name: Agent) -> PausedSession:
    """Let an agent that was paused by name go on."""
    return _set_paused(call, name, is_paused=False)
