"""Choosing a browser, and letting it go."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, NotRequired, TypedDict, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.files import write_whole
from lsearch_tui.browser import transport
from lsearch_tui.browser.driver import Driver, Endpoint, LaunchPlan
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.browser.processes import claim_port, end_process_tree
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import everyday, overview, routing
from lsearch_tui.core.call import Call
from lsearch_tui.core.connecting import managed, remote
from lsearch_tui.reading import worker
from lsearch_tui.storage.state import BUILT_IN_PROFILES, Choice, Mode

CONSENT_SECONDS = 60.0
START_TIMEOUT_MS = 30_000
SHORTEST_TOKEN = 8  # Shorter values in an address are options such as `true`, and not worth hiding.


class EndpointView(TypedDict):
    backend: str
    websocket_url: str
    source: str


class Connected(TypedDict, total=False):
    """`connect --managed` answers as `launch` does."""

    endpoint: EndpointView
    connection: dict[str, Any] | None
    config: str
    alreadyRunning: bool
    pid: int
    profile: str
    persisted: bool
    mode: str
    headless: bool
    note: str


class Launched(TypedDict):
    alreadyRunning: bool
    pid: int
    profile: str
    endpoint: EndpointView
    persisted: bool
    mode: str
    headless: bool
    note: NotRequired[str]


class Disconnected(TypedDict):
    disconnected: bool
    browserClosed: bool


class StatusResult(TypedDict):
    status: overview.Status


def endpoint_view(driver: Driver, url: str, source: str) -> EndpointView:
    return {"backend": driver.family, "websocket_url": remote.without_tokens(url), "source": source}


def connection_view(choice: Choice) -> dict[str, Any]:
    if choice.mode == "endpoint":
        return {"mode": "endpoint"}
    extra = {"port": choice.port, "browser_path": choice.browser_path}
    return {
        "mode": choice.mode,
        "profile": choice.folder,
        **(extra if choice.mode == "managed" else {}),
    }


def callers_path(call: Call, path: str) -> str:
    return os.path.abspath(os.path.join(call.caller.cwd, os.path.expanduser(path)))


def executable_path(call: Call, path: str | None) -> str | None:
    """A bare name is left for the caller's PATH to find."""
    return callers_path(call, path) if path and os.sep in path else path


def closing_command(folder: str) -> str:
    return f"lsearch cleanup --kill --profile {shlex.quote(folder)}"


def _saved(call: Call, mode: Mode) -> tuple[str, Choice]:
    """The profile that a choice of this kind belongs to, and what is remembered of it."""
    call.hub.carry_over()
    state, wanted = call.hub.state.read(), call.options.browser
    name = state.active if state.choice and state.choice.mode == mode else None
    name = name if name and wanted == "auto" else BUILT_IN_PROFILES[mode]
    choice = state.profiles.get(name)
    if choice is None or (
        wanted != "auto" and driver_for(wanted) is not driver_for(choice.browser)
    ):
        return name, Choice(mode, wanted)
    if wanted in ("auto", choice.browser):
        return name, choice
    folder = choice.folder if mode == "managed" else None
    return name, replace(choice, browser=wanted, browser_path=None, folder=folder)


def _brand(driver: Driver, browser: str) -> str | None:
    return None if browser in ("auto", driver.family) else browser


def _adopt(call: Call, driver: Driver, endpoint: Endpoint, name: str, choice: Choice) -> None:
    link = call.hub.connection.dial(driver, endpoint, call.deadline)
    try:
        call.deadline.check_cancelled()
        link.browser.check_enforceable(call.hub.policy_for(name).rules)
    except LsearchError:
        if link not in call.hub.connection.links():
            link.browser.disconnect()
        raise
    call.hub.connection.choose(link, name, choice)
    call.hub.enforce_policy(call.deadline)
    worker.warm()


def _warning(call: Call) -> str | None:
    return link.browser.warning if (link := call.hub.connection.chosen) else None


