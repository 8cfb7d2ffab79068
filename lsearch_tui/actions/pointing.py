"""The pointer and the wheel: click, hover, drag and scroll."""

import re
from typing import Annotated, Literal, NotRequired, TypedDict, TypeVar, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Effect, Params, action
from lsearch_tui.catalogue.params import EL_HELP, Param
from lsearch_tui.core.acting import Acted, acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook
from lsearch_tui.page import dragging, keys, pointer, points, words
from lsearch_tui.page.consequences import Consequences
from lsearch_tui.page.targets import WholePage

Aimed = Annotated[str | None, Param(EL_HELP, "EL", element=True, or_focused=False)]
At = Annotated[
    str | None,
    Param(
        "A point of EL, from its top left; with no EL, of the last screenshot", "X,Y", point=True
    ),
]


class Hit(TypedDict, total=False):
    hit: str


Told = TypeVar("Told", bound=Hit)


class ClickResult(Hit, Consequences):
    clicked: bool
    target: str


class HoverResult(Hit, Consequences):
    hovered: bool


class DragResult(Consequences):
    dragged: bool
    ended: NotRequired[dragging.Ended]


class ScrollResult(pointer.ScrollPosition, Consequences):
    pass


def _check_aim(params: Params) -> None:
    points.check(params["at"], "--at")
    if params["element"] is None and params["at"] is None:
        raise LsearchError("usage_error", "EL is required, unless --at is given.")


def _check_drag(params: Params) -> None:
    if sum(params[way] is not None for way in ("destination", "by", "path")) != 1:
        raise LsearchError("usage_error", "Give one of TO, --by and --path.")
    points.check(params["by"], "--by")
    points.check(params["path"], "--path", is_path=True)
    if params["path"] is None:
        _check_aim(params)
    elif params["at"] is not None:
        raise LsearchError(
            "usage_error", "--path begins at its own first point, and takes no --at."
        )
    if params["by"] is not None and points.read(params["by"]) == [(0, 0)]:
        raise LsearchError("usage_error", "--by 0,0 would be a click.")


def _aim_in_words(params: Params) -> str:
    if params["at"] is None:
        return "{element}"
    return "{element} at {at}" + (" of the screenshot" if params["element"] is None else "")


def _drag_in_words(params: Params) -> str:
    way = "by {by}" if params["by"] else "along {path}" if params["path"] else "to {destination}"
    return f"drag {_aim_in_words(params)} {way}"


def _with_hit(call: Call, result: Told) -> Told:
    """What words or a point turned out to mean, which the caller could not be sure of."""
    said = words.parse(call.params["element"] or "")
    if call.params["at"] is not None or (said and said.ref is None):
        result["hit"] = call.record.subjects
    return result


@action(
    "click",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e3",
    says=lambda params: f"click {_aim_in_words(params)}",
    validate=_check_aim,
    may_stand=True,
    gesture="click",
    pastes=lambda params: params["button"] == "middle",  # on Linux
)
def click(
    call: Call,
    element: Aimed = None,
    *,
    at: At = None,
    double: Annotated[bool, Param("Click twice")] = False,
    right: Annotated[bool, Param("The same as --button right")] = False,
    button: Annotated[Literal["left", "middle", "right"], Param("The mouse button")] = "left",
    modifiers: Annotated[
        list[str] | None,
        Param("Keys to hold, such as Shift or Control+Alt", "KEYS", aliases=("--modifier",)),
    ] = None,
    look: AndLook = False,
) -> Acted[ClickResult]:
    """Click an element, once it is visible, enabled, still and not covered.

    The result tells of a navigation, new tab, dialog or download that followed.
    """
    if right and button == "middle":
        raise LsearchError("invalid_argument", "--right and --button middle exclude each other.")
    held = keys.parse_modifiers([n for given in modifiers or () for n in re.split("[+,]", given)])
    gesture = pointer.Click("right" if right else button, 2 if double else 1, held)
    with acting(call) as act:
        act.perform(gesture)
        return act.done(_with_hit(call, ClickResult(clicked=True, target=element or at or "")))


@action(
    "hover",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e3",
    says=lambda params: f"hover over {_aim_in_words(params)}",
    validate=_check_aim,
    may_stand=True,
    gesture="edit",
)
def hover(
    call: Call, element: Aimed = None, *, at: At = None, look: AndLook = False
) -> Acted[HoverResult]:
    """Move the pointer onto an element, and leave it there."""
    with acting(call) as act:
        act.perform(pointer.Hover())
        return act.done(_with_hit(call, HoverResult(hovered=True)))


@action(
    "drag",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e3 @e7",
    says=_drag_in_words,
    validate=_check_drag,
    may_stand=True,
)
def drag(
    call: Call,
    element: Aimed = None,
    destination: Annotated[
        str | None, Param("Where to drop it", "TO", element=True, or_focused=False)
    ] = None,
    *,
    at: At = None,
    by: Annotated[str | None, Param("How far to the right and down, in pixels", "DX,DY")] = None,
    path: Annotated[
        str | None, Param("Points to pass through, counted as for --at", "'X,Y X,Y…'", point=True)
    ] = None,
    look: AndLook = False,
) -> Acted[DragResult]:
    """Drag an element onto another, by some pixels, or along a path.

    In a list or on a board the item takes the other's place, and `ended` says where it is.
    A drop that the page refuses is an error.
    """
    result = DragResult(dragged=True)
    with acting(call) as act:
        if destination is None:
            (x, y), *corners = points.read(path or f"0,0 {by}")
            offsets = [(across - x, down - y) for across, down in corners]
            act.perform(dragging.Stroke(call.target(act.page), offsets))
        elif ended := act.perform(dragging.Drag(call.target(act.page, "destination"))):
            result["ended"] = ended
        return act.done(result)


@action(
    "scroll",
    effect=Effect.NAVIGATES,
    example="down 800",
    says="scroll {direction} {amount} {element}",
)
def scroll(
    call: Call,
    direction: Annotated[Literal["up", "down", "left", "right"], Param("Which way")] = "down",
    amount: Annotated[int, Param("How far, in pixels")] = 600,
    *,
    element: Annotated[
        str | None, Param("Scroll this element, or the pane that it is in", "EL", element=True)
    ] = None,
    look: AndLook = False,
) -> Acted[ScrollResult]:
    """Scroll the page, or one of its panes.

    `x` and `y` are the window's offset, `element` is the pane's, and `moved` is how far it went.
    """
    distance = -amount if direction in ("up", "left") else amount
    gesture = pointer.Scroll(distance, vertical=direction in ("up", "down"))
    with acting(call) as act:
        whole = WholePage(act.page, call.session.refs, None) if element is None else None
        return act.done(cast(ScrollResult, act.perform(gesture, whole)))
