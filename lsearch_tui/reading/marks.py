"""Spelling out what a page says by position or by a line: powers, footnote marks, old prices."""

import re

from lxml import etree
from lxml.html import HtmlElement

from lsearch_tui.reading.tree import INLINE, line_of

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# These mean the same on the line: an ordinal's ending, a sign, cents after their point, a bracket.
_PLAIN = re.compile(r"st|nd|rd|th|è?re|er|è?me|TM|SM|\W+|[.,]\d+|\[.*\]|\(.*\)")
_SIGN = re.compile(r"[-−+]?\d+|[^\W_]+|[-−+]")
_NOTE_MARK = re.compile(r"\d{1,4}|[a-z]{1,2}|[*†‡§]+")
_WAY_BACK = re.compile(r"[↩↵↑⤴^][\ufe0e\ufe0f]?\d?")
_LONGEST_SCRIPT = 24  # past this it is small print


def spell_out(root: HtmlElement) -> None:
    links = [one for one in root.xpath(".//*[contains(@href, '#')]") if len(line_of(one)) < 6]
    ids = set(root.xpath(".//@id")) if links else set()
    for script in [script for link in links for script in _note_link(link, ids)]:
        script.tag = "span"
    for script in reversed(list(root.iter("sup", "sub"))):
        _script(script)


def _note_link(link: HtmlElement, ids: set[str]) -> list[HtmlElement]:
    """Write a footnote's mark as `[3]`. Returns the elements that raised it."""
    text = line_of(link)
    if _WAY_BACK.fullmatch(text):
        link.drop_tree()
        return []
    around = [one for one in link.iterancestors("sup") if len(line_of(one)) < _LONGEST_SCRIPT]
    scripts = [*link.iter("sup"), *around]
    if not _NOTE_MARK.fullmatch(text.strip("[]")) or not (
        scripts or link.get("role") == "doc-noteref"
    ):
        return []
    if not any((one.text or "").startswith("[") for one in around):
        link.text, link[:] = f"[{text.strip('[]')}]", []
    if link.get("href", "").partition("#")[2] in ids:  # The note is in the reading.
        link.tag = "span"
    return scripts


def _script(script: HtmlElement) -> None:
    is_raised, text = script.tag == "sup", line_of(script)
    script.tag = "span"
    if not text or (_PLAIN.fullmatch(text) and text not in "-−+"):
        return
    if len(text) > _LONGEST_SCRIPT:
        _enclose(script, " ", " ")
    elif not is_raised and text.isascii() and text.isdigit() and script.find(".//a") is None:
        script.text, script[:] = script.text_content().translate(_LOWERED), []
    else:
        mark = "^" if is_raised else "_"
        runs_on = _following(script)[:1].isalnum() and not script.text_content()[-1].isspace()
        is_bare = _SIGN.fullmatch(text) and not runs_on
        script.text = (script.text or "").lstrip()
        _enclose(script, mark if is_bare else f"{mark}(", "" if is_bare else ")")


def _following(element: HtmlElement) -> str:
    """The text that comes next on its line."""
    for holder in (element, *element.iterancestors()):
        after = holder.getnext()
        if holder.tag not in INLINE or holder.tail:
            return holder.tail or "" if holder.tag in INLINE else ""
        if after is not None:
            return after.text_content() if after.tag in INLINE - {"sup", "sub"} else ""
    return ""


def _enclose(element: HtmlElement, before: str, after: str) -> None:
    element.text = before + (element.text or "")
    element.tail = after + (element.tail or "")


def join_struck(root: HtmlElement, *, markdown: bool) -> None:
    """Each run of text is struck out by itself, and `~~a~~~~b~~` is not Markdown."""
    for emphasis in root.xpath(".//del/parent::*[self::b or self::i or self::strong or self::em]"):
        if all(one.tag == "del" for one in emphasis) and not emphasis.xpath("text()"):
            emphasis.tag = "span"
    etree.strip_tags(root, "span")
    for struck in list(root.iter("del")):
        before = struck.getprevious()
        if before is not None and before.tag == "del" and not (before.tail or "").strip():
            space, before.tail, struck.tail = before.tail or "", struck.tail, None
            struck.tag, struck.text = "span", space + (struck.text or "")
            before.append(struck)
    # Plain text has no other way to tell an old price from the price.
    for struck in () if markdown else list(root.iter("del")):
        struck.tag = "span"
        if (text := struck.text_content()).strip():
            lead, _, trail = text.partition(text.strip())
            struck.text, struck[:] = f"{lead}~~{text.strip()}~~{trail}", []
    etree.strip_tags(root, "span")
