"""What a request hook is asked, and what it may answer. See `Page.hook_requests`."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from lsearch_tui.base.errors import LsearchError

Answer = Literal["allow", "block", "hold"]
# A way out of a page that no hook sees: an open WebSocket, a worker that was already running, a
# document older than the connection, or the browser has no hook for it at all.
UnheldRoute = Literal["socket", "worker", "old page", "browser"]


@dataclass(frozen=True)
class Sender:
    """Where a request comes from."""

    tabs: tuple[str, ...] = ("",)  # its tab, then the one that opened that, and so on
    page_url: str = ""  # of that tab's top document
    document: int = 0  # counts up with each top document, once its response has come


@dataclass(eq=False)
class PausedRequest:
    """A request that has not left the browser. Each step of a redirect is one of its own."""

    url: str
    method: str
    # "document" (a frame's too), "fetch" (XHR too), "ping", "image", "script", "other", …
    # "websocket" stands for all that a new socket would send.
    kind: str
    is_top_document: bool
    headers: Mapping[str, str] = field(repr=False)  # lower-case names
    body: bytes | None = field(default=b"", repr=False)  # None if the browser does not show it
    from_shared_worker: bool = False  # Such a worker may be serving the person's tabs too.
    redirected_from: str | None = None  # the address of a released request that led here
    created_by: str | None = None  # the address of the POST whose answer said it made this one
    is_fresh: bool = False  # The hook says so of a top document that owes nothing to any input.
    sender: Sender = field(default_factory=Sender)
    meets_one_tab: bool = False  # though from a shared worker, whose other tabs are not asked
    # What the command that waits for a top document fails with, if that is blocked or refused.
    error: LsearchError | None = None
    decide: Callable[[bool], None] = field(init=False, repr=False)
    decided: Future[bool] = field(default_factory=Future, repr=False)  # by whatever means
    # Of one that was released: whether it has left, and then why it failed, or None if it did not.
    has_left: bool = False
    outcome: Future[str | None] = field(default_factory=Future, repr=False)

    def release(self) -> None:
        """Send a held request, if the site rules still allow it. The first decision stands."""
        self.decide(True)

    def refuse(self) -> None:
        self.decide(False)

    def end(self, failure: str | None = None) -> None:
        """For the driver, or whoever gives up waiting for it to leave."""
        with suppress(InvalidStateError):
            self.outcome.set_result(failure)


RequestHook = Callable[[PausedRequest], Answer]
