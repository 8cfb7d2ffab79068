"""The parts of a page that say outright that they are not its content."""

import re

from lxml import html
from lxml.html import HtmlElement

from lsearch_tui.reading.names import names_of
from lsearch_tui.reading.tree import HEADINGS, INLINE, line_of

_NAVIGATION_ROLES = ("navigation", "menubar", "search", "contentinfo")
_CONTENT = ("main", "article", "pre")
_CONSENT_NAME = re.compile(r"cookie|consent|gdpr", re.IGNORECASE)
_CONSENT_TEXT = re.compile(r"cookie|consent|privacy|tracking", re.IGNORECASE)
_CONSENT_ANSWER = re.compile(
    r"accept|agree|allow|reject|decline|got it|akzept|acept|\bok\b", re.IGNORECASE
)
_LONGEST_NOTICE = 400
_FOR_SCREEN_READERS = re.compile(
    r"\bsr-?only|visually.?hidden|screen.?reader.?(text|only)|\bscreenreader\b", re.IGNORECASE
)


def drop_furniture(root: HtmlElement) -> list[HtmlElement]:
    """Take out navigation, the footer, banners and spoken labels, unless they are the page."""
    found: list[HtmlElement] = []

    def search(holder: HtmlElement) -> None:
        for element in holder:
            is_block = element.tag not in INLINE
            is_named = is_block and (_is_navigation(element) or _is_consent_banner(element))
            if is_named or _is_spoken_label(element):
                found.append(element)
            else:
                search(element)

    search(root)
    if found and sum(map(_size, found)) < _size(root):
        return [taken(element) for element in found]
    return []


def taken(element: HtmlElement) -> HtmlElement:
    """What the element held. It stays behind, empty, to keep the text on either side apart."""
    holder = html.Element("div")
    if element.tag == "a":  # It is about to lose its address.
        element.tag = "span"
    holder.text = element.text
    holder.extend(element)
    if element.tag not in ("li", "tr", "td", "th", "thead", "tbody", "tfoot"):
        holder.tag = element.tag
    element.clear(keep_tail=True)
    return holder


def _size(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _holds(element: HtmlElement, *tags: str) -> bool:
    return next(element.iter(*tags), None) is not None


def _lies_in(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _is_navigation(element: HtmlElement) -> bool:
    """A tag that was never closed can hold the whole page, and a post has a footer of its own."""
    if element.tag == "footer":
        is_own = _lies_in(element, "article", "main", "section", "blockquote", "figure", "li")
        has_notes = any("footnote" in names_of(one)[1] for one in element.iter())
        return not (is_own or has_notes or _holds(element, *_CONTENT, "h1"))
    is_named = element.tag == "nav" or element.get("role") in _NAVIGATION_ROLES
    return is_named and not _holds(element, *_CONTENT)


def _is_spoken_label(element: HtmlElement) -> bool:
    """Meant for screen readers alone. It shows where the page's style sheet has not come."""
    names = element.get("class")
    if not (names and _FOR_SCREEN_READERS.search(names)) or "not-sr-only" in names:
        return False
    # In a table it is a heading, or all that a cell with an icon says.
    is_needed = _holds(element, *_CONTENT, "h1") or _lies_in(element, "table", "pre")
    return not is_needed and 0 < _size(element) < _LONGEST_NOTICE


def _is_consent_banner(element: HtmlElement) -> bool:
    """It floats or is named as one, and is not a text on the subject."""
    get = element.get
    is_named = _CONSENT_NAME.search(f"{get('class')} {get('id')} {get('aria-label')}")
    floats = get("data-fixed") is not None or "dialog" in (get("role") or str(element.tag))
    if not (is_named or floats) or _holds(element, *_CONTENT, "h1", "dl"):
        return False
    if not _CONSENT_TEXT.search(text := element.text_content()):
        return False
    is_in_content = not floats and _lies_in(element, "main", "article")
    controls = element.iter("button") if is_in_content else element.iter("button", "a", "span")
    if any(
        len(answer) < 40 and _CONSENT_ANSWER.search(answer) for answer in map(line_of, controls)
    ):
        return True
    is_notice = len(text) < _LONGEST_NOTICE and re.search(r"(?i)\buses? cookies", text)
    return bool(is_notice) and not is_in_content and element.tag not in HEADINGS
