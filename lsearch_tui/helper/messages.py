"""What crosses the socket as JSON, besides results and notices: requests, and a workbench's events.

The core's types are imported for the type checker alone, so that a client starts without the core.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias, TypedDict

if TYPE_CHECKING:
    from lsearch_tui.actions.read import Read
    from lsearch_tui.actions.search import Searched
    from lsearch_tui.actions.snapshot import Snapshot
    from lsearch_tui.core.overview import Overview, Tab
    from lsearch_tui.storage.entries import Entry


class Identity(TypedDict):
    source: Literal["workbench", "mcp", "python"]
    env: dict[str, str]
    cwd: str
    token: str  # of an open workbench
    throwaway: bool
    passphrase: str | None


class CallRequest(TypedDict):
    do: Literal["call"]
    action: str
    params: dict[str, Any]
    options: dict[str, Any]
    canAsk: bool
    keepsInput: bool


class HoldRequest(TypedDict):
    do: Literal["hold"]
    session: str | None


class SuperviseRequest(TypedDict):
    do: Literal["supervise"]


class ViewRequest(TypedDict):
    do: Literal["view"]
    tab: str


class TextRequest(TypedDict):
    do: Literal["text"]
    tab: str
    known: int | None  # the stamp of the text that the workbench has


class Opened(TypedDict):
    """The first answer to a request that stands until its client leaves."""

    type: Literal["opened"]
    token: NotRequired[str]


class StateEvent(TypedDict):
    type: Literal["state"]
    state: Overview


class TabsEvent(TypedDict):
    type: Literal["tabs"]
    tabs: list[Tab]


class EntryEvent(TypedDict):
    type: Literal["entry"]
    entry: Entry
    result: NotRequired[Searched | Read | Snapshot]


class LaggedEvent(TypedDict):
    type: Literal["lagged"]


# On the wire, a request and its sender's `Identity` are one object.
HelperRequest: TypeAlias = CallRequest | HoldRequest | SuperviseRequest | ViewRequest | TextRequest
Event: TypeAlias = StateEvent | TabsEvent | EntryEvent | LaggedEvent
