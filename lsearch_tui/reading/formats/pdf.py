"""A PDF's text, page by page, with a form's answers beside their labels."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pypdfium2
from pypdfium2 import raw

from lsearch_tui.reading.formats import right_to_left
from lsearch_tui.reading.formats.kinds import unreadable
from lsearch_tui.reading.formats.pdf_answers import Answer, Rectangle, answers_on
from lsearch_tui.reading.formats.right_to_left import Glyph

MAX_PAGES = 2000
_LABEL_REACH = 20  # points above or below a field
_LEADER = "_.… "
_SHAPED_LETTERS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")

Line = list[tuple[int, str]]  # each character with PDFium's index for it, or -1


@dataclass
class Pdf:
    title: str
    author: str
    pages: list[str]
    is_cut: bool
    notes: list[str]


def read(body: bytes) -> Pdf:
    pages, scanned, damaged = [], [], []
    try:
        with pypdfium2.PdfDocument(body) as pdf:
            about, count, form_type = pdf.get_metadata_dict(), len(pdf), pdf.get_formtype()
            pdf.init_forms()
            for number in range(min(count, MAX_PAGES)):
                try:
                    page = pdf[number]
                    pages.append(_text_of(page, list(answers_on(page, pdf.formenv))))
                except pypdfium2.PdfiumError:
                    pages.append("")
                    damaged.append(str(number + 1))
                    continue
                if not pages[-1].strip() and raw.FPDFPage_CountObjects(page):
                    scanned.append(str(number + 1))
                page.close()
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise unreadable(
            "PDF is locked with a password" if is_locked else "PDF is damaged"
        ) from None
    if not any(map(str.strip, pages)):
        raise unreadable("PDF is damaged" if damaged else "PDF has no text, only pictures")
    notes = []
    if scanned:
        notes.append(f"These pages are pictures, with no text to read: {_listed(scanned)}.")
    if damaged:
        notes.append(f"These pages are damaged, and were not read: {_listed(damaged)}.")
    if form_type == raw.FORMTYPE_XFA_FULL:
        notes.append("This PDF is an XFA form, whose own pages and answers cannot be read.")
    return Pdf(about["Title"], about["Author"], pages, count > MAX_PAGES, notes)


def _listed(numbers: list[str]) -> str:
    return ", ".join(numbers[:20]) + "…" * (len(numbers) > 20)


def _text_of(page: Any, answers: list[Answer]) -> str:
    drawn = page.get_textpage()
    text: str = drawn.get_text_range()
    if answers or right_to_left.LETTER.search(text):
        lines = _lines(drawn, right_to_left.is_most_of(text))
        text = _with_answers(drawn, lines, answers)
        text = _SHAPED_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    # PDFium has a mark of its own for a hyphen that ends a line.
    return text.replace("\ufffe", "-\n")


def _lines(drawn: Any, is_leftward: bool) -> list[Line]:
    lines: list[Line] = [[]]
    for index in range(drawn.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(drawn, index), 0x10FFFF))
        if character == "\x02":
            lines[-1].append((index, "-"))
        if character in "\n\x02":
            lines.append([])
        elif character != "\r":
            lines[-1].append((index, character))
    return [
        right_to_left.in_order(_glyphs(drawn, line), is_leftward)
        if any(right_to_left.LETTER.match(it) and it.isalpha() for _, it in line)
        else line
        for line in lines
    ]


def _glyphs(drawn: Any, line: Line) -> list[Glyph]:
    """Measured along the line, which on a turned page is not from left to right."""
    glyphs: dict[tuple[float, float], Glyph] = {}
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    word, previous = 0, " "
    for index, character in line:
        # PDFium takes the room under a vowel sign for a space.
        is_guess = raw.FPDFText_IsGenerated(drawn, index) and unicodedata.combining(previous)
        word, previous = word + (character.isspace() and not is_guess), character
        if character.isspace() or unicodedata.category(character) == "Cf":
            continue
        raw.FPDFText_GetCharOrigin(drawn, index, x, y)
        raw.FPDFText_GetMatrix(drawn, index, matrix)
        left, bottom, right, top = drawn.get_charbox(index, loose=True)
        if abs(matrix.b) > abs(matrix.a):
            left, right = bottom, top
        if max(matrix.a, matrix.b, key=abs) < 0:
            left, right = -right, -left
        size = raw.FPDFText_GetFontSize(drawn, index) * math.hypot(matrix.a, matrix.b)
        glyph = glyphs.setdefault((x.value, y.value), Glyph(left, right, abs(size), word))
        glyph.left, glyph.right = min(glyph.left, left), max(glyph.right, right)
        glyph.characters.append((index, character))
    return list(glyphs.values())


def _with_answers(drawn: Any, lines: list[Line], answers: list[Answer]) -> str:
    """Each stands in square brackets at its label, or else under the page with its name."""
    boxes = {
        index: drawn.get_charbox(index, loose=True)
        for line in (lines if answers else ())
        for index, character in line
        if character not in _LEADER
    }
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    phrases = [phrase for line in lines for phrase in _phrases(line, boxes)]
    rest = []
    for answer in sorted(answers, key=lambda it: (-round(it.box[3] / 4), it.box[0])):
        near = [(far, it) for it in phrases if (far := _distance(answer, it)) is not None]
        if not near:
            rest.append(f"{answer.name} [{answer.text}]".lstrip())
            continue
        label = min(near, key=lambda it: it[0])[1]
        if label.is_after(answer.box):
            before[label.first] += f"[{answer.text}] "
        else:
            after[label.last] += f" [{answer.text}]"
    texts = ["".join(before[at] + it + after[at] for at, it in line) for line in lines]
    text = "\n".join(texts + rest)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass
class _Phrase:
    """Words that stand together on a line."""

    first: int
    last: int
    box: Rectangle
    is_leftward: bool

    def is_level_with(self, box: Rectangle) -> bool:
        return box[1] - 2 <= (self.box[1] + self.box[3]) / 2 <= box[3] + 2

    def is_after(self, box: Rectangle) -> bool:
        follows = self.box[2] <= box[0] + 2 if self.is_leftward else self.box[0] >= box[2] - 2
        return follows and self.is_level_with(box)


def _phrases(line: Line, boxes: dict[int, Rectangle]) -> list[_Phrase]:
    is_leftward = right_to_left.is_most_of("".join(character for _, character in line))
    found: list[_Phrase] = []
    for index in (index for index, _ in line if index in boxes):
        left, bottom, right, top = box = boxes[index]
        old = found[-1].box if found else None
        if old and max(left - old[2], old[0] - right) < top - bottom:
            found[-1].last = index
            found[-1].box = (
                min(old[0], left),
                min(old[1], bottom),
                max(old[2], right),
                max(old[3], top),
            )
        else:
            found.append(_Phrase(index, index, box, is_leftward))
    return found


def _distance(answer: Answer, label: _Phrase) -> float | None:
    """How unlikely a label is to be this answer's. None if it cannot be."""
    (left, bottom, right, top), box = answer.box, label.box
    across = max(0.0, box[0] - right, left - box[2])
    if label.is_level_with(answer.box):
        is_usual = label.is_after(answer.box) == answer.is_tick
        if answer.is_tick:
            return across + (0 if is_usual else _LABEL_REACH)
        # A column of labels may stand well apart from its fields.
        return (
            min(across, _LABEL_REACH / 2 + across / 1000) if is_usual else across + _LABEL_REACH * 2
        )
    above, below = box[1] - top, bottom - box[3]
    if across or max(above, below) > _LABEL_REACH:
        return None
    if answer.is_tick:
        return max(above, below) + _LABEL_REACH * 20
    # A caption begins where its field does. Other text over a field is only the line before.
    edge = abs(box[2] - right if label.is_leftward else box[0] - left)
    return (above if above > below else below + _LABEL_REACH) + (0 if edge < 8 else _LABEL_REACH)
