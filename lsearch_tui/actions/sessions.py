"""Sessions, which let agents work side by side."""

from typing import Annotated, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import DEFAULT, WORKBENCH
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import overview
from lsearch_tui.core.call import Call
from lsearch_tui.core.overview import SessionView

Name = Annotated[str, Param("The session's name")]


class SessionList(TypedDict):
    sessions: list[SessionView]


class NewSession(TypedDict):
    session: SessionView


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


@action(
    "sessions close",
    effect=lambda call: Effect.LOOSENS if call.params["name"] == WORKBENCH else Effect.TIGHTENS,
    example="research",
    says="close the session {name}",
)
def close_session(call: Call, name: Name) -> ClosedSession:
    """Close a session and the tabs that it opened."""
    if name != DEFAULT and all(session.name != name for session in call.hub.sessions.all()):
        raise LsearchError("session_not_found", f"There is no session {one_line(name, 64)!r}.")
    return {"session": name, "closedTabs": call.hub.close_session(name, call.deadline)}
