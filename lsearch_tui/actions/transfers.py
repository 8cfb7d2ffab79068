"""Files into a page and out of it."""

import os
import traceback
from typing import Annotated, TypedDict

from lsearch_tui.base import bodies
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import File
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import El, Param
from lsearch_tui.core.acting import Acted, acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook, WithLook, look_if_asked
from lsearch_tui.page import choices
from lsearch_tui.page.consequences import Consequences
from lsearch_tui.page.gestures import perform


class GivenFile(TypedDict):
    name: str
    bytes: int


class UploadResult(Consequences):
    files: list[GivenFile]


class Downloaded(WithLook):
    path: str
    bytes: int
    name: str
    url: str


@action(
    "upload", effect=Effect.CHANGES, example="@e6 receipt.pdf", says="upload {files} to {element}"
)
def upload(
    call: Call,
    element: El,
    files: Annotated[list[str], Param("The files to give", "FILE", upload=True)],
    *,
    look: AndLook = False,
) -> Acted[UploadResult]:
    """Give files to a file input, or to the button that asks for them."""
    read = [File(os.path.basename(path), call.files.read(path)) for path in files]
    given: list[GivenFile] = [{"name": file.name, "bytes": len(file.data)} for file in read]
    with acting(call) as act:
        act.perform(choices.Upload(read))
        return act.done(UploadResult(files=given))


@action(
    "download",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e7 invoice.pdf",
    says="download {element} to {path}",
    may_stand=True,
)
def download(
    call: Call,
    element: El,
    path: Annotated[str, Param("Where to save the file", "PATH")],
    *,
    look: AndLook = False,
) -> Downloaded:
    """Click an element and save the download that it starts."""
    try:
        return _save_download(call, path)
    except LsearchError as error:
        # Errors lie in reference cycles, which an idle helper does not collect.
        cause: BaseException | None = error
        while cause:
            traceback.clear_frames(cause.__traceback__)
            cause = cause.__context__
        raise


def _save_download(call: Call, path: str) -> Downloaded:
    with call.tabs.awake() as page:
        _, file = perform(call.target(page), choices.Download(), call.deadline)
        looked = look_if_asked(call, page)
    call.private.remember({"text": bodies.as_text(file.data[:500_000], "") or ""})
    size = call.files.write(path, file.data)
    return {"path": path, "bytes": size, "name": file.name, "url": file.url, **looked}
