"""What lsearch needs of a browser. Everything above this package speaks only these terms.

A driver is safe to use from many threads. Every method that waits takes a deadline, and fails
with an `LsearchError`: `browser_disconnected` as soon as the browser is gone, `target_not_found`
or `page_crashed` as soon as the tab is, and `unsupported` for what this browser cannot do.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.logs import SeenWrite
from lsearch_tui.browser.page import Page, TabInfo, unsupported
from lsearch_tui.browser.request_work import LongPolls

# The keys of the DevTools protocol's Cookie: name, value, domain, path, expires, httpOnly, …
Cookie = dict[str, Any]

_CLOSING_SECONDS = 5


@dataclass(frozen=True)
class Installed:
    brand: str  # "chrome", "chromium", "edge", "brave", "firefox", "webkit"
    path: str


@dataclass(frozen=True)
class LaunchPlan:
    profile: str
    port: int  # 0 takes any free one
    brand: str | None = None
    executable: str | None = None
    headless: bool = False
    url: str = "about:blank"
    # Start it as a person would, so that connecting raises its dialog. That takes a window.
    asks_consent: bool = False
    throwaway: bool = False  # It touches no keyring, and makes no requests of its own.
    private: bool = False  # Listen at `Driver.private_socket`, if there is one, and on no port.
    # For the demo: http://*.example is this port of loopback, and no other name is found.
    examples_port: int | None = None


@dataclass(frozen=True)
class Started:
    pid: int
    url: str  # what `Driver.connect` takes
    executable: str
    headless: bool  # also true when there was no display to open a window on


@dataclass(frozen=True)
class Endpoint:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    asks_consent: bool = False  # connecting raises the browser's own dialog


@dataclass
class Listener:
    """Called from the driver's own threads, so none of these may block or call the browser."""

    closed: Callable[[LsearchError], None] = lambda error: None
    tabs_changed: Callable[[], None] = lambda: None
    # A page opened a tab: (the new tab, its opener). Comes before `tabs_changed`.
    tab_opened: Callable[[str, str], None] = lambda tab, opener: None
    tab_closed: Callable[[str], None] = lambda tab: None
    # A tab's dialog opened or closed.
    dialog_changed: Callable[[str], None] = lambda tab: None
    # A write has begun, or there is more to know of it: (its tab and the openers, the write).
    wrote: Callable[[tuple[str, ...], SeenWrite], None] = lambda tabs, write: None


class Browser(ABC):
    """One live connection. A `context` is an isolated cookie jar; None is the profile's own."""

    product: str  # "Chrome/156.0.8078.73"
    warning: str | None = None  # for whoever connects it, such as that it is too old
    holds_requests = False  # Its pages have `hook_requests`.
    keeps_tab_ids = False  # from one connection to the next; if not, lsearch's tabs go with it

    @cached_property
    def long_polls(self) -> LongPolls:
        return LongPolls()

    def tell_of_write(self, tabs: tuple[str, ...], write: SeenWrite) -> None:  # noqa: B027
        """For its pages: pass this on to the listener."""

    @abstractmethod
    def tabs(self, deadline: Deadline) -> list[TabInfo]:
        """Every tab, without attaching to any."""

    @abstractmethod
    def new_tab(self, deadline: Deadline, context: str | None = None) -> Page:
        """A blank tab in the background. The person's focus stays where it is."""

    @abstractmethod
    def page(self, tab: str, deadline: Deadline) -> Page:
        """The one `Page` of this tab, attaching on first use."""

    @abstractmethod
    def close_tab(self, tab: str, deadline: Deadline) -> None:
        """Close it, even if it is stuck or shows a dialog. `tabs` no longer lists it afterwards."""

    @contextmanager
    def temporary_tab(self, deadline: Deadline, context: str | None = None) -> Iterator[Page]:
        page = self.new_tab(deadline, context)
        try:
            yield page
        finally:
            with suppress(LsearchError):
                self.discard_tab(page.id, Deadline(_CLOSING_SECONDS))

    def discard_tab(self, tab: str, deadline: Deadline) -> None:
        """Close a tab that was only a means, and of which nobody is told."""
        self.close_tab(tab, deadline)

    @abstractmethod
    def focus_tab(self, tab: str, deadline: Deadline) -> None: ...

    @abstractmethod
    def ping(self, deadline: Deadline) -> None:
        """Return once the browser has answered something."""

    def new_context(self, deadline: Deadline) -> str:
        raise unsupported("keep isolated sessions")

    def close_context(self, context: str, deadline: Deadline) -> None:
        raise unsupported("keep isolated sessions")

    def check_enforceable(self, rules: SiteRules) -> None:
        """Raise `unsupported` unless `Page.restrict` can hold these rules in full."""
        if rules.restrictive:
            raise unsupported("enforce site rules")

    @abstractmethod
    def disconnect(self) -> None:
        """Let go at once, failing every wait. The browser keeps running."""

    @abstractmethod
    def quit(self, deadline: Deadline) -> None:
        """Ask the browser to save its profile and exit."""


class Driver(ABC):
    """Finds, starts and connects to one family of browsers."""

    family: str  # "chromium"
    brands: tuple[str, ...]
    note: str  # a sentence for `doctor`
    default_port: int
    profile_markers: tuple[str, ...] = ()  # lock files that a killed browser leaves in its profile
    usual_everyday: Endpoint | None = None  # where an everyday browser listens, as a rule

    @abstractmethod
    def installed(self, env: Mapping[str, str]) -> list[Installed]:
        """The executables found, best first, beginning with any that `env` names."""

    @abstractmethod
    def start(self, plan: LaunchPlan, deadline: Deadline) -> Started:
        """Start a detached browser and wait until it listens. Runs in the caller's process.

        A browser that exits gives `browser_start_failed` with its own words; one that is not
        found, or a port that is taken, gives `invalid_argument`.
        """

    @abstractmethod
    def locate(self, address: str, headers: Mapping[str, str], deadline: Deadline) -> Endpoint:
        """Resolve a port or URL, without doing anything that could raise a consent dialog."""

    def private_socket(self, profile: str) -> str | None:
        """The Unix socket of a private browser on this profile. None if it needs a port."""
        return None

    def everyday_profiles(self, brand: str | None, env: Mapping[str, str]) -> list[str]:
        """The existing user-data folders of the person's everyday browsers, best first."""
        return []

    def locate_in_profile(self, profile: str, deadline: Deadline) -> Endpoint:
        """Where the browser running on this profile listens, again without raising a dialog.

        A profile that may not be read gives `io_error`.
        """
        raise unsupported("share an everyday profile")

    @abstractmethod
    def connect(self, endpoint: Endpoint, listener: Listener, deadline: Deadline) -> Browser:
        """Open exactly one connection, with no retry, and see the browser answer on it.

        With `asks_consent` the failures are `browser_approval_denied`, `browser_approval_timeout`
        and `browser_connection_failed`; otherwise `websocket_error`.
        """
