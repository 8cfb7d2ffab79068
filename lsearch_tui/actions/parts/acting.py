"""What the actions on elements share: their target, and the report of what followed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NotRequired, TypedDict

from lsearch_tui.base.redact import shown_address
from lsearch_tui.browser.elements.targets import Found, Target
from lsearch_tui.browser.page import Followed, Page
from lsearch_tui.core.call import Call
from lsearch_tui.core.params import Param

El = Annotated[str, Param("A ref from `snapshot`, or a CSS selector", "EL", element=True)]


class Navigation(TypedDict):
    url: str
    loading: NotRequired[bool]
    error: NotRequired[dict[str, str]]


class OpenedTab(TypedDict):
    targetId: str
    url: str


class OpenDialog(TypedDict):
    type: str
    message: str
    default: NotRequired[str]


class StartedDownload(TypedDict):
    name: str
    url: str
    saved: bool


class Aftermath(TypedDict, total=False):
    navigation: Navigation
    newTabs: list[OpenedTab]
    dialog: OpenDialog
    download: StartedDownload
    fileChooser: bool


@contextmanager
def live_tab(call: Call) -> Iterator[Page]:
    """The work tab, painting and taking input although it is in the background."""
    with call.tab() as page, page.awake(call.deadline):
        yield page


def target_of(call: Call, page: Page, parameter: str = "element") -> Target:
    def touched(found: Found) -> None:
        call.touched(parameter, found.role, found.name)

    return Target(page, call.refs, call.params[parameter], call.rules, touched)


def aftermath(page: Page, followed: Followed) -> Aftermath:
    """Only the keys for what happened. A navigation that the site rules stopped is an error."""
    told: Aftermath = {}
    error = followed.navigation_error
    if error and error.code == "site_blocked":
        raise error
    if followed.navigated_to or error:
        told["navigation"] = {"url": shown_address(followed.navigated_to or page.url)}
        if error and error.code == "timeout":
            told["navigation"]["loading"] = True
        elif error:
            told["navigation"]["error"] = {"code": error.code, "message": error.message}
    if followed.new_tabs:
        told["newTabs"] = [
            {"targetId": tab.id, "url": shown_address(tab.url)} for tab in followed.new_tabs
        ]
    if dialog := followed.dialog or page.dialog:
        told["dialog"] = {"type": dialog.type, "message": dialog.message}
        if dialog.type == "prompt":
            told["dialog"]["default"] = dialog.default
    if file := followed.download:
        told["download"] = {"name": file.name, "url": file.url, "saved": followed.download_saved}
    if followed.file_chooser:
        told["fileChooser"] = True
    return told
