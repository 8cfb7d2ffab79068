"""Whether a field that does not hold the very text it was given has at least kept its sense."""

import json
import re
import unicodedata
from decimal import Decimal
from itertools import zip_longest

_LONGEST_MASK = 500
_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015().,/:'\u200e\u200f]+")
_MINUS = r"[-\u2212]"
_AMOUNT = re.compile(
    r"(?P<before>[^\d.,]{0,5}?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)[.,]?(?P<after>[^\d]{0,12})"
)
_NUMBER = re.compile(r"([a-z]{3} |[^\w\s(+]{0,2})[\d.,' ]+([^\W\d]{0,3}|[^\w\s])")
_MARKDOWN = re.compile(r"^(?:[-*+>]|#{1,6}|\d{1,3}\.|\[[ x]?\]) |[*_`~]", re.MULTILINE)
_MEASURE = re.compile(r"\D*\d+[.,]\d+\D*")
_DATE_OR_TIME = re.compile(r"\d{1,4}([/.:-])\d{1,2}(\1\d{1,4})?")
_EMPTY_SLOTS = re.compile(r"[\s\-().,/:]*_[\s\-().,/:_]*$")
_ADDED_IN_FRONT = re.compile(r"(\+\d{0,3}|https?|[@#])?")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _essence(text: str) -> str:
    return _SEPARATORS.sub("", text)


def _reading(digits: str, point: str) -> Decimal | None:
    """The number, if `point` is its decimal mark and any other mark parts its thousands."""
    whole, _, fraction = digits.partition(point)
    is_grouped = re.fullmatch(r"\d*|[1-9]\d{0,2}([.,' ])(\d{2,3}\1)*\d{3}", whole)
    if not is_grouped or not re.fullmatch(r"\d*", fraction):
        return None
    return Decimal(re.sub(r"\D", "", whole) + "." + fraction + "0")


def _amounts(text: str) -> dict[str, Decimal]:
    """What it is worth, by each decimal mark that it could be written with."""
    if not (found := _AMOUNT.fullmatch(text)):
        return {}
    is_negative = re.search(_MINUS, found["before"]) or found["after"].endswith("-")
    readings = {point: _reading(found["digits"], point) for point in ".,"}
    return {k: -it if is_negative else it for k, it in readings.items() if it is not None}


def _is_same_amount(wanted: str, value: str) -> bool:
    asked, held = _amounts(wanted), _amounts(value)
    if len(set(asked.values())) < 2:
        return not set(asked.values()).isdisjoint(held.values())
    # 1.234 and 1,234 can each be read in two ways. The field's own marks may say which.
    point = next(iter(held)) if len(held) == 1 else "."
    return asked[point] == held.get(point)


def _units(text: str) -> str:
    return re.sub(r"[\d\s.,'\-\u2212]", "", text)


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def keeps_lines(wanted: str, value: str) -> bool:
    """Only blank lines and spaces at the end of a line may come and go."""
    asked, held = ([it.rstrip() for it in t.split("\n") if it.strip()] for t in (wanted, value))
    return asked == held


def without_markdown(text: str) -> str:
    return _MARKDOWN.sub("", text)


def _is_blank(text: str) -> bool:
    """An empty mask still shows its slots."""
    return not any(character.isalnum() for character in text)


def _is_regrouped(wanted: str, value: str) -> bool:
    """The same code, phone number or words, with other marks between them."""
    if "@" in wanted[1:]:
        return False
    if not any(character.isdigit() for character in wanted):
        return _words(wanted) in (_words(value), _words(re.sub(r"^(https?://|[@#])", "", value)))
    if _DATE_OR_TIME.fullmatch(wanted) and (_words(value)[1:] or re.search(r"\b\d\b", wanted)):
        asked, held = ([word.lstrip("0") for word in _words(it)] for it in (wanted, value))
        return asked == held
    # Among words, as in `2.5 litres` or `1-2 days`, a mark between digits is part of a number.
    is_prose = any(word.isalpha() for word in wanted.split()) or _MEASURE.fullmatch(wanted)
    if is_prose and any(number not in value for number in re.findall(r"\d[.,/:-]\d", wanted)):
        return False
    code, shown = _essence(wanted), _essence(value)
    return shown.endswith(code) and bool(_ADDED_IN_FRONT.fullmatch(shown.removesuffix(code)))


def is_reformatted(before: str, wanted: str, value: str) -> bool:
    """A mask may change case and separators, and add a dialling code, a unit or decimals."""
    if not _essence(wanted):
        return _is_blank(value) and (value != before or _is_blank(before)) and not wanted.strip()
    if "\n" in wanted.strip() or "\n" in value.strip():
        return keeps_lines(wanted, value)
    wanted, value = _folded(wanted), _folded(value)
    if wanted == value or len(value) > _LONGEST_MASK:
        return wanted == value
    value, old = _EMPTY_SLOTS.sub("", value), _folded(before)
    if any(character.isalpha() for character in old) and value in (old + wanted, wanted + old):
        return False
    if _NUMBER.fullmatch(wanted) and _amounts(wanted) and not re.fullmatch(r"0\d{2,}", wanted):
        if _is_same_amount(wanted, value):
            asked, held = _units(wanted), _units(value)
            return asked in held or not (held or asked.isalpha())
        # Bare digits are a mask's to arrange, unless it makes another amount of them.
        if re.search(r"[.,]|^-", wanted) or (_amounts(value) and re.search(r"[.,-]", value)):
            return False
    return _is_regrouped(wanted, value)


def is_consumed(typed: str, value: str) -> bool:
    """A tag field turns what comes before a comma or a space into a tag, and keeps the rest."""
    taken = typed.removesuffix(value)
    is_number = re.fullmatch(r"[\d.,]+", typed) and value
    return typed.endswith(value) and taken.endswith((",", ";", " ", "\t", "\n")) and not is_number


def first_difference(wanted: str, value: str) -> str:
    pairs = enumerate(zip_longest(wanted.split("\n"), value.split("\n")), 1)
    number, (_, held) = next(((n, it) for n, it in pairs if it[0] != it[1]), (1, ("", value)))
    if held is None:
        return f"it ends before line {number}"
    return f"its line {number} is {json.dumps(held[:200], ensure_ascii=False)}"
