"""A page as a tree of block elements, with what is in each counted."""

import re
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from lsearch_tui.reading.names import Names, names_of
from lsearch_tui.reading.tree import HEADINGS, INLINE

_PLAIN_WORD = re.compile(r"\w+", re.ASCII)
# In scripts without spaces, a few characters count as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|\w+")
_PRICE = re.compile(r"[$€£¥₹](?: ?\d|(?<=\d.)|(?<=\d\s.))")
_DATE = re.compile(r"\b(19|20)\d\d\b|\d:\d\d|\bago\b")
_SENTENCE_WORDS = 12


@dataclass(eq=False, slots=True)
class Part:
    """A block element. Its own text is that of its inline children, and with words it is a run."""

    element: HtmlElement
    parent: "Part | None"
    tag: str
    children: list["Part"] = field(default_factory=list)
    names: Names = frozenset()
    kinds: Names = frozenset()
    text: str = ""
    words: list[str] = field(default_factory=list)
    link_words: int = 0
    control_words: int = 0
    prose_words: int = 0  # its unlinked words, if they are enough for a sentence
    start: int = 0  # the page's words before it
    # With all that is inside it:
    total: int = 0
    total_links: int = 0
    total_controls: int = 0
    total_prose: int = 0
    runs: int = 0
    headings: int = 0
    images: int = 0
    prices: int = 0
    dates: int = 0

    @property
    def is_links(self) -> bool:
        return 2 * self.total_links > self.total

    def holds(self, other: "Part") -> bool:
        """For parts with words in them."""
        return self.start <= other.start and other.start + other.total <= self.start + self.total


def words_of(text: str) -> list[str]:
    return (_PLAIN_WORD if text.isascii() else _WORD).findall(text.lower())


def parts_of(root: HtmlElement) -> list[Part]:
    """Every block element, in document order."""
    parts: list[Part] = []

    def add(element: HtmlElement, parent: Part | None, within: str) -> Part:
        part = Part(element, parent, str(element.tag))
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
                    part.images += tag == "img"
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
            _count_own(part, " ".join(pieces["a"]), " ".join(pieces["control"]))
        if part.total:
            part.names, part.kinds = names_of(element)
            part.headings += part.tag in HEADINGS
        if parent:
            _count_into(parent, part)
        return part

    add(root, None, "")
    before = 0
    for part in parts:
        part.start, before = before, before + len(part.words)
    return parts


def _count_own(part: Part, linked: str, on_controls: str) -> None:
    part.words = words_of(part.text)
    size = len(part.words)
    part.link_words = min(size, len(words_of(linked))) if linked else 0
    part.control_words = min(size, len(words_of(on_controls))) if on_controls else 0
    if size >= _SENTENCE_WORDS and 2 * part.link_words < size:
        part.prose_words = size - part.link_words
    else:
        part.dates += bool(_DATE.search(part.text))
    part.prices += bool(_PRICE.search(part.text))
    part.total += size
    part.total_links += part.link_words
    part.total_controls += part.control_words
    part.total_prose += part.prose_words
    part.runs += size > 0


def _count_into(parent: Part, part: Part) -> None:
    parent.total += part.total
    parent.total_links += part.total_links
    parent.total_controls += part.total_controls
    parent.total_prose += part.total_prose
    parent.runs += part.runs
    parent.headings += part.headings
    parent.images += part.images
    parent.prices += part.prices
    parent.dates += part.dates
