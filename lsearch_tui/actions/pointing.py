"""The pointer and the wheel: click, hover, drag and scroll."""

import re
from typing import Annotated, Literal, cast

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import El, Param
from lsearch_tui.core.acting import Acted, acting
from lsearch_tui.core.call import Call
from lsearch_tui.core.looking import AndLook
from lsearch_tui.page import keys, pointer
from lsearch_tui.page.consequences import Consequences
from lsearch_tui.page.targets import WholePage


class ClickResult(Consequences):
    clicked: bool
    target: str


class HoverResult(Consequences):
    hovered: bool


class DragResult(Consequences):
    dragged: bool


class ScrollResult(pointer.ScrollPosition, Consequences):
    pass


@action(
    "click",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e3",
    says="click {element}",
    may_stand=True,
    gesture="click",
    pastes=lambda params: params["button"] == "middle",  # on Linux
)
def click(
    call: Call,
    element: El,
    *,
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
        return act.done(ClickResult(clicked=True, target=element))


@action(
    "hover",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e3",
    says="hover over {element}",
    may_stand=True,
    gesture="edit",
)
def hover(call: Call, element: El, *, look: AndLook = False) -> Acted[HoverResult]:
    """Move the pointer onto an element, and leave it there."""
    with acting(call) as act:
        act.perform(pointer.Hover())
        return act.done(HoverResult(hovered=True))


@action(
    "drag",
    effect=Effect.CHANGES,
    is_input=True,
    example="@e3 @e7",
    says="drag {element} to {destination}",
    may_stand=True,
)
def drag(
    call: Call,
    element: El,
    destination: Annotated[str, Param("Where to drop it", "TO", element=True)],
    *,
    look: AndLook = False,
) -> Acted[DragResult]:
    """Drag one element onto another. A drop that the page refuses is an error."""
    with acting(call) as act:
        act.perform(pointer.Drag(call.target(act.page, "destination")))
        return act.done(DragResult(dragged=True))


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
