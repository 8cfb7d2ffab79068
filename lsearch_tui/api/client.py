"""`Client`: every action as a method, through the same helper and gate as the command."""

import os
import sys
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, Unpack, cast

from lsearch_tui.api.methods import Methods
from lsearch_tui.api.options import CallOptions
from lsearch_tui.base.deadline import Cancellation
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.caller import options_from
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.helper.lease import Lease, session_name
from lsearch_tui.helper.throwaway import Throwaway


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _script_name() -> str:
    script = Path(sys.argv[0] if sys.argv else "")
    return script.stem if script.suffix == ".py" and script.stem != "__main__" else "python"


def _clear_up(resources: ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must not close its parent's browser.
        resources.close()


class Client(Methods):
    """Works in the browser that the person chose. Threads may share one.

    It has a session of its own, whose tabs close with it. A `session` that is named instead, such
    as the command's "default", is left open. Times are in milliseconds. `env` stands in for
    `os.environ`, and `passphrase` unlocks a locked policy. Failures raise `LsearchError`.
    """

    def __init__(
        self,
        *,
        session: str | None = None,
        cdp: str | int | None = None,
        browser: str = "auto",
        timeout: int | None = None,
        approval_timeout: int | None = None,
        passphrase: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        env = os.environ if env is None else env
        named = session or env.get("LOCAL_SEARCH_SESSION")
        self.session = named or session_name(_script_name())
        options = {
            "session": self.session,
            "cdp": str(cdp) if cdp else env.get("LOCAL_SEARCH_CDP") or None,
            "browser": browser,
            "timeout": timeout,
            "approval_timeout": approval_timeout,
        }
        options_from(options)
        self._helper = HelperClient("python", env=env, options=options, passphrase=passphrase)
        self._lease = Lease(self._helper, None if named else self.session)
        self._closing = Cancellation()
        self._resources = ExitStack()
        self._resources.callback(self._lease.release)
        self._clear_up = weakref.finalize(self, _clear_up, self._resources, os.getpid())

    @classmethod
    def ephemeral(
        cls,
        *,
        browser: str = "auto",
        timeout: int | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Self:
        """A client with a headless browser and a config of its own, which go when it closes."""
        with ExitStack() as on_failure:
            throwaway = on_failure.enter_context(Throwaway(browser, env))
            client = cls(session="default", browser=browser, timeout=timeout, env=throwaway.env)
            on_failure.callback(client.close)
            client.connect(throwaway.url, timeout=60_000)
            client._resources.callback(throwaway.close)
            on_failure.pop_all()
        return client

    def call(
        self, action: str, params: Mapping[str, Any] | None = None, **options: Unpack[CallOptions]
    ) -> dict[str, Any]:
        """Run an action by its name on the command line, such as "tabs list"."""
        self._lease.renew()
        hear = cast(Callable[[object], object], options.pop("on_notice", None) or (lambda _: None))
        given = {name: _plain(value) for name, value in (params or {}).items()}
        chosen = {name: value for name, value in options.items() if value is not None}
        return self._helper.call(action, given, chosen, on_notice=hear, cancellation=self._closing)

    def _run(self, action: str, arguments: dict[str, Any]) -> Any:
        params = {k: v for k, v in arguments.items() if k not in ("self", "options")}
        return self.call(action, params, **arguments["options"])

    def close(self) -> None:
        """Cancel what is still running and close this client's tabs. It may be called again."""
        self._closing.cancel(LsearchError("cancelled", "The client was closed."))
        self._clear_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
