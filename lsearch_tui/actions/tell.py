"""A word from the person to one agent."""

from typing import Annotated, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import printable
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call


class Told(TypedDict):
    session: str
    unread: int


@action(
    "tell",
    effect=Effect.LOOSENS,
    reach="this browser",
    example="default 'Use the blue one'",
    says='tell the agent: "{text}"',
)
def tell(
    call: Call,
    name: Annotated[str, Param("The agent's session", "SESSION", session=True)],
    text: Annotated[str, Param("What it should know", whole=True)],
) -> Told:
    """Tell an agent something. It arrives once, as `fromPerson` in that agent's next result."""
    call.hub.sessions.find_agent(name)
    if not (words := printable(text).strip()):
        raise LsearchError("invalid_argument", "The message is empty.", "Say something.")
    return {"session": name, "unread": call.hub.messages.leave(name, words)}
