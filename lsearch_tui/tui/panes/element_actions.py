"""What can be done to an element, going by what its snapshot says."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lsearch_tui.page.snapshot import Element


_TEXT_ROLES = ("textbox", "searchbox", "spinbutton", "slider")
_TOGGLES = ("checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio")


@dataclass(frozen=True)
class ElementAction:
    label: str
    action: str
    params: dict[str, object] = field(default_factory=dict)
    asks: str = ""  # the parameter that the person has to give


CLICK = ElementAction("Click", "click")
FILL = ElementAction("Fill…", "fill", asks="value")


def takes_text(element: Element) -> bool:
    is_field = element["tag"] in ("input", "textarea") and element["role"] not in (
        "button",
        *_TOGGLES,
    )
    editable = is_field or element["role"] in _TEXT_ROLES
    return editable and element.get("type") != "file" and not element.get("readonly")


def actions_for(element: Element) -> list[ElementAction]:
    """The most natural one comes first."""
    actions = []
    if takes_text(element):
        actions += [FILL, ElementAction("Type more…", "type", asks="value")]
        actions.append(ElementAction("Fill with a stored secret…", "fill", asks="secret"))
        actions.append(ElementAction("Select some words…", "select-text", asks="text"))
        actions.append(ElementAction("Insert at the caret…", "insert", asks="value"))
        actions.append(ElementAction("Press Enter", "press", {"key": "Enter"}))
    if "options" in element or element["role"] in ("combobox", "listbox"):
        actions.append(ElementAction("Select…", "select", asks="value"))
    if element["role"] in _TOGGLES and element.get("checked") is not True:
        actions.append(ElementAction("Check", "check"))
    elif element["role"] in _TOGGLES and "radio" not in element["role"]:
        actions.append(ElementAction("Uncheck", "uncheck"))
    if element.get("type") == "file" or element.get("dropZone"):
        actions.append(ElementAction("Upload…", "upload", asks="files"))
    if element.get("scrollable"):
        actions += [
            ElementAction(f"Scroll {way}", "scroll", {"direction": way}) for way in ("down", "up")
        ]
    actions += [
        CLICK,
        ElementAction("Double-click", "click", {"double": True}),
        ElementAction("Right-click", "click", {"right": True}),
        ElementAction("Click at a point…", "click", asks="at"),
        ElementAction("Hover", "hover"),
        ElementAction("Drag to…", "drag", asks="destination"),
        ElementAction("Drag by some pixels…", "drag", asks="by"),
        ElementAction("Drag along a path…", "drag", asks="path"),
        ElementAction("Press a key…", "press", asks="key"),
    ]
    if element["role"] in ("link", "button"):
        actions.append(ElementAction("Download…", "download", asks="path"))
    return actions
