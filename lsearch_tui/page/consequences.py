"""What followed some input, as a result tells it."""

from typing import NotRequired, TypedDict

from lsearch_tui.base.redact import shown_address
from lsearch_tui.browser.failures import certificate_fault
from lsearch_tui.browser.page import Followed, Page
from lsearch_tui.network.sent import Sent


class Navigation(TypedDict):
    url: str
    loading: NotRequired[bool]
    error: NotRequired[dict[str, str]]


class OpenedTab(TypedDict):
    targetId: str
    url: str


class ShownDialog(TypedDict):
    type: str
    message: str
    default: NotRequired[str]


class StartedDownload(TypedDict):
    name: str
    url: str
    saved: bool


class Consequences(TypedDict, total=False):
    navigation: Navigation
    newTabs: list[OpenedTab]
    dialog: ShownDialog
    download: StartedDownload
    fileChooser: bool
    changes: list[str]
    sent: list[Sent]
    busy: bool
    notes: list[str]


def consequences(page: Page, followed: Followed) -> Consequences:
    """Only the keys for what happened. A navigation that the site rules stopped is an error."""
    told: Consequences = {}
    error = followed.navigation_error
    if error and error.code == "site_blocked":
        raise error
    if followed.navigated_to or error:
        told["navigation"] = {"url": shown_address(followed.navigated_to or page.url)}
        if error and error.code == "timeout":
            told["navigation"]["loading"] = True
        elif error:
            told["navigation"]["error"] = {"code": error.code, "message": error.message}
            if certificate_fault(error.details.get("netError", "")):
                told["navigation"]["error"]["hint"] = error.hint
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
