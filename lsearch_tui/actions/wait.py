"""Waiting for a page to reach some state."""

from typing import Annotated, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.declarations import Effect, Params, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.page import extraction

CONDITIONS = ("selector", "text", "url", "ms")


class Reached(TypedDict):
    ok: bool


class Waited(TypedDict, total=False):
    result: Reached
    waitedMs: int


def _says(params: Params) -> str:
    if params["ms"] is not None:
        return "wait {ms} ms"
    return "wait for {selector}{text}{url}" + (" to go" if params["gone"] else "")


@action("wait", effect=Effect.READS, example="--text 'Example'", says=_says)
def wait(
    call: Call,
    *,
    selector: Annotated[str | None, Param("Until this is in the page", "CSS")] = None,
    text: Annotated[str | None, Param("Until this text is visible", "TEXT")] = None,
    url: Annotated[str | None, Param("Until the address contains this", "PART")] = None,
    ms: Annotated[int | None, Param("For this many milliseconds")] = None,
    visible: Annotated[bool, Param("With --selector: it must also be visible")] = False,
    gone: Annotated[bool, Param("Until the condition no longer holds")] = False,
) -> Waited:
    """Wait for an element, some text, an address or a time. Give exactly one of them.

    Frames and shadow roots are searched too. Actions wait for their own element without this.
    """
    given = [call.params[name] for name in CONDITIONS if call.params[name] is not None]
    if len(given) != 1 or not str(given[0]).strip():
        raise LsearchError("invalid_argument", "Give one of `selector`, `text`, `url` or `ms`.")
    if (visible and selector is None) or (gone and ms is not None):
        raise LsearchError("invalid_argument", "--visible needs --selector; --ms takes no --gone.")
    deadline = call.deadline
    if ms is not None:
        if not call.options.timeout:
            call.allow(ms / 1000)
        deadline.pause(ms / 1000, f"waiting {ms} ms")
        return {"waitedMs": ms}

    with call.tabs.work(exclusive=False) as page, page.awake(deadline):

        def holds() -> bool:
            if url is not None:
                return url in page.url
            # Looking at a page is reading it, wherever the tab has got to by now.
            if page.url.startswith("http"):
                call.rules.check(page.url)
            test = ("waiting.hasText", text) if text else ("waiting.hasMatch", selector, visible)
            return extraction.is_anywhere(page, call.rules, deadline, *test)

        what = repr(one_line(given[0], 200)) + (" to go" if gone else "")
        extraction.wait_until(page, deadline, lambda: holds() != gone, what)
    return {"result": {"ok": True}}
