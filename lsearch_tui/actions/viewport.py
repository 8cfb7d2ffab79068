"""Seeing a page as another screen would show it."""

import re
from dataclasses import replace
from typing import Annotated, Literal, TypedDict, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Screen
from lsearch_tui.catalogue.declarations import Done, Effect, Params, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call

SMALLEST, LARGEST = 100, 8000
_APPLE = (
    "Mozilla/5.0 ({} OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)"
    " Version/18.0 Mobile/15E148 Safari/604.1"
)
_ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)"
    " Chrome/140.0.0.0 {}Safari/537.36"
)
_IPHONE = Screen((393, 852), 3, _APPLE.format("iPhone; CPU iPhone"))
_PIXEL = Screen((412, 915), 2.625, _ANDROID.format("Mobile "))
DEVICES = {
    "phone": _PIXEL,
    "tablet": Screen((800, 1280), 2, _ANDROID.format("")),
    "iphone": _IPHONE,
    "iphone se": replace(_IPHONE, size=(375, 667), scale=2),
    "ipad": Screen((820, 1180), 2, _APPLE.format("iPad; CPU")),
    "pixel": _PIXEL,
    "laptop": Screen((1440, 900), 2),
    "desktop": Screen((1920, 1080), 1),
}


class Viewport(TypedDict):
    width: int
    height: int
    scale: float
    colorScheme: Literal["light", "dark"]


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5})[x×X]([0-9]{1,5})", text.strip())
    if not (found and all(SMALLEST <= int(side) <= LARGEST for side in found.groups())):
        wanted = f"`reset`, or WIDTHxHEIGHT with sides from {SMALLEST} to {LARGEST}"
        raise LsearchError("usage_error", f"SIZE takes {wanted}, not {one_line(text, 40)!r}.")
    return int(found[1]), int(found[2])


def _device(name: str) -> Screen:
    """A model's number is passed over: "iPhone 15" is an iPhone."""
    if device := DEVICES.get(" ".join(re.findall("[a-z]+", name.lower()))):
        return device
    problem = f"--device takes one of {', '.join(DEVICES)}, not {one_line(name, 40)!r}."
    raise LsearchError("usage_error", problem)


def screen_of(params: Params) -> Screen | None:
    """None if nothing is to change."""
    size, device, dark = params["size"], params["device"], params["dark"]
    if size == "reset":
        if device is not None or dark:
            raise LsearchError("usage_error", "`reset` takes neither --device nor --dark.")
        return Screen()
    if size is None and device is None and not dark:
        return None
    screen = Screen() if device is None else _device(device)
    return replace(screen, size=screen.size if size is None else _size(size), is_dark=dark)


def _says(params: Params) -> str:
    if params["size"] == "reset":
        return "give the tab its own size back"
    if screen_of(params) is None:
        return "measure the tab"
    return "show the tab as {size} {device}" + (" dark" if params["dark"] else "")


@action(
    "viewport", effect=Effect.NAVIGATES, example="390x844 --dark", says=_says, validate=screen_of
)
def viewport(
    call: Call,
    size: Annotated[str | None, Param("WIDTHxHEIGHT in CSS pixels, or `reset`", "SIZE")] = None,
    *,
    device: Annotated[str | None, Param(f"One of {', '.join(DEVICES)}", "NAME")] = None,
    dark: Annotated[bool, Param("Prefer dark colours")] = False,
) -> Done[Viewport]:
    """Show the work tab as another screen would, or with no arguments measure it.

    It changes neither the window nor any other tab, and each use replaces the one before.
    A site sees a device's user agent from the next page that is loaded.
    """
    with call.tabs.awake() as page:
        if screen := screen_of(call.params):
            if not (call.tabs.link.tabs[page.id].is_agents or call.caller.is_person):
                raise LsearchError("tab_not_allowed", "The person's own tab keeps its size.")
            page.emulate(screen, call.deadline)
        seen = page.main.call("screen.measure", deadline=call.deadline)
    return {"result": cast(Viewport, seen)}
