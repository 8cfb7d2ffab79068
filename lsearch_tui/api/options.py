"""What every method takes besides its action's own parameters."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypedDict

StrPath = str | PathLike[str]


class CallOptions(TypedDict, total=False):
    timeout: int  # ms
    approval_timeout: int  # ms
    target: str  # a tab's id, instead of the work tab
    session: str  # another session's tab and refs, for this call
    why: str  # your reason, for the person's card and the journal
    on_notice: Callable[[dict[str, Any]], object]  # hears progress, and of waiting for approval
