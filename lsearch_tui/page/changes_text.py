"""An action's changes as a few short lines."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, takewhile, zip_longest
from typing import NamedTuple

from lsearch_tui.page.look import words_of
from lsearch_tui.page.snapshot import Part
from lsearch_tui.reading.model import CHARS_PER_TOKEN

MOST_CHARS = 300 * CHARS_PER_TOKEN
_LONGEST_LINE, _LONGEST_ALERT, _LONGEST_PAST = 200, 500, 80
_CONTEXT = 40  # characters before the first that differs, in a line too long to give whole
_FOR_THE_COUNT = 40
_REF = re.compile(r"@e\d+ ")
MESSAGE, ALERT = 2, 3  # ranks; below them is what is on screen, and then the rest
_WORD = re.compile(r'(?:"(?:[^"\\]|\\.){0,120}"|\S)+')  # What is quoted stays whole.
_LEADS = {"passed": "! ", "moved": "↕ ", "redrawn": "= "}


class Difference(NamedTuple):
    sign: str
    rank: int
    now: Sequence[Part] | None
    was: Sequence[Part] | None


def _cut(text: str, limit: int) -> str:
    """Never inside a ref, where a cut would leave another."""
    if len(text) <= limit:
        return text
    return re.sub(r"\[?@e?\d*$", "", text[: limit - 1]) + "…"


def _alike(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _replaced(was: str, now: str) -> tuple[int, str]:
    """Where the lines part, and the old one's words that the new one lacks."""
    old, new = (_WORD.findall(_REF.sub("", line)) for line in (was, now))
    start = _alike(old, new)
    end = _alike(old[start:][::-1], new[start:][::-1])
    lost = old[start : len(old) - end]
    is_kept = " ".join(lost) in " ".join(new[start : len(new) - end]) and set(lost) <= set(new)
    return len(" ".join(new[:start])), "" if is_kept else " ".join(lost)


def _line(difference: Difference, hide: Callable[[str], str]) -> str:
    sign, rank, *states = difference
    now, was = ("".join(words_of(parts or (), hide)) for parts in states)
    lead = _LEADS.get(sign, sign + " ")
    if sign == "-":
        return lead + _cut(was, _LONGEST_PAST)
    limit = _LONGEST_ALERT if rank >= MESSAGE else _LONGEST_LINE
    if sign != "~":
        return lead + _cut(now, limit)
    start, old = _replaced(was, now)
    if len(now) > limit and start > limit - _CONTEXT:
        now = "…" + now[start - _CONTEXT :].partition(" ")[2]
    return lead + _cut(now, limit) + (f" (was: {_cut(old, _LONGEST_PAST)})" if old else "")


def _by_importance(differences: Sequence[Difference]) -> list[int]:
    """Alerts first. Then what changed, came and went take turns, so none crowds out the rest."""
    ranked = sorted(range(len(differences)), key=lambda n: -differences[n].rank)

    def those(sign: str) -> list[int]:
        return [n for n in ranked if differences[n].sign == sign and differences[n].rank < MESSAGE]

    alerts = [n for n in ranked if differences[n].rank >= MESSAGE]
    came, went = those("+"), those("-")
    turns = zip_longest(those("~"), came[::3], came[1::3], came[2::3], those("moved"), went[:3])
    mixed = [n for n in chain.from_iterable(turns) if n is not None]
    return [*alerts, *mixed, *went[3:], *those("redrawn")]


def as_lines(
    differences: Sequence[Difference], untold: int, hide: Callable[[str], str]
) -> list[str]:
    room, told = MOST_CHARS - _FOR_THE_COUNT, {}
    for number in _by_importance(differences):
        line = _line(differences[number], hide)
        if (room := room - len(line) - 1) < 0:
            break
        told[number] = line
    more = len(differences) - len(told) + untold
    return [told[number] for number in sorted(told)] + [
        f"(and {more:,} more lines; `look` shows the page)"
    ] * bool(more)
