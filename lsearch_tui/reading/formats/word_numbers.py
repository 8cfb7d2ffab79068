"""The numbers of a Word document's clauses and list items, which Word counts as it draws them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from lxml import etree

_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_PLACES = ("m??", "cdm", "xlc", "ivx")


def attribute(element: etree._Element | None, name: str = "val") -> str | None:
    """Its namespace differs between the two editions of the format."""
    if element is None:
        return None
    return element.get(f"{{{etree.QName(element).namespace}}}{name}")


def setting(element: etree._Element, path: str) -> str | None:
    return attribute(element.find("/".join(f"{{*}}{step}" for step in path.split("/"))))


def _spelled(number: int, style: str) -> str:
    if style.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = "".join(
            _ROMAN_DIGITS[int(digit)].translate(str.maketrans("ivx", place))
            for digit, place in zip(f"{number:04}", _ROMAN_PLACES, strict=True)
        )
    else:
        return "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text


@dataclass(frozen=True)
class _Level:
    start: int = 1
    style: str = "decimal"
    pattern: str = ""
    is_legal: bool = False  # Its label has all its numbers in digits.


def _levels(holder: etree._Element) -> dict[int, _Level]:
    return {
        int(attribute(it, "ilvl") or 0): _Level(
            int(setting(it, "start") or 0),
            setting(it, "numFmt") or "decimal",
            (setting(it, "lvlText") or "")[:100],
            it.find("{*}isLgl") is not None,
        )
        for it in holder.iter("{*}lvl")
    }


class Numbering:
    """Ask for each paragraph's label in the document's order."""

    def __init__(self, numbering: etree._Element, styles: dict[str, etree._Element]) -> None:
        self._styles = styles
        self._lists = {attribute(it, "numId"): it for it in numbering.iterfind("{*}num")}
        schemes = list(numbering.iterfind("{*}abstractNum"))
        shared = {name: it for it in schemes if (name := setting(it, "styleLink"))}
        self._schemes = {
            attribute(it, "abstractNumId"): _levels(
                shared.get(setting(it, "numStyleLink") or "", it)
            )
            for it in schemes
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)  # by scheme
        self._begun: set[tuple[str | None, int]] = set()

    def inherited(self, paragraph: etree._Element, path: str) -> str | None:
        """A paragraph's own setting, or else that of its style."""
        found, name = setting(paragraph, f"pPr/{path}"), setting(paragraph, "pPr/pStyle")
        for _ in range(10):
            if found is not None or (style := self._styles.get(name or "")) is None:
                break
            found, name = setting(style, f"pPr/{path}"), setting(style, "basedOn")
        return found

    def label(self, paragraph: etree._Element) -> str:
        """Empty for a paragraph with a bullet, or with nothing."""
        name = self.inherited(paragraph, "numPr/numId")
        if (own := self._lists.get(name)) is None:
            return ""
        depth = int(self.inherited(paragraph, "numPr/ilvl") or 0)
        scheme = setting(own, "abstractNumId")
        levels = defaultdict(_Level, self._schemes.get(scheme, {}) | _levels(own))
        counts, level = self._counts[scheme], levels[depth]
        counts[depth] = counts.get(depth, level.start - 1) + 1
        if (name, depth) not in self._begun:
            self._begun.add((name, depth))
            for change in own.iterfind("{*}lvlOverride"):
                start = setting(change, "startOverride")
                if start and attribute(change, "ilvl") == str(depth):
                    counts[depth] = int(start)
        for deeper in [it for it in counts if it > depth]:
            del counts[deeper]

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            count = counts.setdefault(at, levels[at].start)
            return _spelled(count, "decimal" if level.is_legal else levels[at].style)

        return "" if level.style == "bullet" else re.sub(r"%([1-9])", number, level.pattern)
