"""Getting a tab out of a dialog or an endless script, without accepting anything."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import scripts
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.connection import Json, Reply

STUCK_AFTER = 1.0


def _probe(tab: CdpTab) -> Reply:
    """A call that the page answers only between its scripts."""
    probe = tab.send("Runtime.getIsolateId")
    probe.add_done_callback(tab.wake)
    return probe


def stop_if_stuck(tab: CdpTab) -> None:
    """End the script that is running, if it has kept the page from answering."""
    with suppress(LsearchError):
        if not tab.dialog and not tab.wait_briefly(_probe(tab).done, Deadline(STUCK_AFTER / 4)):
            tab.send("Runtime.terminateExecution")


def _stop_scripts(tab: CdpTab, deadline: Deadline) -> None:
    session = tab.session
    session.send("Emulation.setScriptExecutionDisabled", value=True)
    try:
        session.send("Runtime.terminateExecution")
        tab.wait(_probe(tab).done, deadline, f"waiting for the script in tab {tab.id} to stop")
        # Scripts must be back on before the next page comes, and a timer would start it all again.
        expression = f"(\n{scripts.source('stop-timers')}\n)()"
        stopped = session.send("Runtime.evaluate", expression=expression)
        stopped.add_done_callback(tab.wake)
        tab.wait_briefly(stopped.done, deadline.within(STUCK_AFTER))
    finally:
        session.send("Emulation.setScriptExecutionDisabled", value=False)


@contextmanager
def freed(tab: CdpTab, deadline: Deadline) -> Iterator[None]:
    """Within this, the present document cannot hold the tab, except by asking before unload."""
    session, dismissed, replaced = tab.session, 0, False

    def dismiss() -> None:
        nonlocal dismissed
        dismissed += 1
        session.send("Page.handleJavaScriptDialog", accept=False)

    def on_dialog(_: TargetSession, params: Json) -> None:
        if params["type"] != "beforeunload" and not replaced:
            dismiss()

    def on_committed(_: TargetSession, params: Json) -> None:
        nonlocal replaced
        replaced = replaced or params["frame"]["id"] == tab.id

    tab.check_alive()
    handlers = {"Page.javascriptDialogOpening": on_dialog, "Page.frameNavigated": on_committed}
    with tab.subscribed(handlers):
        if tab.dialog:
            dismiss()
        if not session.crashed:
            probe = _probe(tab)
            patience = deadline.within(min(STUCK_AFTER, deadline.remaining() / 3))
            tab.wait_briefly(lambda: probe.done() or dismissed > 1, patience)
            if not probe.done():
                _stop_scripts(tab, deadline)
        yield
