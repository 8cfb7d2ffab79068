"""Saying what a reading lacks."""

from lxml.html import HtmlElement

from lsearch_tui.base.cutting import short_address
from lsearch_tui.reading.model import Source

_MOST_ADDRESSES = 3
_NOTES = {
    "rows": "A list draws only the rows in view, so others are missing. Read with `scroll`.",
    "skipped": "Some of a list's rows did not come while it was scrolled.",
    "paged": "A table says that it has more rows than it shows. Look for its next page.",
    "lazy": "Part of the page may load only when it comes into view. Read with `scroll`.",
}
_NOTES_WITH_ADDRESSES = {
    "document": "An embedded document is not in this reading. Read it at",
    "frame": "A frame did not load:",
}


class Gaps:
    """The places in a page where something is missing. Find them before choosing its content."""

    def __init__(self, root: HtmlElement) -> None:
        self._root = root
        self._found = [
            (gap.get("data-missing"), gap.get("src", ""), _surroundings(gap))
            for gap in root.xpath(".//*[@data-missing]")
        ]

    def notes(self) -> list[str]:
        """A gap in a sidebar that was left out is no gap in the reading."""
        addresses: dict[str, dict[str, None]] = {}
        for kind, address, around in self._found:
            is_kept = self._root in around.iterancestors() and around.text_content().strip()
            if is_kept or around is self._root or kind == "document":
                addresses.setdefault(kind, {})[short_address(address)] = None
        notes = [note for kind, note in _NOTES.items() if kind in addresses]
        for kind, note in _NOTES_WITH_ADDRESSES.items():
            if found := list(addresses.get(kind, ())):
                more = len(found) - _MOST_ADDRESSES
                listed = " ".join(f"<{address}>" for address in found[:_MOST_ADDRESSES])
                notes.append(f"{note} {listed}{f' and {more} more' * (more > 0)}.")
        return notes


def _surroundings(gap: HtmlElement) -> HtmlElement:
    """The nearest element with text. "Loading…" is none."""
    holders = [gap] * (gap.get("data-missing") != "lazy") + list(gap.iterancestors())
    return next((one for one in holders if one.text_content().strip()), holders[-1])


def notes_on(source: Source) -> list[str]:
    """What went wrong with the document as a whole."""
    notes = []
    if source.truncated:
        notes.append("The document is past the size limit, so its end is missing.")
    if source.is_cut_off:
        notes.append("The connection broke off, so the document's end is missing.")
    if source.lost_script:
        notes.append(
            f"A script has not come, so part of the page may be missing: <{source.lost_script}>."
        )
    if source.is_loading:
        notes.append("The page may still be loading. Read again, or wait for an element.")
    elif source.awaits_answer:
        notes.append("A request of the page's has no answer yet. Read again if a part is missing.")
    if source.is_partly_scrolled:
        notes.append("Scrolling ran out of time before the end. A longer `timeout` gathers more.")
    if source.unread_frames:
        notes.append(f"{source.unread_frames} of the page's frames could not be read.")
    return notes
