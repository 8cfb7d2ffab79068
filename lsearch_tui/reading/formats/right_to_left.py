"""A PDF's line of Hebrew or Arabic in the order of writing, from where its letters are drawn.

A PDF stores glyphs from left to right. PDFium turns some words round and not others, and also
turns round the English words among them.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

LETTER = re.compile(
    "[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0710-\u07a5\ufb1d-\ufdff\ufe70-\ufefc]"
)
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "ET": "$", "ES": "-", "CS": "-"}
# Over those classes: what runs rightwards within a leftward line, and the other way about.
_RIGHTWARD = re.compile(r"9*L(?:[^R]*[L9])?|\$*9+(?:-9+)*\$*")
_LEFTWARD = re.compile(r"R(?:[^L]*R)?")
_SPACE = 0.18  # of the font's size
_ALEFS = "اأإآ"
_BRACKETS = ("()", "[]", "{}")


@dataclass
class Glyph:
    """One shape on the page. A ligature or a pointed letter is several characters."""

    left: float
    right: float
    size: float
    word: int  # PDFium may turn a word round, but does keep it together.
    characters: list[tuple[int, str]] = field(default_factory=list)  # each with its index

    @property
    def kind(self) -> str:
        return _CLASSES.get(unicodedata.bidirectional(self.characters[0][1]), " ")


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def is_most_of(text: str) -> bool:
    return 2 * len(LETTER.findall(text)) > sum(map(str.isalpha, text))


def in_order(glyphs: Sequence[Glyph], is_page_leftward: bool) -> list[tuple[int, str]]:
    """The line's characters, with spaces, whose index is -1."""
    line = _spaced(_with_marks(glyphs))
    strong = [glyph.kind for glyph in line if glyph.kind in "LR"]
    is_leftward = strong[0] == "R" if strong[0] == strong[-1] else is_page_leftward
    if is_leftward:
        line = _leftward(line)
    else:
        for run in _LEFTWARD.finditer("".join(glyph.kind for glyph in line)):
            line[run.start() : run.end()] = _leftward(line[run.start() : run.end()])
    characters = [one for glyph in line for one in glyph.characters]
    return _facing_inward(characters) if is_leftward else characters


def _with_marks(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """From left to right, with each vowel sign after its letter."""
    letters: list[Glyph] = []
    signs: list[Glyph] = []
    for glyph in glyphs:
        marks = [one for one in glyph.characters if _is_mark(one[1])]
        own = [one for one in glyph.characters if not _is_mark(one[1])]
        if own and LETTER.match(own[0][1]):
            own.reverse()  # PDFium has turned a ligature's letters round with the rest.
            if len(own) == 2 and own[0][1] in _ALEFS:  # Or it has not: lam always comes first.
                own.reverse()
        glyph.characters = own + marks
        (letters if own else signs).append(glyph)
    for sign in signs:
        middle = (sign.left + sign.right) / 2
        nearest = min(letters, key=lambda it: max(it.left - middle, middle - it.right))
        nearest.characters += sign.characters
    return sorted(letters, key=lambda it: it.left + it.right)


def _spaced(glyphs: list[Glyph]) -> list[Glyph]:
    line = glyphs[:1]
    for before, glyph in pairwise(glyphs):
        is_within_word = before.word == glyph.word and before.kind == glyph.kind == "R"
        if not is_within_word and glyph.left - before.right > _SPACE * glyph.size:
            line.append(Glyph(before.right, glyph.left, 0, -1, [(-1, " ")]))
        line.append(glyph)
    return line


def _leftward(drawn: list[Glyph]) -> list[Glyph]:
    line = list(drawn)
    for run in _RIGHTWARD.finditer("".join(glyph.kind for glyph in line)):
        line[run.start() : run.end()] = line[run.start() : run.end()][::-1]
    return line[::-1]


def _facing_inward(characters: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Writers differ on whether a mirrored bracket stands for its shape or for its meaning."""
    text = " " + "".join(character for _, character in characters) + " "
    for opening, closing in ((pair[0], pair[1]) for pair in _BRACKETS):
        for found in re.finditer(f"[\\{opening}\\{closing}]", text):
            at = found.start()
            follows, precedes = text[at - 1] != " ", text[at + 1].isalnum()
            if follows != precedes:
                characters[at - 1] = characters[at - 1][0], closing if follows else opening
    return characters