def _note(result: Connected, words: str | None) -> None:
    if words:
        result["note"] = f"{result.get('note', '')} {words}".lstrip()


def _connected(call: Call, driver: Driver, endpoint: Endpoint, choice: Choice) -> Connected:
    result: Connected = {
        "endpoint": endpoint_view(driver, endpoint.url, choice.mode),
        "connection": connection_view(choice),
        "config": str(call.hub.state.path),
    }
    _note(result, _warning(call))
    return result


def _connect_existing(call: Call, name: str, choice: Choice) -> Connected:
    everyday.check_profile(call.hub, call.admission, name)
    driver = driver_for(choice.browser)
    usual = driver.everyday_profiles(_brand(driver, choice.browser), call.caller.env)
    failures: dict[str, LsearchError] = {}

    def connect_to(endpoint: Endpoint, folder: str) -> Connected:
        call.progress("Choose Allow in the browser's dialog")
        _adopt(call, driver, endpoint, name, chosen := replace(choice, folder=folder))
        result = _connected(call, driver, endpoint, chosen)
        if call.hub.policy_for(name).mode == "allow":
            _note(result, "The mode `allow` was chosen, so agents send from it without asking.")
        return result

    for folder in [choice.folder] if choice.folder else usual:
        try:
            endpoint = driver.locate_in_profile(folder, call.deadline)
        except LsearchError as error:
            failures[folder] = error
        else:
            return connect_to(endpoint, folder)
    for folder, failure in failures.items():
        # macOS hides a browser's folder from most programs. Its dialog still asks the person.
        if failure.code == "io_error" and folder in usual and driver.usual_everyday:
            try:
                return connect_to(driver.usual_everyday, folder)
            except LsearchError as error:
                raise failure if error.code == "browser_connection_failed" else error from None
    raise next(iter(failures.values()), None) or LsearchError(
        "browser_not_found",
        "No everyday profile of that browser was found.",
        "Name its user-data folder with --profile DIR.",
    )


def _connect_endpoint(
    call: Call, name: str, choice: Choice, address: str, headers: Mapping[str, str]
) -> Connected:
    everyday.check_address(call.hub, call.admission, address, call.deadline)
    driver = driver_for(choice.browser)
    tokens = remote.tokens(address, headers)
    for token in tokens:
        if len(token) >= SHORTEST_TOKEN:
            call.hub.vault.conceal(token)
    endpoint = driver.locate(address, headers, call.deadline)
    choice = replace(choice, address=remote.without_tokens(address), has_token=bool(tokens))
    _adopt(call, driver, endpoint, name, choice)
    result = _connected(call, driver, endpoint, choice)
    if tokens:
        try:
            call.keyring.set(f"endpoint:{name}", [address, dict(headers)])
        except LsearchError as error:
            _note(result, f"{error.message} The token was not saved: give it again to reconnect.")
    return result


def _saved_address(call: Call, name: str, choice: Choice) -> tuple[str, Mapping[str, str]]:
    if not choice.has_token:
        return choice.address or "", {}
    stored = call.keyring.get(f"endpoint:{name}")
    if not stored or remote.without_tokens(stored[0]) != choice.address:
        raise LsearchError(
            "keyring_unavailable",
            "The endpoint's token is not in the keyring.",
            "Ask the person to give the whole address again.",
        )
    return stored[0], stored[1]


