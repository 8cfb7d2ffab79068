"""Ending a tab's page while its requests can still be stopped."""

import json
from contextlib import suppress

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.timers import call_later
from lsearch_tui.browser import scripts
from lsearch_tui.browser.cdp.parts import PageParts
from lsearch_tui.browser.cdp.tab import TargetSession
from lsearch_tui.browser.connection import Json

_LEAVING_SECONDS = 1.0
_CLOSED = "about:blank#closed"
_LAST_WORDS_SECONDS = (
    0.3  # A page's last request may trail the next page, and nothing announces it.
)


def empty(page: PageParts, deadline: Deadline) -> None:
    """Return once the tab is blank, and what the page had kept for its end has met the filter."""
    tab, commits = page.tab, page.navigator.commits
    begun: set[str] = set()
    stopped: set[str] = set()

    def on_request(_: TargetSession, params: Json) -> None:
        if params.get("type") != "Document":
            begun.add(params["requestId"])

    def on_end(_: TargetSession, params: Json) -> None:
        stopped.add(params.get("networkId") or params["requestId"])

    def is_blank() -> object:
        return (page.navigator.commits != commits and begun <= stopped) or tab.dialog

    ends = dict.fromkeys(
        ("Fetch.requestPaused", "Network.loadingFailed", "Network.loadingFinished"), on_end
    )
    with tab.subscribed({"Network.requestWillBeSent": on_request, **ends}), suppress(LsearchError):
        # Leaving lets scripts run again, so the listeners go first, with the content.
        tab.send("Page.setDocumentContent", frameId=tab.id, html="")
        # Sent away by the browser, it would end in its own process some time after the blank came.
        tab.send("Runtime.evaluate", expression="location.replace('about:blank')")
        if not tab.wait_briefly(is_blank, deadline.within(_LEAVING_SECONDS)):
            tab.send("Page.navigate", url="about:blank")  # It is stuck.
            tab.wait_briefly(is_blank, deadline.within(_LEAVING_SECONDS / 2))


def close_only_when_decided(popup: PageParts) -> None:
    """Take over a popup's own `close`; see js/closing.js."""

    def close_if_settled() -> None:
        with popup.tab.changed:
            if popup.filter.is_settled:
                popup.tab.close()
            elif not popup.tab.failure:
                look_again()

    def look_again() -> None:
        call_later(_LAST_WORDS_SECONDS, close_if_settled)

    def on_navigated(*_: object) -> None:
        if popup.url == _CLOSED:
            look_again()

    popup.tab.subscribe({"Page.frameNavigated": on_navigated})
    source = f"({scripts.source('closing')}\n)({json.dumps(_CLOSED)})"
    popup.tab.send("Page.addScriptToEvaluateOnNewDocument", source=source, runImmediately=True)
