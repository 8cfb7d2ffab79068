"""TeX within a page's text, which Markdown's escapes would spoil."""

import re
from itertools import accumulate, takewhile

from lxml.html import HtmlElement

# A dollar sign opens a formula before a non-space and closes one after it, unlike those of prices.
_FORMULA = re.compile(
    r"\$\$[^$]{1,5000}\$\$|\\\(.{1,2000}?\\\)|\\\[.{1,5000}?\\\]"
    r"|\\begin\{(\w+\*?)\}.{1,5000}?\\end\{\1\}|\$(?=\S)[^$]{1,1000}(?<=\S)\$(?!\d)",
    re.DOTALL,
)
_OPENING = re.compile(r"\$\$|\\\[|\\begin\{")
_LOOKS_LIKE_TEX = re.compile(r"[\\^_=]")
# Where Markdown would see a link, a tag, an entity or a line through text. TeX ignores a space.
_SEAM = re.compile(r"(?<=\])(?=[(:])|(?<=<)(?=[a-zA-Z/!?])|(?<=&)(?=#?\w+;)|(?<=~)(?=~)")


def pieces(text: str) -> list[str]:
    """The text in turns: words, a formula, words and so on."""
    found, start = [], 0
    for formula in _FORMULA.finditer(text) if "$" in text or "\\" in text else ():
        found += [text[start : formula.start()], formula[0]]
        start = formula.end()
    return [*found, text[start:]]


def dollars_at(text: str, place: int) -> str:
    """The formula between dollar signs that begins there, if one does."""
    found = _FORMULA.match(text, place) if text[place] == "$" else None
    return found[0] if found and "`" not in found[0] and _LOOKS_LIKE_TEX.search(found[0]) else ""


def harmless(formula: str) -> str:
    return _SEAM.sub(" ", formula).replace("`", "'")


def join_lines(holder: HtmlElement) -> None:
    """Remove the line breaks within the formulas of an element's own text."""
    for before in [None, *holder]:
        text = (holder.text if before is None else before.tail) or ""
        if (before is not None and before.getparent() is None) or not _OPENING.search(text):
            continue
        later = holder if before is None else before.itersiblings()
        breaks = list(takewhile(lambda one: one.tag == "br", later))
        lines = [text, *(one.tail or "" for one in breaks)]
        spans = [
            formula.span()
            for formula in _FORMULA.finditer(" ".join(lines))
            if _LOOKS_LIKE_TEX.search(formula[0])
        ]
        for one, place in zip(breaks, accumulate(len(line) + 1 for line in lines), strict=False):
            if any(start < place < end for start, end in spans):
                one.tail = f" {one.tail or ''}"
                one.drop_tree()