def _launch(call: Call, name: str, choice: Choice, url: str, persist: bool) -> Launched:
    driver = driver_for(choice.browser)
    folder = choice.folder or str(managed.default_folder(call.hub.folder, choice, call.caller.env))
    everyday.check_folder(call.hub, call.admission, folder, is_chosen=persist)
    port = driver.default_port if choice.port is None else choice.port or claim_port(0)
    notes, pid = [], 0
    if running := managed.find(driver, folder, port):
        if choice.port_given and not running.port:
            raise LsearchError(
                "browser_busy",
                "That profile's browser is already running, without a port.",
                f"Close it with `{closing_command(folder)}`, then try again.",
            )
        endpoint, port = driver.locate(running.address, {}, call.deadline), running.port
        headless = "headless" in " ".join(running.browsers[0].cmdline())
    else:
        call.progress("Starting the browser")
        brand = _brand(driver, choice.browser)
        plan = LaunchPlan(folder, port, brand, choice.browser_path, choice.headless, url)
        started = managed.start(call, driver, replace(plan, private=not choice.port_given))
        endpoint, pid, headless = Endpoint(started.url), started.pid, started.headless
        port = 0 if started.url.startswith("unix:") else port
        with suppress(OSError):
            pid_file = managed.pid_file(call.hub.folder, folder, port)
            write_whole(pid_file, b"%d\n" % pid, private=True)
        if headless and not choice.headless:
            notes.append("There is no display, so the browser was started headless.")
    if port and not choice.port_given:
        notes.append(f"Any user of this machine can drive it through port {port}.")
        if running and driver.private_socket(folder):
            notes.append(f"After `{closing_command(folder)}` it starts without one.")
    if persist:
        try:
            _adopt(call, driver, endpoint, name, replace(choice, folder=folder, port=port or None))
        except LsearchError:
            if pid:  # It was started for nothing.
                end_process_tree(pid)
            raise
        notes += filter(None, [_warning(call)])
    result: Launched = {
        "alreadyRunning": bool(running),
        "pid": pid,
        "profile": folder,
        "endpoint": endpoint_view(driver, endpoint.url, "managed"),
        "persisted": persist,
        "mode": "managed",
        "headless": headless,
    }
    if notes:
        result["note"] = " ".join(notes)
    return result


def reconnect(call: Call, name: str, choice: Choice) -> Connected:
    """Connect a profile as it was saved, and make it the chosen one."""

    def work() -> Connected:
        if choice.mode == "existing":
            return _connect_existing(call, name, choice)
        if choice.mode == "endpoint":
            return _connect_endpoint(call, name, choice, *_saved_address(call, name, choice))
        launched = _launch(call, name, choice, "about:blank", True)
        view = connection_view(call.hub.state.read().profiles[name])
        return cast(Connected, {**launched, "connection": view, "config": str(call.hub.state.path)})

    if choice.mode == "existing":  # Also for a caller that shares another's dialog.
        call.allow(max(0.0, CONSENT_SECONDS - call.deadline.remaining()))
    return call.hub.connection.attempt((name, choice), work, call.deadline)


def _connecting(params: Mapping[str, Any]) -> str:
    kinds = {"existing": "your everyday browser", "managed": "the separate profile"}
    named = [words for flag, words in kinds.items() if params[flag]]
    return "connect to " + (
        named[0] if named else "an endpoint" if params["endpoint"] else "the chosen browser"
    )


