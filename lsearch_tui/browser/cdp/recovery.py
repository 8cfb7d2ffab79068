"""Getting a tab out of a dialog or an endless script, without accepting anything."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.cdp.connection import Params
from lsearch_tui.browser.cdp.tab import Session, Tab

_STUCK_AFTER = 1.0


def answers(tab: Tab, deadline: Deadline) -> bool:
    probe = tab.session.send("Runtime.getIsolateId")
    probe.add_done_callback(tab.wake)
    return tab.wait_briefly(probe.done, deadline)


def stop_if_stuck(tab: Tab) -> None:
    """End the script that is running, if it has kept the page from answering."""
    with suppress(LsearchError):
        if not tab.dialog and not answers(tab, Deadline(_STUCK_AFTER / 4)):
            tab.session.send("Runtime.terminateExecution")


@contextmanager
def freed(tab: Tab, deadline: Deadline) -> Iterator[None]:
    """Within this, the present document cannot hold the tab, except by asking before unload."""
    session, silenced, replaced = tab.session, False, False

    def silence() -> None:
        nonlocal silenced
        silenced = True
        session.send("Emulation.setScriptExecutionDisabled", value=True)
        session.send("Runtime.terminateExecution")

    def restore(*_: object) -> None:
        nonlocal silenced
        if silenced:
            silenced = False
            session.send("Emulation.setScriptExecutionDisabled", value=False)

    def on_dialog(_: Session, params: Params) -> None:
        if params["type"] != "beforeunload" and not replaced:
            session.send("Runtime.terminateExecution")
            session.send("Page.handleJavaScriptDialog", accept=False)

    def on_committed(_: Session, params: Params) -> None:
        nonlocal replaced
        replaced = replaced or params["frame"]["id"] == tab.id

    tab.check_alive()
    with tab.subscribed(
        {
            "Page.javascriptDialogOpening": on_dialog,
            "Page.frameNavigated": on_committed,
            "Page.frameStartedNavigating": restore,
        }
    ):
        try:
            if tab.dialog:
                session.send("Page.handleJavaScriptDialog", accept=False)
            patience = deadline.within(min(_STUCK_AFTER, deadline.remaining() / 3))
            if not session.crashed and not answers(tab, patience):
                silence()
                answers(tab, deadline.within(_STUCK_AFTER))
            yield
        finally:
            restore()
