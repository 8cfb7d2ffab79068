"""A page as one printed document, and how a token budget is shared among its parts."""

from typing import Any

from lsearch_tui.base.cutting import short_address
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line, printable
from lsearch_tui.reading import untrusted
from lsearch_tui.reading.model import CHARS_PER_TOKEN, PageContent, Source

_FOOTER_SHARE, _LONGEST_FOOTER = 8, 500
_DIFF_NOTES = {
    "first": "This is the first `diff` read. The next will give only what has changed.",
    "unchanged": "No changes since the last `diff` read.",
}


def _header(title: str, url: str) -> str:
    return printable(f"# {one_line(title, 1000)}".rstrip() + f"\n\n<{short_address(url)}>\n\n")


def room_for_text(room: int, source: Source, *, markdown: bool, fence: bool) -> int:
    """What is left of a budget once all that is printed around the text has had its share."""
    room -= 1  # the last newline
    if fence:
        room -= (wrapper := len(untrusted.wrap("", source.url)))
        if room <= 0:
            needed = wrapper // CHARS_PER_TOKEN + 2
            raise LsearchError("invalid_argument", f"A fence needs at least {needed} tokens.")
    if markdown:
        header = len(_header(source.title, source.url))
        room -= min(room // _FOOTER_SHARE, _LONGEST_FOOTER) + (header if header < room // 2 else 0)
    return room


def _control_lines(controls: list[dict[str, Any]]) -> list[str]:
    return [
        one_line(
            f'- {one["ref"]} {one["role"]} "{one.get("name", "")}" {one.get("selector") or ""}'
        )
        for one in controls
    ]


_CONTROLS_HEADING = "\n\n## Elements\n"


def fitting_controls(controls: list[dict[str, Any]], room: int) -> tuple[list[dict[str, Any]], int]:
    """The first controls that fit, and the room that they take."""
    count, used = 0, len(_CONTROLS_HEADING)
    for line in _control_lines(controls):
        if used + len(line) + 1 > room:
            break
        count, used = count + 1, used + len(line) + 1
    return controls[:count], used if count else 0


def remarks(page: PageContent, prefix: str) -> str:
    """What a reader of the bare text would otherwise not know, most important first.

    `prefix` is what the face puts before a parameter's name.
    """
    said = []
    if (page["status"] or 0) >= 400:
        said.append(f"HTTP {page['status']}.")
    if "nextOffset" in page:
        instead = f" in place of {prefix}diff" if page.get("diff") == "first" else ""
        said.append(f"Cut short: go on with {prefix}offset {page['nextOffset']}{instead}.")
    elif page["truncated"] and not page.get("omitted"):
        said.append("Parts are left out.")
    said += [_DIFF_NOTES.get(page.get("diff", ""), ""), *page.get("notes", [])]
    if omitted := page.get("omitted"):
        said.append(f"Omitted, for {prefix}section: {' · '.join(omitted)}")
    return " ".join(filter(None, said))


def as_text(page: PageContent, *, fenced: bool) -> str:
    text = page.get("markdown", page.get("text", ""))
    text = untrusted.unwrap(text) if fenced else text
    if controls := page.get("elements"):
        text = "\n".join([text + _CONTROLS_HEADING, *_control_lines(controls)])
    return untrusted.wrap(text, page["url"]) if fenced else text


def as_markdown(page: PageContent, *, fenced: bool, max_tokens: int | None, prefix: str) -> str:
    """The title, the address, the text, then remarks. All of it fits the budget."""
    text = as_text(page, fenced=fenced)
    room = max_tokens * CHARS_PER_TOKEN - len(text) - 1 if max_tokens else None
    text = untrusted.unwrap(text) if fenced else text
    header = _header(page["title"], page["url"])
    if room is None or len(header) <= room:
        title_line = header.partition("\n")[0]
        text = header + text.removeprefix(f"{title_line}\n\n")
        room = room and room - len(header)
    fields = [f"{name}: {value}." for name, value in page.get("fields", {}).items()]
    footer = " ".join([*fields, remarks(page, prefix)]).strip()
    if footer and (room is None or room > 20):
        text = f"{text.rstrip()}\n\n[{one_line(footer, min(room or 2000, 2000) - 4)}]"
    return untrusted.wrap(text, page["url"]) if fenced else text.rstrip()
