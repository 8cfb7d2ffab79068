"""What the WebDriver and WebDriver BiDi drivers share: input, cookies and pictures."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.connection import Json
from lsearch_tui.browser.driver import Cookie
from lsearch_tui.browser.failures import check_picture_size
from lsearch_tui.browser.page import (
    Box,
    Button,
    Frame,
    Key,
    Modifier,
    MouseClick,
    Point,
    unsupported,
)

_BUTTONS = {"left": 0, "middle": 1, "right": 2}
_KEY_CODES = {
    "Backspace": 0x03,
    "Tab": 0x04,
    "Clear": 0x05,
    "Enter": 0x06,
    "Shift": 0x08,
    "Control": 0x09,
    "Alt": 0x0A,
    "Pause": 0x0B,
    "Escape": 0x0C,
    "PageUp": 0x0E,
    "PageDown": 0x0F,
    "End": 0x10,
    "Home": 0x11,
    "ArrowLeft": 0x12,
    "ArrowUp": 0x13,
    "ArrowRight": 0x14,
    "ArrowDown": 0x15,
    "Insert": 0x16,
    "Delete": 0x17,
    "Meta": 0x3D,
    **{f"F{number}": 0x30 + number for number in range(1, 13)},
}
# A control character, or one of the private ones that stand for keys, would press a key instead.
_TYPEABLE = re.compile(r"[^\x00-\x1f\x7f\ue000-\ue05d]{1,200}")


def _key_value(name: str) -> str:
    if name in _KEY_CODES:
        return chr(0xE000 + _KEY_CODES[name])
    if len(name) != 1:
        raise unsupported(f"press {name}")
    return name


def _keys(actions: Sequence[Json]) -> Json:
    return {"type": "key", "id": "keyboard", "actions": list(actions)}


def _modifiers(kind: str, modifiers: Sequence[Modifier]) -> list[Json]:
    return [{"type": kind, "value": _key_value(name)} for name in modifiers]


def _strokes(values: Sequence[str]) -> list[Json]:
    return [{"type": kind, "value": value} for value in values for kind in ("keyDown", "keyUp")]


def pressing(key: Key, modifiers: Sequence[Modifier]) -> list[Json]:
    held, released = _modifiers("keyDown", modifiers), _modifiers("keyUp", modifiers[::-1])
    return [_keys([*held, *_strokes([_key_value(key.key)]), *released])]


def typing(text: str) -> list[Json] | None:
    """Keys for a short line. These protocols have no input method to enter other text with."""
    return [_keys(_strokes(text))] if _TYPEABLE.fullmatch(text) else None


def mouse(*actions: Json) -> list[Json]:
    return [{"type": "pointer", "id": "mouse", "actions": list(actions)}]


def move(point: Point) -> Json:
    return {"type": "pointerMove", "x": int(point[0]), "y": int(point[1]), "duration": 0}


def button(kind: str, which: Button = "left") -> Json:
    return {"type": kind, "button": _BUTTONS[which]}


def clicking(point: Point, click: MouseClick) -> list[Json]:
    """`point` is the click's own, in the coordinates of the frame that takes the actions."""
    once = [button("pointerDown", click.button), button("pointerUp", click.button)]
    clicks, modifiers = [move(point), *once * click.count], click.modifiers
    if not modifiers:
        return mouse(*clicks)
    # The two devices advance in step, so each pauses while the other acts.
    pause = [{"type": "pause"}]
    held, released = _modifiers("keyDown", modifiers), _modifiers("keyUp", modifiers[::-1])
    return [_keys([*held, *pause * len(clicks), *released]), *mouse(*pause * len(held), *clicks)]


def _web_address(url: str) -> urls.Address:
    address = urls.parse(url)
    if not address or address.scheme not in ("http", "https"):
        raise LsearchError("protocol_error", "Only http and https addresses have cookies.")
    return address


def new_cookie(name: str, url: str) -> Json:
    """The attributes that a server at `url` would give a cookie by default."""
    address = _web_address(url)
    path = address.path.rpartition("/")[0] or "/"
    return {"name": name, "domain": address.host, "path": path, "secure": address.scheme == "https"}


def attributes_of(cookie: Mapping[str, Any]) -> Json:
    """What a stored cookie keeps when it is given a new value."""
    kept = ("name", "domain", "path", "httpOnly", "secure", "sameSite", "expiry")
    return {key: cookie[key] for key in kept if key in cookie}


def is_sent_to(cookie: Mapping[str, Any], url: str) -> bool:
    address = urls.parse(url)
    if not address or address.scheme not in ("http", "https"):
        return False
    domain, path = cookie["domain"], cookie["path"]
    is_local = address.host in ("localhost", "127.0.0.1", "[::1]")
    return bool(
        (f".{address.host}".endswith(domain) if domain[:1] == "." else address.host == domain)
        and (address.path == path or address.path.startswith(path.removesuffix("/") + "/"))
        and (address.scheme == "https" or is_local or not cookie.get("secure"))
    )


def cookie_view(cookie: Mapping[str, Any], value: str) -> Cookie:
    view = {
        **{key: cookie[key] for key in ("name", "domain", "path", "httpOnly", "secure")},
        "value": value,
        "size": len(cookie["name"]) + len(value),
        "expires": cookie.get("expiry", -1),
        "session": "expiry" not in cookie,
    }
    if (same_site := cookie.get("sameSite", "").title()) in ("Strict", "Lax", "None"):
        view["sameSite"] = same_site
    return view


def check_kept(cookies: Sequence[Cookie], name: str, value: str) -> None:
    if not any((it["name"], it["value"]) == (name, value) for it in cookies):
        raise LsearchError("protocol_error", "The browser refused that cookie.")


def script_cut_short() -> LsearchError:
    return LsearchError(
        "javascript_error",
        "The page was replaced before the script had finished.",
        "It may have run, so look at the page before running it again.",
    )


def picture_box(main: Frame, area: Box | None, jpeg: bool, deadline: Deadline) -> Box:
    """Whole pixels of the document: those under an area of the viewport, or else all."""
    page = main.call("delivery.extent", deadline=deadline)
    area = area or Box(
        page["left"] - page["x"], page["top"] - page["y"], page["width"], page["height"]
    )
    left, top = math.floor(area.x + page["x"]), math.floor(area.y + page["y"])
    width = max(1, math.ceil(area.x + page["x"] + area.width) - left)
    height = max(1, math.ceil(area.y + page["y"] + area.height) - top)
    check_picture_size(width, height, jpeg)
    return Box(left, top, width, height)
