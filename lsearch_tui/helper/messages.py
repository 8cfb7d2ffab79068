"""What the helper tells a client besides a result: a call's notices, and a workbench's events.

The core's types are imported for the type checker alone, so that a client starts without the core.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NotRequired, TypeAlias, TypedDict

if TYPE_CHECKING:
    from lsearch_tui.actions.read import Read
    from lsearch_tui.actions.search import Searched
    from lsearch_tui.actions.snapshot import Snapshot
    from lsearch_tui.core.overview import Overview, Tab
    from lsearch_tui.core.stored.store import Entry
    from lsearch_tui.core.supervising.approvals import Approval
    from lsearch_tui.search.report import EngineNews

    class EngineNotice(EngineNews):
        type: Literal["engine"]


class ProgressNotice(TypedDict):
    type: Literal["progress"]
    message: str
    done: int | None
    total: int | None


class ApprovalNotice(TypedDict):
    type: Literal["approval"]
    approval: Approval
    workbench: bool  # one is open, and will put it to the person


class PartialNotice(TypedDict):
    type: Literal["partial"]
    result: Mapping[str, object]


class AdviceNotice(TypedDict):
    type: Literal["advice"]
    message: str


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


Notice: TypeAlias = "ProgressNotice | ApprovalNotice | PartialNotice | EngineNotice | AdviceNotice"
Event: TypeAlias = StateEvent | TabsEvent | EntryEvent | LaggedEvent
