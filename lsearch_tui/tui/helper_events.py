"""Hearing the helper's events, for as long as the workbench is open."""

import asyncio
from collections.abc import Callable

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper import lifecycle
from lsearch_tui.helper.messages import Event
from lsearch_tui.tui.base_app import BaseApp
from lsearch_tui.tui.dialogs.form import Form, FormField, as_given
from lsearch_tui.tui.text import BAD, Span, hint
from lsearch_tui.tui.threads import in_thread, listen, on_loop

RESTART_SECONDS = 0.2  # A helper that dies as it starts must not keep the processor busy.


async def follow(
    app: BaseApp, opened: Callable[[], object], hear: Callable[[Event], object], *, replace: bool
) -> None:
    """Starts a new helper if this one dies, but no browser. Returns if none will have us."""
    client, relay = app.client, on_loop(hear)

    def begin() -> None:
        app.state.helper_error = None
        app.helper_known.set()
        opened()

    def lose(why: LsearchError) -> None:
        app.state.lose_helper(why)
        app.helper_known.set()
        app.redraw()

    while True:
        app.helper_known.clear()
        try:
            if replace:
                await in_thread(lambda: lifecycle.stop(client.folder))
                replace = False
            lose(await listen(lambda ended: client.supervise(relay, ended), begin))
        except LsearchError as error:
            lose(error)
            if error.code != "supervisor_only" or not await _ask_passphrase(app, error):
                return
        else:
            app.tell("The helper stopped, so the browser is disconnected.", "error")
            await asyncio.sleep(RESTART_SECONDS)


async def _ask_passphrase(app: BaseApp, error: LsearchError) -> bool:
    wrong = [[Span(f"✗ {error.message}", BAD)]] if app.client.passphrase else []
    text = [hint("The policy is locked, so a workbench needs its passphrase.", ""), *wrong]
    form = Form("Locked", [FormField("it", "Passphrase", secret=True)], as_given, text)
    if answers := await form.ask():
        app.client.passphrase = answers["it"]
    else:
        app.exit()
    return answers is not None
