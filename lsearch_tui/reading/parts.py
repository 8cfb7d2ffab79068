"""A page as a tree of block elements, with their words counted."""

import re
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from lsearch_tui.reading.tree import INLINE

_PLAIN_WORD = re.compile(r"\w+", re.ASCII)
# In scripts without spaces, a few characters count as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|\w+")
_SHINGLE = 4


@dataclass(eq=False)
class Part:
    """A block element. Its own text is that of its inline children."""

    element: HtmlElement
    parent: "Part | None"
    children: list["Part"] = field(default_factory=list)
    text: str = ""
    words: list[str] = field(default_factory=list)
    link_words: int = 0
    control_words: int = 0
    located: float = 0.0  # the share of its own words that trafilatura extracted
    # With all that is inside it:
    total: int = 0
    total_links: int = 0
    total_located: float = 0.0
    total_runs: int = 0


def words_of(text: str) -> list[str]:
    return (_PLAIN_WORD if text.isascii() else _WORD).findall(text.lower())


def parts_of(root: HtmlElement) -> list[Part]:
    """Every block element, in document order."""
    parts: list[Part] = []

    def add(element: HtmlElement, parent: Part | None, within: str) -> Part:
        part = Part(element, parent)
        parts.append(part)
        pieces: dict[str, list[str]] = {"": [], "a": [], "control": []}
        in_order: list[str] = []

        def gather(holder: HtmlElement, within: str) -> None:
            texts = [holder.text or ""]
            in_order.append(texts[0])
            for child in holder:
                tag = child.tag
                if tag in INLINE:
                    is_control = tag in ("button", "label")
                    in_order.append(" " * (tag == "br"))
                    gather(child, "a" if tag == "a" else "control" if is_control else within)
                else:
                    part.children.append(add(child, part, within))
                    in_order.append(" ")
                texts.append(child.tail or "")
                in_order.append(texts[-1])
            pieces[within] += texts

        gather(element, within)
        part.text = "".join(in_order).strip()
        if part.text:
            part.words = words_of(part.text)
            part.link_words = min(len(part.words), len(words_of(" ".join(pieces["a"]))))
            part.control_words = min(len(part.words), len(words_of(" ".join(pieces["control"]))))
        part.total = len(part.words) + sum(child.total for child in part.children)
        part.total_links = part.link_words + sum(child.total_links for child in part.children)
        part.total_runs = bool(part.words) + sum(child.total_runs for child in part.children)
        return part

    add(root, None, "")
    return parts


def coverage(parts: list[Part], text: str) -> list[float]:
    """The share of each part's own words that `text` has, in the same order or as a line."""
    words = words_of(text)
    shingles = set(zip(*(words[n:] for n in range(_SHINGLE)), strict=False))
    lines = {tuple(words_of(line)) for line in text.split("\n")}
    page = [word for part in parts for word in part.words]
    covered = [False] * len(page)
    for start, shingle in enumerate(zip(*(page[n:] for n in range(_SHINGLE)), strict=False)):
        if shingle in shingles:
            covered[start : start + _SHINGLE] = [True] * _SHINGLE
    shares, start = [], 0
    for part in parts:
        size = len(part.words)
        is_line = size and tuple(part.words) in lines
        shares.append(1.0 if is_line else sum(covered[start : start + size]) / (size or 1))
        start += size
    return shares
