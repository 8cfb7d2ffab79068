"""A time as a person writes it, to the form that the journal's entries have."""

import re
from datetime import UTC, datetime, time, timedelta

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line

_AGO = re.compile(r"([0-9]{1,6}) ?([smhdw])")
_CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def _moment(text: str, now: datetime) -> datetime:
    if ago := _AGO.fullmatch(text):
        return now - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    if not _CLOCK.fullmatch(text):
        return datetime.fromisoformat(text)
    clock = time.fromisoformat(text if text[2] == ":" else f"0{text}")
    today = datetime.combine(now.astimezone().date(), clock)
    return today if today.astimezone() <= now else today - timedelta(days=1)


def parse(text: str, now: datetime) -> str:
    """Local, unless it gives its zone. A time of day is the last one that has been."""
    try:
        moment = _moment(text.strip(), now).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        hint = "Give a span such as 30m, 2h or 7d, a time such as 14:05, or 2026-03-01T14:05."
        raise LsearchError(
            "invalid_argument", f"Not a time: {one_line(text, 40)!r}.", hint
        ) from None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
