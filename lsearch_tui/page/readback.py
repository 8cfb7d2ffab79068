"""Whether a field that does not hold the very text it was given has at least kept its sense."""

import re
import unicodedata

_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015().,/:'\u200e\u200f]")
_NUMBER = re.compile(r"[^\w.-]*(-?)[^\w.-]*(\d[\d,]*(?:\.\d*)?|\.\d+)\D*")


def _essence(text: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", text).casefold())


def _amount(text: str) -> float | None:
    found = _NUMBER.fullmatch(text)
    return float(found[1] + found[2].replace(",", "")) if found else None


def _is_blank(text: str) -> bool:
    """An empty mask still shows its slots."""
    return not any(character.isalnum() for character in text)


def is_reformatted(before: str, wanted: str, value: str) -> bool:
    """A mask may change case and separators, and add a prefix, decimals or a completion."""
    asked, got, old = _essence(wanted), _essence(value), _essence(before)
    if not asked:
        return _is_blank(value) and (value != before or _is_blank(before)) and not wanted.strip()
    if re.fullmatch(r"-?\d*\.?\d+", wanted) and (amount := _amount(value)) is not None:
        if amount == float(wanted):
            return True
        # A lost sign or point is another number. Bare digits are a mask's to arrange.
        if not wanted.isdigit() and "," not in value:
            return False
    if got == asked:
        return True
    is_prefix = old.lstrip("+").isdigit() and len(old) <= 4
    is_added_to_old = old and not is_prefix and old in got and len(got) >= len(old) + len(asked)
    return asked in got and value != before and not is_added_to_old


def is_consumed(typed: str, value: str) -> bool:
    """A tag field turns what comes before a comma or a space into a tag, and keeps the rest."""
    taken = typed.removesuffix(value)
    return typed.endswith(value) and taken.endswith((",", ";", " ", "\t", "\n"))
