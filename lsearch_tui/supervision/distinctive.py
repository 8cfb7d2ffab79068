"""What is distinctive in a text, and the disguises that it may come back in.

Keys are letters and digits alone, so that no punctuation or case hides them.
"""

import base64
import codecs
import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal
from urllib.parse import unquote

Kind = Literal["code", "name", "passage"]
SHORTEST = 6
PASSAGE, _STRIDE = 24, 6  # So any 29 letters in a row are known.
_LONGEST_KEY = 16  # A longer code is known by its parts.
_LONGEST_WHOLE = 62  # of an email address or a name

LINK = re.compile(r"https?://[^\s\"'<>()\[\]\\]+")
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


def plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def _codes(text: str) -> Iterator[str]:
    yield from _EMAIL.findall(text)
    for found in _AFTER_A_LABEL.finditer(text):
        value = (found[1] or found[2]).rstrip(".,;")
        if not (value.isalpha() and value.islower()):  # "the code is wrong"
            yield value
    for found in (*_TOKEN.findall(text), *_GROUPS.findall(text)):
        digits = len(re.findall(r"\d", found))
        if digits >= 2 and len(plain(found)) >= SHORTEST:
            yield found


def names(text: str) -> Iterator[str]:
    for name in _NAME.findall(text):
        if len(name) > 8 and name.istitle() and _OF_AN_INTERFACE.isdisjoint(name.lower().split()):
            yield plain(name)[:_LONGEST_WHOLE]


def keys(text: str) -> Iterator[tuple[str, str, Kind]]:
    """Each with the words that it stands for."""
    in_links = re.findall(r"(?<=[/=#])(?=[\w-]*\d)[\w-]{16,}", " ".join(LINK.findall(text)))
    text = LINK.sub("\n", text)
    for code in (*_codes(_PUBLIC_NUMBER.sub("\n", _DATE.sub("\n", text))), *in_links):
        letters = plain(code)
        if "@" in code or len(letters) <= _LONGEST_KEY:
            yield letters[:_LONGEST_WHOLE], code, "code"
        else:
            for start in range(0, min(len(letters), 200) - _LONGEST_KEY + 1, 4):
                yield letters[start : start + _LONGEST_KEY], code, "code"
    for name in names(text):
        yield name, name, "name"
    for line in text.splitlines():
        letters = plain(line)
        for start in range(0, len(letters) - PASSAGE + 1, _STRIDE):
            yield letters[start : start + PASSAGE], line, "passage"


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


def readings(text: str, depth: int = 2) -> Iterator[str]:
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
                yield from readings(legible, depth - 1) if len(legible) > 7 else [legible]