@action(
    "connect",
    effect=Effect.LOOSENS,
    reach="its own check",
    example="--existing",
    says=_connecting,
    timeout_ms=START_TIMEOUT_MS,
    needs_helper=True,
    stuck_helper="replace",
)
def connect(
    call: Call,
    endpoint: Annotated[
        str | None,
        Param("A debugging port, or an http(s) or ws(s) address", "PORT|URL", private=True),
    ] = None,
    *,
    existing: Annotated[bool, Param("Your everyday Chrome, which asks for your consent")] = False,
    managed: Annotated[bool, Param("A separate profile that keeps its own logins")] = False,
    profile: Annotated[str | None, Param("The browser's user-data folder", "DIR")] = None,
    header: Annotated[
        Sequence[str], Param("Send this to the endpoint", "'NAME: VALUE'", private=True)
    ] = (),
) -> Connected:
    """Choose a browser, or with no argument reconnect the chosen one.

    For --existing, first switch on chrome://inspect/#remote-debugging. Chrome asks once, and the
    helper then holds the connection. A failure leaves the earlier choice as it was.
    """
    if endpoint == "":
        raise LsearchError("usage_error", "The endpoint is empty.")
    if sum([endpoint is not None, existing, managed]) > 1:
        raise LsearchError("usage_error", "Give only one of an endpoint, --existing and --managed.")
    if profile and not (existing or managed):
        raise LsearchError("usage_error", "--profile goes with --existing or --managed.")
    if not (existing or managed) and (address := endpoint or call.options.cdp):
        name, headers = BUILT_IN_PROFILES["endpoint"], transport.parse_headers(header)
        choice = Choice("endpoint", call.options.browser)
        return call.hub.connection.attempt(
            (address, tuple(header)),
            lambda: _connect_endpoint(call, name, choice, address, headers),
            call.deadline,
        )
    if header:
        raise LsearchError("usage_error", "--header goes with an endpoint.")
    if existing or managed:
        name, choice = _saved(call, "existing" if existing else "managed")
        if profile:
            name = BUILT_IN_PROFILES[choice.mode]
            choice = replace(choice, folder=callers_path(call, profile), created_folder=False)
        return reconnect(call, name, replace(choice, headless=False))
    driver_for(call.options.browser)
    call.hub.carry_over()
    state = call.hub.state.read()
    if not (state.active and state.choice):
        raise routing.not_connected(call.hub)
    return reconnect(call, state.active, state.choice)


@action(
    "launch",
    effect=Effect.LOOSENS,
    reach="its own check",
    example="--headless",
    says="start the separate profile",
    timeout_ms=START_TIMEOUT_MS,
    needs_helper=True,
    stuck_helper="replace",
)
def launch(
    call: Call,
    *,
    port: Annotated[
        int | None,
        Param("Open this debugging port to all local users, from now on; 0 for any", maximum=65535),
    ] = None,
    no_port: Annotated[bool, Param("Forget the port that --port gave")] = False,
    profile: Annotated[str | None, Param("Its user-data folder", "DIR")] = None,
    browser_path: Annotated[str | None, Param("The browser's executable", "PATH")] = None,
    headless: Annotated[bool, Param("Open no window")] = False,
    url: Annotated[str, Param("The first page", url=True)] = "about:blank",
    no_persist: Annotated[bool, Param("Start it without choosing it")] = False,
) -> Launched:
    """Start a browser on a separate profile that keeps its own logins, and choose it.

    Chromium opens no port unless given one, so other users of the machine cannot drive it.
    """
    if no_port and port is not None:
        raise LsearchError("usage_error", "Give only one of --port and --no-port.")
    name, saved = _saved(call, "managed")
    if profile:
        name = BUILT_IN_PROFILES["managed"]
        saved = replace(saved, folder=callers_path(call, profile), created_folder=False)
    choice = replace(
        saved,
        port=saved.port if port is None else port,
        port_given=port is not None or (saved.port_given and not no_port),
        browser_path=executable_path(call, browser_path) or saved.browser_path,
        headless=headless,
    )
    return call.hub.connection.attempt(
        (name, choice, no_persist),
        lambda: _launch(call, name, choice, url, not no_persist),
        call.deadline,
    )


@action("disconnect", effect=Effect.TIGHTENS, stuck_helper="replace")
def disconnect(call: Call) -> Disconnected:
    """Let the browser go at once, failing whatever runs. It stays open, and chosen."""
    call.hub.connection.drop_all()
    with suppress(LsearchError):  # Damaged files must not stand in the way of this.
        if call.hub.state.read().denied:
            with call.hub.state.editing() as state:
                state.denied = False
    return {"disconnected": True, "browserClosed": False}


@action("status", effect=Effect.INSPECTS, stuck_helper="ask anyway")
def status(call: Call) -> StatusResult:
    """Say whether a browser is connected. Starts nothing, and never raises a dialog."""
    return {"status": overview.status(call.hub)}
