"""A receipt as one HTML page, which loads nothing, runs nothing and links nowhere."""

from html import escape
from importlib.resources import files

from lsearch_tui.base.text import one_line
from lsearch_tui.supervision.receipts.outline import FOOTNOTE, NOTHING, Chapter, Item, Section

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"""


def _tag(name: str, text: str, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{escape(one_line(text))}</{name}>" if text else ""


def _pairs(pairs: list[tuple[str, str]], kind: str) -> str:
    rows = "".join(_tag("dt", label or " ") + _tag("dd", text or " ") for label, text in pairs)
    return f'<dl class="{kind}">{rows}</dl>' if pairs else ""


def _item(item: Item) -> str:
    head = _tag("time", item.time) + _tag("bdi", item.headline) + _tag("b", item.verdict)
    body = _pairs(item.fields, "fields") + _pairs(item.facts, "facts")
    return f'<li class="{item.tone}"><p>{head}</p>{body}</li>'


def _section(section: Section) -> str:
    items = "\n".join(map(_item, section.items))
    listed = (
        f'<ul class="{section.title.split()[0].lower()}-list">\n{items}\n</ul>' if items else ""
    )
    return "\n".join([_tag("h3", section.title), listed, _tag("p", section.remark, "quiet")])


def _chapter(chapter: Chapter) -> str:
    head = _tag("h2", chapter.title) + _tag("p", chapter.byline, "quiet")
    sections = "\n".join(map(_section, chapter.sections))
    return f"<article>{head}{_tag('p', chapter.totals, 'totals')}\n{sections}</article>"


def render(chapters: list[Chapter]) -> str:
    style = files(__package__).joinpath("receipt.css").read_text("utf-8")
    title = f"Receipt: {chapters[0].title}" if len(chapters) == 1 else "Receipt"
    return "\n".join(
        [
            _HEAD,
            _tag("title", title),
            f"<style>\n{style}</style>",
            _tag("h1", "lsearch receipt"),
            *map(_chapter, chapters),
            _tag("footer", FOOTNOTE if chapters else NOTHING, "quiet"),
            "</html>\n",
        ]
    )
