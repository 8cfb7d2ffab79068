"""The parts of a page that say outright that they are not its content."""

import re

from lxml.html import HtmlElement

from lsearch_tui.reading.tree import line_of

_NAVIGATION = ("navigation", "menubar", "search", "contentinfo")
_CONSENT_NAME = re.compile(r"cookie|consent|gdpr|(?<![a-z])cmp[_-]?(banner|box|container)", re.I)
_CONSENT_TEXT = re.compile(r"cookie|consent|privacy|tracking", re.IGNORECASE)
_CONSENT_ANSWER = re.compile(r"accept|agree|allow|reject|decline|got it|akzept|acept|\bok\b", re.I)


def _is_consent_banner(element: HtmlElement) -> bool:
    """Named as one or floating, about cookies, and not an article on the subject."""
    is_named = _CONSENT_NAME.search(
        f"{element.get('class')} {element.get('id')} {element.get('aria-label')}"
    )
    floats = element.get("data-fixed") is not None or "dialog" in (
        element.get("role") or str(element.tag)
    )
    if not (is_named or floats) or element.tag in ("span", "a", "code", "dt", "h1", "h2", "h3"):
        return False
    if next(element.iter("main", "article", "pre", "h1"), None) is not None:
        return False
    if not _CONSENT_TEXT.search(text := element.text_content()):
        return False
    answers = (line_of(control) for control in element.iter("button", "a", "span"))
    can_answer = any(len(answer) < 40 and _CONSENT_ANSWER.search(answer) for answer in answers)
    return can_answer or bool(is_named and re.search(r"(?i)\b(we|site) uses? cookies", text))


def _is_page_footer(element: HtmlElement) -> bool:
    """Not the footer of a post or a quotation, and not a wrapper that took the name."""
    if element.tag != "footer" or element.find(".//h1") is not None:
        return False
    return (
        next(
            element.iterancestors("article", "main", "section", "blockquote", "figure", "li"), None
        )
        is None
    )


def drop_furniture(root: HtmlElement) -> None:
    """Remove navigation and cookie banners, unless the page is nothing else."""
    found: list[HtmlElement] = []

    def search(holder: HtmlElement) -> None:
        for element in holder:
            is_navigation = (
                element.tag == "nav"
                or element.get("role") in _NAVIGATION
                or _is_page_footer(element)
            )
            # A tag that was never closed can hold the whole page.
            if (is_navigation and next(element.iter("main", "article", "pre"), None) is None) or (
                element.attrib and _is_consent_banner(element)
            ):
                found.append(element)
            else:
                search(element)

    search(root)
    if sum(map(_size, found)) < _size(root):
        for element in found:
            element.drop_tree()


def _size(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))
