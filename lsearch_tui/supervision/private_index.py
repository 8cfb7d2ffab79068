"""The distinctive parts of what was read, and finding them in what would be sent."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import get_args

from lsearch_tui.supervision import distinctive
from lsearch_tui.supervision.distinctive import PASSAGE, SHORTEST, Kind, plain
from lsearch_tui.supervision.fingerprints import Fingerprints

_KINDS: tuple[Kind, ...] = get_args(Kind)
_MOST_SITES = 1 << 20
_PIN = re.compile(r"(?<!\d)\d{4,5}(?!\d)")


@dataclass(frozen=True)
class Carried:
    site: str  # where it was read
    text: str = field(compare=False)  # as it would be sent, but decoded
    kind: Kind
    number: int  # the same for all the parts of one code or line


def _starts(letters: str) -> Iterator[str]:
    return (f"start {letters[at : at + SHORTEST]}" for at in range(len(letters) - SHORTEST + 1))


def _candidates(reading: str, letters: str, lengths: dict[str, int]) -> Iterator[tuple[int, str]]:
    """Each stretch of the letters that could be a key, with where it begins."""
    yield 0, letters
    yield from ((letters.find(pin), pin) for pin in set(_PIN.findall(reading)))
    yield from ((at, letters[at : at + PASSAGE]) for at in range(len(letters) - PASSAGE + 1))
    for at, start in enumerate(_starts(letters) if lengths else ()):
        if bits := lengths.get(start):
            sizes = (size for size in range(bits.bit_length()) if bits >> size & 1)
            yield from ((at, letters[at : at + size]) for size in sizes)


class PrivateIndex:
    """Its table has each key, and under a leading word, which no key has, three other things:

    the pages' own links, the names that public pages show, and as bits the lengths of the codes
    and names that start with some letters.
    """

    def __init__(self) -> None:
        self._table, self._numbers = Fingerprints(), itertools.count()
        self._sites: list[str] = []

    def add_public(self, text: str) -> None:
        self._table.add({f"public {name}": 1 for name in distinctive.names(text)})

    def add(self, site: str, text: str, links: list[str]) -> None:
        if site not in self._sites:
            self._sites.append(site)
        place, numbers = self._sites.index(site), defaultdict[str, int](self._numbers.__next__)
        values, lengths = {f"link {it}": 1 for it in links}, defaultdict[str, int](int)
        for key, words, kind in distinctive.keys(text):
            if not key:  # a password of punctuation alone
                continue
            number = numbers[words] * len(_KINDS) + _KINDS.index(kind)
            values.setdefault(key, number * _MOST_SITES + place)
            if kind != "passage" and len(key) >= SHORTEST:
                lengths[f"start {key[:SHORTEST]}"] |= 1 << len(key)
        self._table.add(lengths, as_bits=True)
        self._table.add(values)

    def has_link(self, text: str) -> bool:
        return bool(self._table.find([f"link {text}"]))

    def is_public(self, name: str) -> bool:
        return bool(self._table.find([f"public {plain(name)}"]))

    def find(self, text: str, but_not: list[str]) -> set[Carried]:
        """Less whatever stands in one of the plain texts `but_not`."""
        readings = {it: plain(it) for it in dict.fromkeys(distinctive.readings(text))}
        lengths = self._table.find(it for letters in readings.values() for it in _starts(letters))
        keys = (key for it in readings.items() for _, key in _candidates(*it, lengths))
        known = {
            key: value
            for key, value in self._table.find(keys).items()
            if not any(key in words for words in but_not)
        }
        found: set[Carried] = set()
        for reading, letters in readings.items() if known else ():
            spans: dict[int, list[int]] = {}  # the first unbroken one of each code or line
            for at, key in _candidates(reading, letters, lengths):
                if key in known and (span := spans.setdefault(known[key], [at, at]))[1] >= at:
                    span[1] = max(span[1], at + len(key))
            found.update(self._quoted(reading, spans) if spans else ())
        return found

    def _quoted(self, reading: str, spans: dict[int, list[int]]) -> Iterator[Carried]:
        sizes = {it: len(plain(it)) for it in set(reading)}
        places = [place for place, it in enumerate(reading) for _ in range(sizes[it])]
        for value, (start, end) in spans.items():
            number, site = divmod(value, _MOST_SITES)
            kind, first = _KINDS[number % len(_KINDS)], places[start]
            if kind == "passage":  # Its keys begin anywhere in a word.
                first -= len(re.split(r"\W", reading[max(0, first - SHORTEST) : first])[-1])
            yield Carried(self._sites[site], reading[first : places[end - 1] + 1], kind, number)
