"""Saving a page as a picture, a PDF, an archive or HTML."""

import base64 as encoding
import quopri
import re
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Annotated, Literal, TypedDict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_fields
from lsearch_tui.browser.page import Box, Page, Shot
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core import file_documents
from lsearch_tui.core.call import Call
from lsearch_tui.network.redaction import Redactor
from lsearch_tui.page import screenshots
from lsearch_tui.page.secret_fields import covered, passwords_in, telling
from lsearch_tui.page.snapshot import take_snapshot
from lsearch_tui.page.staging import Stage, staged

MAX_HTML_CHARS = 30_000_000
_JPEG_QUALITY = 80
_TEXT_PART = re.compile(
    rb"(Content-Transfer-Encoding: quoted-printable\r\n(?:[^\r]+\r\n)*\r\n)"
    rb"(.*?)(?=\r\n--+Multipart)",
    re.DOTALL,
)

Path = Annotated[str, Param("The file to write", metavar="PATH")]


class Saved(TypedDict):
    path: str
    bytes: int


class Label(TypedDict):
    ref: str
    role: str
    name: str


class Screenshot(TypedDict, total=False):
    path: str
    bytes: int
    mimeType: str
    base64: str
    annotations: list[Label]
    notes: list[str]


class Html(TypedDict, total=False):
    path: str
    bytes: int
    html: str


def _save(call: Call, path: str, data: bytes) -> Saved:
    return {"path": path, "bytes": call.files.write(path, data)}


@action(
    "screenshot",
    effect=Effect.READS,
    example="page.png --full-page",
    says="take a screenshot {path}",
)
def screenshot(
    call: Call,
    path: Annotated[str | None, Param("The file to write", metavar="PATH")] = None,
    *,
    full_page: Annotated[bool, Param("The whole page, not just the viewport")] = False,
    element: Annotated[str | None, Param("Only this element", metavar="EL", element=True)] = None,
    format: Annotated[
        Literal["png", "jpeg"] | None, Param("The default follows PATH's ending, else png")
    ] = None,
    quality: Annotated[int | None, Param("JPEG quality", minimum=1, maximum=100)] = None,
    base64: Annotated[bool, Param("Give the picture in the result; PATH is optional")] = False,
    annotate: Annotated[bool, Param("Outline the elements and draw their refs")] = False,
) -> Screenshot:
    """Take a picture of the page, without bringing its tab forward."""
    if path is None and not base64:
        raise LsearchError("usage_error", "PATH is required, unless --base64 is given.")
    if full_page and element is not None:
        raise LsearchError("usage_error", "Take either the full page or an element.")
    name = (path or "").lower()
    implied = name.endswith((".jpg", ".jpeg")) or (quality and not name.endswith(".png"))
    format = format or ("jpeg" if implied else "png")
    if quality and format != "jpeg":
        raise LsearchError("usage_error", "--quality applies to JPEG only.")
    jpeg_quality = (quality or _JPEG_QUALITY) if format == "jpeg" else None
    result: Screenshot = {"mimeType": f"image/{format}"}
    with call.tabs.awake() as page, _staged(call, page, full_page, element) as stage:
        shot = Shot(stage.area, full_page, jpeg_quality)
        with _covered(call, page) as notes:
            if annotate:
                picture, result["annotations"] = _annotated(call, page, shot)
            else:
                picture = page.screenshot(shot, call.deadline)
        stage.notes += notes
        call.session.pictured = None
        with suppress(LsearchError):  # A page that runs no script still gives its picture.
            call.session.pictured = screenshots.note(
                page, call.rules, call.session.refs.book, shot, picture, call.deadline
            )
    result["bytes"] = len(picture)
    if stage.notes:
        result["notes"] = stage.notes
    if path is not None:
        call.files.write(path, picture)
        result["path"] = path
    if base64:
        result["base64"] = encoding.b64encode(picture).decode()
    return result


