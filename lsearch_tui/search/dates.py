"""The date that an engine prints with a result."""

import re
from datetime import date, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS_IN = {"day": 1, "天": 1, "week": 7, "周": 7, "month": 30, "个月": 30, "year": 365, "年": 365}
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_FORMS = (
    r"(?P<y>\d{4})[-/年](?P<m>\d\d?)[-/月](?P<d>\d\d?)",
    rf"{_MONTH} (?P<d>\d\d?), (?P<y>\d{{4}})",
    rf"(?P<d>\d\d?)\.? {_MONTH} (?P<y>\d{{4}})",
    r"(?P<n>\d{1,3}) (?P<unit>minute|hour|day|week|month|year)s? ago",
    r"(?P<n>\d{1,3}) ?(?P<unit>分钟|小时|天|周|个月|年)之?前",
)
_ALONE = [re.compile(form, re.IGNORECASE) for form in _FORMS]
# A snippet that merely begins with a date, as in "July 4, 1776 was…", is not dated by it.
_LEADING = [re.compile(rf"{form}(?:日|\s*[-–—·])", re.IGNORECASE) for form in _FORMS]


def published(printed: str, snippet: str, today: date | None = None) -> str | None:
    """An ISO date, from the result's date or the start of its snippet. "2 months ago" is rough."""
    for patterns, text in ((_ALONE, printed), (_LEADING, snippet)):
        if found := next(filter(None, (pattern.match(text) for pattern in patterns)), None):
            return _date_of(found.groupdict(), today or date.today())
    return None


def _date_of(parts: dict[str, str], today: date) -> str | None:
    try:
        if "unit" in parts:
            days = int(parts["n"]) * _DAYS_IN.get(parts["unit"].lower(), 0)
            return (today - timedelta(days)).isoformat()
        month = int(parts["m"]) if parts["m"].isdigit() else _MONTHS.index(parts["m"].lower()) + 1
        return date(int(parts["y"]), month, int(parts["d"])).isoformat()
    except ValueError:
        return None
