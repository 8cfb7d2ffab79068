"""Keys and chords by name, on a US keyboard."""

import difflib
import string
import sys
from typing import NamedTuple

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Key, Modifier

_MODIFIERS: dict[str, Modifier] = {
    **dict.fromkeys(("control", "ctrl"), "Control"),
    **dict.fromkeys(("alt", "option"), "Alt"),
    **dict.fromkeys(("meta", "cmd", "command", "super", "win"), "Meta"),
    "shift": "Shift",
    "controlormeta": "Meta" if sys.platform == "darwin" else "Control",
}
_CODES = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Pause": 19,
    "CapsLock": 20,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "Insert": 45,
    "Delete": 46,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "ContextMenu": 93,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}
_ALIASES = {
    "return": "enter",
    "esc": "escape",
    "del": "delete",
    "ins": "insert",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "spacebar": "space",
    **{side: f"arrow{side}" for side in ("left", "up", "right", "down")},
}
# (code, key code, plain character, character with Shift)
_CHARACTER_KEYS = [
    *((f"Key{c}", ord(c), c.lower(), c) for c in string.ascii_uppercase),
    *((f"Digit{n}", 48 + n, str(n), shifted) for n, shifted in enumerate(")!@#$%^&*(")),
    ("Space", 32, " ", " "),
    ("Semicolon", 186, ";", ":"),
    ("Equal", 187, "=", "+"),
    ("Comma", 188, ",", "<"),
    ("Minus", 189, "-", "_"),
    ("Period", 190, ".", ">"),
    ("Slash", 191, "/", "?"),
    ("Backquote", 192, "`", "~"),
    ("BracketLeft", 219, "[", "{"),
    ("Backslash", 220, "\\", "|"),
    ("BracketRight", 221, "]", "}"),
    ("Quote", 222, "'", '"'),
]
_BY_CHARACTER = {
    character: Key(character, code, key_code, character)
    for code, key_code, *characters in _CHARACTER_KEYS
    for character in characters
}
_SHIFTED = {plain: shifted for _, _, plain, shifted in _CHARACTER_KEYS if plain != shifted}
_BY_NAME = {
    **{n.lower(): Key(n, n, code, "\r" if n == "Enter" else "") for n, code in _CODES.items()},
    **{code.lower(): _BY_CHARACTER[plain] for code, _, plain, _ in _CHARACTER_KEYS},
    **{
        name.lower(): Key(name, f"{name}Left", code)
        for name, code in (("Shift", 16), ("Control", 17), ("Alt", 18), ("Meta", 91))
    },
    "plus": _BY_CHARACTER["+"],
}
DELETE = _BY_NAME["backspace"]


class Chord(NamedTuple):
    key: Key
    modifiers: tuple[Modifier, ...] = ()


def for_character(character: str) -> Chord | None:
    """The key that types a character, or None for one that only an input method can."""
    if key := _BY_CHARACTER.get(character):
        return Chord(key, ("Shift",) if character in _SHIFTED.values() else ())
    is_typable = character.isprintable() and ord(character) <= 0xFFFF
    return Chord(Key(character, text=character)) if is_typable else None


def parse_modifiers(names: list[str]) -> tuple[Modifier, ...]:
    try:
        return tuple(dict.fromkeys(_MODIFIERS[name.strip().lower()] for name in names))
    except KeyError:
        raise LsearchError(
            "invalid_argument",
            "That is not a modifier.",
            "The modifiers are Control, Shift, Alt, Meta and ControlOrMeta.",
        ) from None


def _named(name: str) -> Key:
    lowered = name.strip().lower()
    lowered = _ALIASES.get(lowered) or _MODIFIERS.get(lowered, lowered).lower()
    if key := _BY_NAME.get(lowered):
        return key
    # The name is not repeated: it may be a password that was meant for `type`.
    close = difflib.get_close_matches(lowered[:20], [n.lower() for n in _CODES], 1, 0.75)
    guess = f"Did you mean {_BY_NAME[close[0]].key}? " if close else ""
    raise LsearchError(
        "invalid_argument",
        "That is not the name of a key.",
        f"{guess}Give a key or a chord, such as Enter or ControlOrMeta+a; `type` enters text.",
    )


def parse_chord(text: str) -> Chord:
    """`Enter`, `a`, `Control+Shift+k`, `Control++`."""
    *held, name = text.split("+")
    if text == "+" or text.endswith("++"):
        held, name = held[:-1], "+"
    modifiers = parse_modifiers(held)
    if len(name) != 1:
        key = _named(name)
    elif modifiers and name in string.ascii_letters:
        key = _BY_CHARACTER[name.lower()]  # Control+A means the A key, not Shift as well.
    elif chord := for_character(name):
        key, modifiers = chord.key, tuple(dict.fromkeys(modifiers + chord.modifiers))
    else:
        key = _named(name)
    if "Shift" in modifiers and key.key in _SHIFTED:
        key = _BY_CHARACTER[_SHIFTED[key.key]]
    return Chord(key, modifiers)


def pastes(chord: Chord) -> bool:
    name, held = chord.key.key.lower(), set(chord.modifiers)
    return bool(held & {"Control", "Meta"} if name == "v" else name == "insert" and "Shift" in held)
