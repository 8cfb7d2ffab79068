"""What can be done to an element, going by what its snapshot says."""

from dataclasses import dataclass, field

from lsearch_tui.tui.bridge import Json

_TEXT_ROLES = ("textbox", "searchbox", "spinbutton", "slider")
_TOGGLES = ("checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio")


@dataclass(frozen=True)
class Move:
    label: str
    action: str
    params: Json = field(default_factory=dict)
    asks: str = ""  # the parameter that the person has to give


CLICK = Move("Click", "click")
FILL = Move("Fill…", "fill", asks="value")


def takes_text(element: Json) -> bool:
    is_field = element["tag"] in ("input", "textarea") and element["role"] not in (
        "button",
        *_TOGGLES,
    )
    editable = is_field or element["role"] in _TEXT_ROLES
    return editable and element.get("type") != "file" and not element.get("readonly")


def moves_for(element: Json) -> list[Move]:
    """The most natural one comes first."""
    moves = []
    if takes_text(element):
        moves += [FILL, Move("Type more…", "type", asks="value")]
        moves.append(Move("Fill with a stored secret…", "fill", asks="secret"))
        moves.append(Move("Press Enter", "press", {"key": "Enter"}))
    if "options" in element or element["role"] in ("combobox", "listbox"):
        moves.append(Move("Select…", "select", asks="value"))
    if element["role"] in _TOGGLES and element.get("checked") is not True:
        moves.append(Move("Check", "check"))
    elif element["role"] in _TOGGLES and "radio" not in element["role"]:
        moves.append(Move("Uncheck", "uncheck"))
    if element.get("type") == "file" or element.get("dropZone"):
        moves.append(Move("Upload…", "upload", asks="files"))
    if element.get("scrollable"):
        moves += [Move(f"Scroll {way}", "scroll", {"direction": way}) for way in ("down", "up")]
    moves += [
        CLICK,
        Move("Double-click", "click", {"double": True}),
        Move("Right-click", "click", {"right": True}),
        Move("Hover", "hover"),
        Move("Press a key…", "press", asks="key"),
    ]
    if element.get("draggable"):
        moves.append(Move("Drag to…", "drag", asks="destination"))
    if element["role"] in ("link", "button"):
        moves.append(Move("Download…", "download", asks="path"))
    return moves
