"""A receipt as markdown, in which a site's text makes no link, picture or markup."""

import re
from collections.abc import Iterator

from lsearch_tui.base.text import one_line
from lsearch_tui.supervision.receipts.outline import FOOTNOTE, NOTHING, Chapter, Item

# An underscore within a word is no markup, and escaping it would spoil a name.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\bwww)\.")


def _plain(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], one_line(text))
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))", r"\1\\\2", escaped)


def _lines(item: Item) -> Iterator[str]:
    verdict = f" — **{_plain(item.verdict)}**" if item.verdict else ""
    yield "- " + f"{item.time} {_plain(item.headline)}{verdict}".lstrip()
    yield from (f"  - {label}: {_plain(text)}" for label, text in item.facts)
    if item.fields:
        yield "  - Fields:"
        yield from (f"    - {_plain(label)}: {_plain(text)}" for label, text in item.fields)


def render(chapters: list[Chapter]) -> str:
    parts = ["# Receipt"]
    for chapter in chapters:
        parts += [f"## {_plain(chapter.title)}", f"{_plain(chapter.byline)}. {chapter.totals}"]
        for section in chapter.sections:
            listed = "\n".join(line for item in section.items for line in _lines(item))
            parts += filter(None, [f"### {section.title}", listed, section.remark])
    return "\n\n".join([*parts, f"_{FOOTNOTE}_" if chapters else NOTHING]) + "\n"
