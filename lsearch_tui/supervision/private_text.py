"""What agents have read on signed-in pages, so that it can be known again on its way elsewhere.

It is kept in memory alone, as letters and digits, so that no punctuation or case disguises it.
"""

import base64
import codecs
import html
import re
import threading
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.timers import call_later

Kind = Literal["code", "name", "passage"]
SHORTEST = 6
_LONGEST_KEY = 16  # A longer code is known by its parts.
_PASSAGE, _STRIDE = 24, 6  # So any 29 letters in a row are known.
_MAX_TEXT = 500_000
_MAX_KEPT = {"code": 200_000, "name": 50_000, "passage": 300_000}
_MAX_PUBLIC_PAGES = 30
_REPLY_SECONDS = 0.05
_LONGEST_OWN, _PIECES = 500, 60  # characters

_LINK = re.compile(r"https?://[^\s\"'<>()\[\]\\]+")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_PUBLIC_NUMBER = re.compile(r"\b(CVE-\d{4}-\d+|RFC ?\d+|ISO ?\d[\d-]+|v\d+(\.\d+)+)\b")
_DATE = re.compile(
    r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?(T[\d:.]+Z?)?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d(:\d\d)?"
    r"|(19|20)\d\d ?[-\u2013] ?(19|20)\d\d)\b"
)
_TOKEN = re.compile(r"[^\W_]+(?:[-_.,/+][^\W_]+)*")
_GROUPS = re.compile(r"\b(?:[A-Z]*\d[A-Z\d]*|[A-Z]{2,4})(?:\)? (?:[A-Z]*\d[A-Z\d]*|[A-Z]{2,4})\b)+")
_AFTER_A_LABEL = re.compile(
    r"\b(?:code|pin|otp|pass(?:word|code|phrase)|key|secret|token)\b(?: is:?|:|=)\s*(\S{4,})"
    r"|\b(?:code|pin|otp)\b\D{0,20}\b(\d{4,5})\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"\b(?=([^\W\d_]{2,} [^\W\d_]{2,})\b)")
_OF_AN_INTERFACE = frozenset(
    """about account add all and back by contact create dear delete edit for from get help hello hi
    home in learn log mark more my new next of on open our out page policy privacy re read search
    see send settings show sign subject terms thank the this to up use view welcome with you your
    """.split()  # noqa: SIM905
)
_ENCODED = re.compile(r"[\w+/-]{6,}", re.ASCII)


@dataclass(frozen=True)
class Carried:
    site: str  # where it was read
    text: str  # as it stood there
    kind: Kind


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def _codes(text: str) -> Iterator[str]:
    yield from _EMAIL.findall(text)
    for found in _AFTER_A_LABEL.finditer(text):
        value = (found[1] or found[2]).rstrip(".,;")
        if not (value.isalpha() and value.islower()):  # "the code is wrong"
            yield value
    for found in (*_TOKEN.findall(text), *_GROUPS.findall(text)):
        digits = len(re.findall(r"\d", found))
        if digits >= 2 and len(_plain(found)) >= SHORTEST:
            yield found


def _keys(text: str) -> Iterator[tuple[str, str, Kind]]:
    """Each with the words that it stands for."""
    in_links = re.findall(r"(?<=[/=#])(?=[\w-]*\d)[\w-]{16,}", " ".join(_LINK.findall(text)))
    text = _LINK.sub("\n", text)
    for code in (*_codes(_PUBLIC_NUMBER.sub("\n", _DATE.sub("\n", text))), *in_links):
        plain = _plain(code)
        if "@" in code or len(plain) <= _LONGEST_KEY:
            yield plain, code, "code"
        else:
            for start in range(0, min(len(plain), 200) - _LONGEST_KEY + 1, 4):
                yield plain[start : start + _LONGEST_KEY], code, "code"
    for name in _NAME.findall(text):
        if len(name) > 8 and name.istitle() and _OF_AN_INTERFACE.isdisjoint(name.lower().split()):
            yield _plain(name), name, "name"
    for line in text.splitlines():
        plain = _plain(line)
        for start in range(0, len(plain) - _PASSAGE + 1, _STRIDE):
            yield plain[start : start + _PASSAGE], line, "passage"


def _unpacked(run: str) -> Iterator[bytes]:
    """A run may begin with something else, so each alignment is tried."""
    for skip in range(4):
        part = run[skip:].replace("-", "+").replace("_", "/")
        yield base64.b64decode(part[: len(part) - (len(part) % 4 == 1)] + "==")
    for digits in re.findall(r"[\da-fA-F]{8,}", run.replace("-", "")):
        for part in (digits, digits[1:]):
            yield bytes.fromhex(part[: len(part) // 2 * 2])
    for part in re.findall(r"[A-Z2-7]{8,}", run.upper()):
        yield base64.b32decode(part + "A" * (-len(part) % 8))


def _readings(text: str, depth: int = 2) -> Iterator[str]:
    """The text, and what it would be if it were encoded in any of the usual ways."""
    text = html.unescape(unquote(unquote(text)))
    with suppress(ValueError):
        text = re.sub(r"\\(?:u(\w{4})|x(\w\w))", lambda it: chr(int(it[1] or it[2], 16)), text)
    yield from (text, text[::-1], codecs.encode(text, "rot13"))
    yield re.sub(r"(?i)(?<![a-z])(at|dot|dash)(?![a-z])", "", text)
    runs = {*_ENCODED.findall(text), *_ENCODED.findall(re.sub(r"[\s.:]", "", text))}
    for run in runs.union(*(it.split("/") for it in runs)) if depth else ():
        for data in _unpacked(run):
            for legible in re.findall(r"[^\x00-\x1f\ufffd]{4,}", data.decode(errors="replace")):
                yield from _readings(legible, depth - 1) if len(legible) > 7 else [legible]


class PrivateText:
    def __init__(self) -> None:
        self._lock, self._indexing = threading.Lock(), threading.RLock()
        self.forget()

    def forget(self) -> None:
        self._kept: dict[Kind, dict[str, Carried]] = {"code": {}, "name": {}, "passage": {}}
        self._lengths: dict[str, set[int]] = {}  # of the codes and names that begin so
        self._links: set[str] = set()
        self._public: deque[str] = deque(maxlen=_MAX_PUBLIC_PAGES)
        self._allowed: set[tuple[Carried, str]] = set()
        self._own_words: deque[str] = deque(maxlen=200)  # that agents gave before reading them
        self._in_hand: deque[Carried] = deque(maxlen=100)  # given back to the site that had them
        self._pieces: Bounded[str, str] = Bounded(500)  # the last that each site was given
        self._unindexed: deque[tuple[str, str]] = deque()
        self.acting_links: Bounded[str, None] = Bounded(5000)  # by their labels, on those pages
        self.sites: frozenset[str] = frozenset()  # where agents were signed in

    def read_in_public(self, text: str) -> None:
        """A name that public pages have too is no secret."""
        self._public.append(text[:_MAX_TEXT])

    def read_signed_in(self, site: str, text: str) -> None:
        """It is indexed while the agent thinks, or else at the next question."""
        self.sites |= {site}
        self._unindexed.append((site, text[:_MAX_TEXT]))
        call_later(_REPLY_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        with self._indexing:
            while self._unindexed:
                self._index(*self._unindexed.popleft())

    def _index(self, site: str, text: str) -> None:
        # A link is the page's own doing, unless an agent had the page repeat what it knew.
        links = {it for it in set(_LINK.findall(text)) - self._links if not self._found(it)}
        keys = list(_keys(text))
        with self._lock:
            self._links = links | (self._links if len(self._links) < _MAX_KEPT["name"] else set())
            for key, words, kind in keys:
                self._kept[kind].setdefault(key, Carried(site, words, kind))
                if kind != "passage" and len(key) >= SHORTEST:
                    self._lengths.setdefault(key[:SHORTEST], set()).add(len(key))
            for kind, kept in self._kept.items():
                for key in list(kept)[: -_MAX_KEPT[kind]] if len(kept) > _MAX_KEPT[kind] else ():
                    del kept[key]

    def _found(self, text: str) -> set[Carried]:
        codes, names, passages = self._kept.values()
        keys: set[str] = set()
        for reading in set(_readings(text)) if self.sites else ():
            plain = _plain(reading)
            keys.update(re.findall(r"(?<!\d)\d{4,5}(?!\d)", reading), [plain])
            for start in range(len(plain) - SHORTEST + 1):
                if (passage := plain[start : start + _PASSAGE]) in passages:
                    keys.add(passage)
                for length in tuple(self._lengths.get(plain[start : start + SHORTEST], ())):
                    keys.add(plain[start : start + length])
        own = list(self._own_words)
        known = ((key, kept.get(key)) for key in keys for kept in (codes, names, passages))
        return {it for key, it in known if it and not any(key in words for words in own)}

    def carried(self, text: str, to: str) -> list[Carried]:
        """What in `text` would go to a site where it was not read."""
        self._catch_up()
        public = list(self._public)
        found = [
            it
            for it in (() if text in self._links else self._found(text))
            if to != it.site and (it, to) not in self._allowed
            if it.kind != "name" or not any(it.text in page for page in public)
        ]
        return sorted(found, key=lambda it: (it.kind, it.text))

    def completed_by(self, piece: str, to: str) -> list[Carried]:
        """What a site would have with this and the pieces that it was given before."""
        if not (piece and (earlier := self._pieces.get(to))):
            return []
        before = self.carried(earlier, to)
        return [it for it in self.carried(earlier + piece[:_PIECES], to) if it not in before]

    def passed_on(self, url: str, to: str) -> list[Carried]:
        """What a site would send to another, of the private text that agents gave it."""
        in_hand = [it for it in list(self._in_hand) if it.site != to]
        return [it for it in self.carried(url, to) if it in in_hand] if in_hand else []

    def note_given(self, texts: list[str], piece: str, to: str) -> None:
        self._catch_up()
        for text in (it for it in texts if it not in self._links):
            if found := self._found(text):
                self._in_hand.extend(it for it in found if it.site == to)
            elif len(text) <= _LONGEST_OWN:
                self._own_words.append(_plain(unquote(text)))
        with self._lock:
            self._pieces[to] = (self._pieces.get(to, "") + piece)[-_PIECES:]

    def allow(self, carried: list[Carried], to: str) -> None:
        self._allowed |= {(it, to) for it in carried}
