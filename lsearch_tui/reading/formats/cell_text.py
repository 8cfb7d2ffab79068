"""A spreadsheet's value as its number format shows it, but with dates as ISO 8601."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|.)', re.I)
_DIGITS = re.compile(r"([#0?,]*?)(?:\.([#0?]*))?(,*)")
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass
class _Section:
    before: str = ""
    digits: str = ""
    after: str = ""
    scale: int = 1
    is_plain: bool = True  # It has no condition, fraction, exponent or text among its digits.


@lru_cache(maxsize=1000)
def _sections(number_format: str) -> list[_Section]:
    sections = [section := _Section()]
    for token in _TOKEN.finditer(number_format):
        bare = token[4] or ""
        if bare == ";":
            sections.append(section := _Section())
        elif re.match(r"\[[<>=]|[eE/@]$", token[0]):
            section.is_plain = False
        elif bare and (bare in "#0?.," or bare.lower() == "general"):
            section.is_plain &= not section.after
            section.digits += bare
        else:
            section.scale *= 100 if bare == "%" else 1
            text = token[1] or token[2] or token[3] or bare
            if section.digits:
                section.after += text
            else:
                section.before += text
    return sections


def _number(value: float, number_format: str) -> str:
    exact = f"{value:.15g}"  # All that Excel keeps, without binary noise.
    sections = _sections(number_format)
    at = 1 if value < 0 and len(sections) > 1 else 0
    section = sections[at]
    if not (section.digits and all(it.is_plain for it in sections[:2])):
        return exact
    size = Decimal(exact.lstrip("-")) * section.scale
    if shape := _DIGITS.fullmatch(section.digits):
        whole, places = shape[1], shape[2] or ""
        size = _WIDE.quantize(size / 1000 ** len(shape[3]), Decimal(10) ** -len(places[:30]))
        left, _, right = format(size, ",f" if "," in whole else "f").partition(".")
        right = right.rstrip("0").ljust(places.count("0"), "0")
        digits = left.zfill(whole.count("0")) + (f".{right}" if right else "")
    else:
        digits = f"{float(size):.15g}"
    text = f"{section.before}{digits}{section.after}".strip()
    # Some formats tell a loss only by its colour.
    return f"-{text}" if value < 0 and not (at and re.search(r"[-−(]", text)) else text


def shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime):
        has_time = re.search("[hs]", re.sub(r'"[^"]*"|\[[^\]]*\]', "", number_format.lower()))
        return f"{value.date()} {shown(value.time(), '')}" if has_time else str(value.date())
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


def stored(text: str, number_format: str | None) -> str:
    """A value that a chart has copied from its cell. Only a number has a format."""
    with suppress(ValueError, ArithmeticError):
        if number_format:
            value = from_excel(float(text)) if is_date_format(number_format) else float(text)
            return shown(value, number_format)
    return text
