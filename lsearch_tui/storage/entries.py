"""What the journal holds of one action. Nothing secret is in it."""

from typing import Literal, TypedDict

Answer = Literal["waiting", "allowed", "refused", "unanswered", "withdrawn"]
Source = Literal["workbench", "cli", "mcp", "python"]
# "stopped" is by a rule, with nobody asked. "failed" may or may not have arrived.
Fate = Literal["waiting", "sent", "refused", "unanswered", "stopped", "failed"]
PAGES_OWN = "send"  # in place of an action's name, for a write that no recent action explains


class CardField(TypedDict):
    label: str  # the page's, or else the name
    name: str  # in the request
    value: str
    typed: bool  # by an agent


class Decision(TypedDict):
    """A card, and what became of it."""

    id: int  # the approval's
    asked: str  # its summary, such as "submit a form to shop.example"
    element: str | None  # as the card named it
    concern: str | None  # why it was a question
    answer: Answer
    by: Source | Literal["standing"] | None  # where it was answered, or by an earlier approval
    reason: str | None  # the person's words
    standing: str | None  # what the standing approval covers, if this made or used one


class Send(TypedDict):
    """A request that writes, or any other that was held."""

    time: str  # when the page made it
    method: str
    url: str
    site: str
    fate: Fate
    status: int | None  # of the answer
    note: str | None  # why it was stopped or failed
    fields: list[CardField]  # the weightiest first
    times: int
    approval: Decision | None


class Details(TypedDict):
    why: str | None  # the agent's own words, which nothing has checked
    task: str | None  # the words of the session's task
    element: str | None  # what it acted on, such as 'button "Remove"'
    row: str | None  # the row, card or item that holds that
    ledTo: str | None  # the other page that its tab showed afterwards
    inputSent: bool  # It failed, though its input may have reached the page.
    approvals: list[Decision]  # of the action itself
    sends: list[Send]  # these can grow and change after the action has ended
    sendsSeen: bool  # False where some could not be: in WebKit, from a worker, in format 1
    step: str | None  # a line of a batch that does it again, aimed by words


class Entry(Details):
    id: int
    time: str
    session: str
    source: str
    action: str
    summary: str
    url: str | None
    outcome: str  # "ok", an error code, "running" or "interrupted"
    ms: int
    command: str
    message: str | None  # the error's


def no_details() -> Details:
    return {
        "why": None,
        "task": None,
        "element": None,
        "row": None,
        "ledTo": None,
        "inputSent": False,
        "approvals": [],
        "sends": [],
        "sendsSeen": False,
        "step": None,
    }
