"""The `ask` mode: show the person what would happen, and hold the action to exactly that."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import RefusedAddress
from lsearch_tui.browser import elements
from lsearch_tui.browser.page import Box, Page
from lsearch_tui.core.call import Call
from lsearch_tui.core.connecting import tab_access
from lsearch_tui.core.supervising import wording
from lsearch_tui.core.supervising.approvals import Picture, Question

PICTURE_SECONDS = 3.0
PICTURE_SIZE = (800, 600)
# Each of these can do anything at all, so none is ever allowed in advance.
_ONE_AT_A_TIME = ("eval", "upload", "request", "tabs close", "dialog accept")
_CANNOT_SUBMIT = ("fill", "hover", "select", "check", "uncheck")
_CLICKING = ("click", "download")


@dataclass(frozen=True)
class _Sight:
    """What the action would touch. Two are equal when one approval covers both."""

    url: str
    identity: tuple[object, ...]


def _look(call: Call, page: Page, *, scroll: bool) -> tuple[_Sight, list[elements.Described]]:
    targets = [parameter.name for parameter in call.action.parameters if parameter.spec.element]
    # Behind a dialog no element can be described, and `describe` says so.
    if (dialog := page.dialog) and not targets:
        call.subjects["dialog"] = f'{dialog.type} "{dialog.message}"'
        return _Sight(page.url, (page.id, dialog)), []
    described = []
    for name in targets:
        one = elements.describe(page, call.refs, call.params[name], call.deadline, scroll=scroll)
        call.touched(name, one.role, one.name)
        if call.action.name in _CLICKING and not one.submits:
            found = elements.locate(page, call.refs, call.params[name], call.deadline)
            one = replace(one, submits=found.call("submitting.mightSubmit", deadline=call.deadline))
        described.append(one)
    document = page.main.call("document-mark.identity", deadline=call.deadline)
    identity = (page.id, document, *(one.fingerprint for one in described))
    return _Sight(page.url, identity), described


def _picture(call: Call, page: Page, boxes: list[Box]) -> Picture | None:
    if page.dialog or not call.hub.supervision.workbench_is_open:
        return None
    from PIL import Image, ImageDraw

    with suppress(LsearchError):  # The card is still worth showing without one.
        deadline = call.deadline.within(PICTURE_SECONDS)
        width = page.main.call("document-mark.width", deadline=deadline)
        image = Image.open(io.BytesIO(page.screenshot(deadline, jpeg_quality=80)))
        image.thumbnail(PICTURE_SIZE)
        scale = image.width / (width or image.width)
        edges = ((b.x - 8, b.y - 8, b.x + b.width + 8, b.y + b.height + 8) for b in boxes)
        outlines = [[round(edge * scale) for edge in corners] for corners in edges]
        for outline in outlines:
            ImageDraw.Draw(image).rectangle(outline, outline="#ff0066", width=4)
        image.save(encoded := io.BytesIO(), "JPEG", quality=80)
        sides = zip((min, min, max, max), zip(*outlines, strict=True), strict=False)
        return Picture(encoded.getvalue(), [outermost(side) for outermost, side in sides])
    return None


def _address_loaded(call: Call, described: list[elements.Described]) -> str | None:
    """What the action would load that a mere `open` could load just as well."""
    if not described:
        return call.destination if call.action.name == "request" else None
    one = described[0]
    if call.action.name in _CANNOT_SUBMIT or call.action.name == "type":
        return None
    address, here = urls.parse(one.href or one.form_address or ""), urls.parse(one.url)
    if not (address and address.host) or (here and RefusedAddress.of(address).matches(here)):
        return None  # It would close the very page that it is on.
    return address.href


def _can_stand(call: Call, described: list[elements.Described]) -> bool:
    name = call.action.name
    if name in _ONE_AT_A_TIME or call.params.get("secret"):
        return False
    if call.hub.approvals.is_refused(_address_loaded(call, described)):
        return False
    if name == "type":
        return not any(key in call.params["value"] for key in "\r\n\t")
    if name == "click":  # A click in a text field only puts the caret there.
        return not any(one.submits and not one.takes_text for one in described)
    return name in _CANNOT_SUBMIT or not any(one.submits for one in described)


def _question(
    call: Call, url: str, described: list[elements.Described], picture: Picture | None = None
) -> Question:
    secret = call.action.name.startswith("cookies") or any(one.is_password for one in described)
    if described and not secret:
        call.disclosed |= {"value", "key"}
    named = " → ".join(call.subjects.values())
    context = described[0].context if described else None
    return Question(
        summary=wording.summary(call, url),
        url=url,
        element=f"{named} in “{context}”" if context else named or None,
        value=wording.payload(call, hidden=secret),
        can_stand=_can_stand(call, described),
        picture=picture,
        loads=_address_loaded(call, described),
    )


@contextmanager
def approved(call: Call) -> Iterator[None]:
    """Run the block only once the person has allowed it, on the page as they were shown it."""
    approvals = call.hub.approvals
    if url := call.destination:
        if not (_can_stand(call, []) and approvals.stands(call, url)):
            approvals.ask(call, _question(call, url, []))
        yield
        return
    if call.action.name == "tabs close":  # The tab may be stuck, so it is not attached to.
        tab = tab_access.find_tab(call, call.work_tab_id or "")
        tab_access.check_allowed(call, tab)
        call.touched("id", "your tab", tab.title)
        approvals.ask(call, _question(call, tab.url, []))
        tab_access.admit_as_shown(call, tab)
        yield
        return
    if call.action.name == "upload":  # What is sent is what the files held when it was asked.
        for path in call.params["files"]:
            call.read_file(path)

    with call.tab() as page:
        call.held_to_tab = page.id
        shown, described = _look(call, page, scroll=True)
        site = described[0].url if described and described[0].url.startswith("http") else page.url
        if _can_stand(call, described) and approvals.stands(call, site):
            yield
            return
        question = _question(
            call, site, described, _picture(call, page, [d.box for d in described])
        )
    # The tab is free meanwhile, so that the person can look at it or work in it.
    call.has_begun = False
    approvals.ask(call, question)
    call.hub.supervision.wait_while_paused(call.deadline)
    with call.tab() as page:
        try:
            unchanged = _look(call, page, scroll=False)[0] == shown
        except LsearchError as error:
            if not error.code.startswith(("element_", "stale_")):
                raise
            unchanged = False
        if not unchanged:
            raise LsearchError(
                "approval_stale", "The page changed after it was shown for approval."
            )
        yield
