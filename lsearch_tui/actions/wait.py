"""Waiting for a page to reach some state."""

from typing import Annotated, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.declarations import Effect, Params, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.acting import acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook, WithLook, look_if_asked
from lsearch_tui.page import extraction
from lsearch_tui.page.consequences import Consequences
from lsearch_tui.page.quiet import wait_for_quiet

CONDITIONS = ("selector", "text", "url", "ms", "quiet")
DEBOUNCE_SECONDS = 1.2  # Many pages search or save only once typing has stopped for a second.


class Reached(Consequences):
    ok: bool


class Waited(WithLook, total=False):
    result: Reached
    waitedMs: int


def _says(params: Params) -> str:
    if params["quiet"]:
        return "wait for the page to finish its work"
    if params["ms"] is not None:
        return "wait {ms} ms"
    return "wait for {selector}{text}{url}" + (" to go" if params["gone"] else "")


@action("wait", effect=Effect.READS, example="--text 'Example'", says=_says, is_step=True)
def wait(
    call: Call,
    *,
    selector: Annotated[str | None, Param("Until this is in the page", "CSS")] = None,
    text: Annotated[str | None, Param("Until this text is visible", "TEXT")] = None,
    url: Annotated[str | None, Param("Until the address contains this", "PART")] = None,
    ms: Annotated[int | None, Param("For this many milliseconds")] = None,
    visible: Annotated[bool, Param("With --selector: it must also be visible")] = False,
    gone: Annotated[bool, Param("Until the condition no longer holds")] = False,
    quiet: Annotated[
        bool, Param("Until the page has finished its work; gives the changes")
    ] = False,
    look: AndLook = False,
) -> Waited:
    """Wait for an element, some text, an address, a time or quiet. Give exactly one of them.

    Frames and shadow roots are searched too. Actions wait for their own element without this.
    """
    given = [call.params[name] for name in CONDITIONS if call.params[name] is not None]
    given = [it for it in given if it is not False]
    if len(given) != 1 or not str(given[0]).strip():
        raise LsearchError(
            "invalid_argument", "Give one of `selector`, `text`, `url`, `ms` or `quiet`."
        )
    if (visible and selector is None) or (gone and (ms is not None or quiet)):
        raise LsearchError(
            "invalid_argument", "--visible needs --selector; --ms and --quiet take no --gone."
        )
    deadline = call.deadline
    if ms is not None:
        if not call.options.timeout:
            call.allow(ms / 1000)
        deadline.pause(ms / 1000, f"waiting {ms} ms")
        return _with_look(call, {"waitedMs": ms})
    if quiet:
        with call.tabs.work(exclusive=False) as page, page.awake(deadline):
            url_before = page.url
            wait_for_quiet(page, call.rules, deadline, lately=DEBOUNCE_SECONDS)
        with acting(call) as act:
            act.followed.navigated_to = act.page.url if act.page.url != url_before else None
            return cast(Waited, act.done(Reached(ok=True)))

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
    return _with_look(call, {"result": {"ok": True}})


def _with_look(call: Call, waited: Waited) -> Waited:
    if not call.params["look"]:
        return waited
    with call.tabs.work() as page:
        return waited | cast(Waited, look_if_asked(call, page))
