"""What a tab has logged and requested, as drivers report it. Nothing here is redacted yet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
Headers = list[tuple[str, str]]

MAX_MESSAGES = 1000
MAX_EXCHANGES = 2000
MAX_TEXT_CHARS = 10_000  # of one message, URL, header or request body


@dataclass(frozen=True)
class Log(Generic[T]):
    entries: list[T]  # oldest first
    dropped: int = 0  # how many older ones there were

    @property
    def count(self) -> int:
        return self.dropped + len(self.entries)

    def after(self, count: int) -> "Log[T]":
        """What was added since the log had this `count`."""
        return Log(self.entries[max(0, count - self.dropped) :], max(0, self.dropped - count))


@dataclass(frozen=True)
class ConsoleMessage:
    time: float  # seconds since the epoch
    level: str  # "debug", "log", "info", "warning" or "error"
    text: str
    url: str = ""
    line: int | None = None


@dataclass
class Exchange:
    """One request and its response. Each step of a redirect is an exchange of its own."""

    id: int
    time: float
    method: str
    url: str
    kind: str  # "document", "script", "fetch", …
    request_headers: Headers = field(default_factory=list)
    request_body: str | None = None
    request_size: int = 0
    status: int | None = None
    status_text: str = ""
    protocol: str = ""
    mime_type: str = ""
    response_headers: Headers = field(default_factory=list)
    server_address: str = ""
    size: int = 0  # of the body, decoded
    error: str | None = None
    ms: float | None = None  # None while it is under way
    # Milliseconds by HAR's phases (blocked, dns, connect, ssl, send, wait), where they are known.
    phases: dict[str, float] = field(default_factory=dict)


class Write(NamedTuple):
    exchange: Exchange
    is_earlier: bool  # than the latest input


@dataclass(eq=False)
class SeenWrite:
    """A request other than a read, or a message on a WebSocket, as a listener follows it."""

    exchange: Exchange  # The driver goes on filling it in.
    follows_input: bool  # to its document
    is_habit: bool  # a heartbeat or a poll
    is_message: bool
    is_redirected: bool  # It is a later step of another.
    let_driver_finish: Callable[[], None]  # the event that it has just told of
    is_new: bool = True


def header(name: str, value: str) -> tuple[str, str]:
    """Most headers repeat, so requests share them."""
    return _shared((name, clipped(value)))


@lru_cache(maxsize=256)
def _shared(pair: tuple[str, str]) -> tuple[str, str]:
    return pair


def clipped(text: str) -> str:
    return text if len(text) <= MAX_TEXT_CHARS else text[:MAX_TEXT_CHARS] + "…"
