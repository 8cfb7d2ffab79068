"""Getting the bytes of a file that a tab does not show as a page."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from lsearch_tui.base import bodies
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import downloads, requests
from lsearch_tui.browser.page import Page, Request, Response
from lsearch_tui.core.call import Call
from lsearch_tui.reading.formats import kinds
from lsearch_tui.reading.model import Source

_BY_DOWNLOAD = "Go `back`, and use `download` on the link or button that led to it."


def path_of(url: str) -> PurePosixPath:
    return PurePosixPath(unquote(urlsplit(url).path))


def fetch(call: Call, page: Page, url: str, deadline: Deadline) -> Response:
    """A browser does not hand over a file that it displays, so this asks for it again."""
    is_shown = url.partition("#")[0] == page.url.partition("#")[0]
    request = Request(url, prefers_cache=is_shown)
    if is_shown and page.delivery.answers_form:
        message = "This file is the answer to a form, which asking for it would send again."
        raise LsearchError("unsupported", message, _BY_DOWNLOAD)
    if url.startswith("http"):
        with call.tabs.temporary() as other:
            return other.fetch(request, deadline)
    try:  # A page made it, so only that page can have it.
        made = requests.send_request(page.main, request, deadline)
    except LsearchError as error:
        if error.code != "javascript_error":
            raise
        raise LsearchError("unsupported", "This file has no address.", _BY_DOWNLOAD) from None
    assert made
    return made


def not_given_again(response: Response) -> LsearchError:
    return LsearchError(
        "unsupported",
        f"Asked again for this file, the site gave something else (status {response.status}). "
        "Its link may work only once.",
        "Use `download` on the link or button that leads to it.",
    )


def source(
    call: Call,
    page: Page,
    url: str,
    content_type: str,
    deadline: Deadline,
    kept: Sequence[Response] = (),
) -> Source:
    """One that was `kept` as it came is not asked for again, since its link may work only once."""
    if not kinds.may_be_readable(content_type, path_of(url).suffix.lower()):
        raise kinds.not_a_document(content_type)
    response = kept[-1] if kept else fetch(call, page, url, deadline)
    stated = downloads.mime_type(response.headers)
    if stated != content_type and (response.status >= 400 or stated == "text/html"):
        raise not_given_again(response)
    name = downloads.file_name(response.url, {**response.headers, "content-type": ""})
    return Source(
        response.url,
        name,
        kinds.type_of(stated or content_type, PurePosixPath(name).suffix.lower()),
        bodies.charset_of(response.headers.get("content-type", "")),
        response.status,
        body=call.hub.vault.scrub_bytes(response.body),
    )
