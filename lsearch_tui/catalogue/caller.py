"""Who is asking, with which global options, and what can be asked of them in return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from lsearch_tui.base.deadline import Cancellation
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Command
from lsearch_tui.catalogue.params import Param
from lsearch_tui.storage.entries import Source

DEFAULT, WORKBENCH = "default", "workbench"  # sessions
DEFAULT_TIMEOUT_MS = 15_000
DEFAULT_APPROVAL_TIMEOUT_MS = 90_000
MAX_WHY_CHARS = 1000


@dataclass
class Caller:
    source: Source
    cwd: str
    env: Mapping[str, str]
    # Has the caller's own process do something (helper/caller_tasks.py): name, argument, data.
    do_task: Callable[[str, str, bytes], bytes]
    notify: Callable[[Any], None] = lambda notice: None
    # Says how many seconds may pass before the caller should think the helper frozen.
    expect: Callable[[float], None] = lambda seconds: None
    # Told before anything is sent, so that it knows even if the helper dies.
    sending: Callable[[], None] = lambda: None
    # Asked only when the policy is locked.
    passphrase: Callable[[], str | None] = lambda: None
    # It can put an approval to the person itself, as an MCP client with elicitation can.
    can_ask: bool = False
    # It only means to read, so it loads no page over a half-filled form.
    keeps_input: bool = False
    # Its --cdp browser is a throwaway that it started, which holds no logins.
    throwaway: bool = False
    # An action's result as its `format` parameter asks, in a face that has formats of its own.
    as_text: Callable[[str, Any, Any], str | None] = lambda action, result, params: None
    cancellation: Cancellation = field(default_factory=Cancellation)

    @property
    def is_person(self) -> bool:
        return self.source == "workbench"

    @property
    def usual_session(self) -> str:
        return WORKBENCH if self.is_person else DEFAULT


@dataclass(frozen=True)
class Options:
    cdp: str | None = None
    browser: str = "auto"
    target: str | None = None
    session: str | None = None
    timeout: int | None = None
    approval_timeout: int | None = None
    why: str | None = None


def _options(
    _: None,
    *,
    cdp: Annotated[
        str | None, Param("Use this browser instead of the chosen one", "PORT|URL")
    ] = None,
    browser: Annotated[
        str, Param("auto, chromium, chrome, edge, brave, firefox or webkit", "NAME")
    ] = "auto",
    target: Annotated[str | None, Param("Use this tab instead of the work tab", "ID")] = None,
    session: Annotated[
        str | None, Param("Work with this session's own tab and refs", "NAME")
    ] = None,
    timeout: Annotated[
        int | None, Param(f"Time allowed (default {DEFAULT_TIMEOUT_MS})", "MS", minimum=1)
    ] = None,
    approval_timeout: Annotated[
        int | None,
        Param(f"Time to wait for approval (default {DEFAULT_APPROVAL_TIMEOUT_MS})", "MS"),
    ] = None,
    why: Annotated[
        str | None, Param("Your reason, for the person's card and the journal", "TEXT")
    ] = None,
) -> None:
    """The options that every action takes."""


OPTIONS = Command("lsearch", _options, "Set up", "")


def options_from(given: Mapping[str, Any]) -> Options:
    options = Options(**OPTIONS.check(given))
    if len(options.why or "") > MAX_WHY_CHARS:
        message = f"`why` may have {MAX_WHY_CHARS:,} characters at most."
        raise LsearchError("too_large", message, "Say it in a sentence. Nothing was done.")
    return options
