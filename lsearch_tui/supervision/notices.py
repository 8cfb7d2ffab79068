"""What a caller is told while its request runs. Clients import this, so it loads nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from lsearch_tui.search.report import EngineNews
    from lsearch_tui.supervision.approvals import Approval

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


class AsideNotice(TypedDict):
    """The work tab holds input that the caller asked to keep, so this tab is used instead."""

    type: Literal["aside"]
    targetId: str


Notice: TypeAlias = (
    "ProgressNotice | ApprovalNotice | PartialNotice | EngineNotice | AdviceNotice | AsideNotice"
)
# For a wait that brings no card of its own.
WAITING = ProgressNotice(type="progress", message="Waiting for the person", done=None, total=None)
