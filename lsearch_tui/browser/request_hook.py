"""What a request hook is asked, and what it may answer. See `Page.hook_requests`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from lsearch_tui.base.errors import LsearchError

Answer = Literal["allow", "block", "hold"]


@dataclass(eq=False)
class PausedRequest:
    """A request that has not left the browser. Each step of a redirect is one of its own."""

    url: str
    method: str
    kind: str  # "document" (a frame's too), "fetch" (XHR too), "image", "script", "other", …
    is_top_document: bool
    headers: Mapping[str, str] = field(repr=False)  # lower-case names
    body: bytes | None = field(default=None, repr=False)  # as much as the browser shows
    from_shared_worker: bool = False  # Such a worker may be serving the person's tabs too.
    # What the command that waits for a top document fails with, if that is blocked or refused.
    error: LsearchError | None = None
    decide: Callable[[bool], None] = field(init=False, repr=False)

    def release(self) -> None:
        """Send a held request, if the site rules still allow it. The first decision stands."""
        self.decide(True)

    def refuse(self) -> None:
        self.decide(False)


RequestHook = Callable[[PausedRequest], Answer]