def _staged(
    call: Call, page: Page, full_page: bool, element: str | None
) -> AbstractContextManager[Stage]:
    if element is None and not full_page:
        return nullcontext(Stage())
    return staged(page, None if full_page else call.target(page), call.rules, call.deadline)


def _covered(call: Call, page: Page) -> AbstractContextManager[list[str]]:
    return nullcontext([]) if call.caller.is_person else covered(page, call.rules, call.deadline)


def _annotated(call: Call, page: Page, shot: Shot) -> tuple[bytes, list[Label]]:
    from lsearch_tui.page.labels import draw_labels

    listed = take_snapshot(page, call.session.refs, call.deadline, rules=call.rules).elements
    view = page.main.call("whole-page.view", deadline=call.deadline)
    area, full_page = shot.area, shot.full_page
    picture = page.screenshot(Shot(area, full_page), call.deadline)
    start = view["left"] - view["x"], view["top"] - view["y"]
    corner = (area.x, area.y) if area else start if full_page else (0, 0)
    boxes = {it["ref"]: Box(**it["bounds"]) for it in listed if not it.get("inert")}
    scale = view["scale"] * (1 if full_page else view["zoom"])
    picture, drawn = draw_labels(picture, boxes, corner, scale, shot.jpeg_quality)
    shown = [it for it in listed if it["ref"] in drawn]
    return picture, [{"ref": it["ref"], "role": it["role"], "name": it["name"]} for it in shown]


@action("pdf", effect=Effect.READS, example="page.pdf", says="print to {path}")
def pdf(call: Call, path: Path) -> Saved:
    """Print the page to a PDF. Where the tab shows a PDF, save that document."""
    with call.tabs.work() as page:
        if page.main.call("whole-page.contentType", deadline=call.deadline) == "application/pdf":
            response = file_documents.fetch(call, page, page.url, call.deadline)
            if b"%PDF" not in (data := response.body)[:1024]:
                raise file_documents.not_given_again(response)
        else:
            with _covered(call, page):
                data = page.pdf(call.deadline)
    return _save(call, path, data)


def redacted_mhtml(archive: bytes, redactor: Redactor) -> bytes:
    """Text parts are wrapped and escaped, so a value has to be sought in their decoded form."""
    pieces = _TEXT_PART.split(archive)
    texts = [piece.decode("latin-1") for piece in pieces]
    texts[2::3] = [quopri.decodestring(it).decode(errors="replace") for it in pieces[2::3]]
    emptied = [redact_fields(text) for text in texts]
    for index, hidden in enumerate(redactor.hide(emptied)):
        if hidden == texts[index]:
            continue
        if index % 3 == 2:
            lines = quopri.encodestring(hidden.replace("\r\n", "\n").encode())
            pieces[index] = lines.replace(b"\n", b"\r\n")
        else:
            pieces[index] = hidden.encode("latin-1", errors="replace")
    return b"".join(pieces)


@action("mhtml", effect=Effect.READS, example="page.mhtml", says="archive the page to {path}")
def mhtml(call: Call, path: Path) -> Saved:
    """Save the page, with its images and styles, as one file."""
    with call.tabs.work() as page:
        redactor = Redactor(call.hub.vault.scrub_record, telling(passwords_in(page, call.deadline)))
        archive = page.mhtml(call.deadline)
    return _save(call, path, redacted_mhtml(archive, redactor))


@action("html", effect=Effect.READS, example="page.html", says="get HTML {path}")
def html(
    call: Call,
    path: Annotated[str | None, Param("The file to write, else stdout", metavar="PATH")] = None,
) -> Html:
    """Give the page's HTML as it is now, without any password."""
    with call.tabs.work() as page:
        redactor = Redactor(
            call.hub.vault.scrub_record, telling(passwords_in(page, call.deadline, frames=False))
        )
        markup = page.main.call("markup.html", MAX_HTML_CHARS, deadline=call.deadline)
    markup = redactor.hide(markup)
    if path is None:
        return {"html": markup}
    return {"path": path, "bytes": call.files.write(path, markup.encode())}
