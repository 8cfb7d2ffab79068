"""What the worker does: a `Source` in, plain data out."""

import copy
from bisect import bisect
from dataclasses import dataclass, field, replace
from itertools import accumulate

from lxml import html
from lxml.html import HtmlElement

from lsearch_tui.base.cutting import short_address
from lsearch_tui.base.text import count_tokens, one_line
from lsearch_tui.reading import (
    excerpt,
    fields,
    files,
    focus,
    missing,
    publisher,
    region,
    structured,
    tree,
)
from lsearch_tui.reading.furniture import drop_furniture
from lsearch_tui.reading.metadata import Statements, card_of
from lsearch_tui.reading.model import (
    MARKDOWN_TYPES,
    Data,
    PageContent,
    PageHeading,
    PageLink,
    ReadOptions,
    Source,
)
from lsearch_tui.reading.render import Block, join, render

MAX_HEADINGS, MAX_LINKS, MAX_OMITTED = 50, 100, 200
_ROOM_FOR_LINKS = 10_000
FOCUS_CHARS = 16_000  # when no budget is given


@dataclass
class _Document:
    source: Source
    kind: str
    blocks: list[Block]
    links: list[PageLink] = field(default_factory=list)
    content: HtmlElement = field(default_factory=lambda: html.Element("body"))  # for `fields`
    notes: list[str] = field(default_factory=list)


def warm_up() -> None:
    markup = (
        "<body><nav>Home</nav><h1>Ready</h1><div><p>" + "Set to read. " * 99 + "</p></div></body>"
    )
    read(Source("about:blank", markup=markup), ReadOptions(markdown=True, focus="read"))


def _open(source: Source, options: ReadOptions) -> _Document:
    if source.markup is not None:
        return _open_page(source, options)
    if (container := files.container_of(source)) == "pdf":
        source, blocks, notes = files.read_pdf(source, markdown=options.markdown)
        return _Document(source, "pdf", blocks, notes=notes)
    if container:
        source, found = files.read_office(source, with_hidden=options.full)
        links = tree.links_in(found.root, MAX_LINKS)
        return _Document(source, found.kind, render(found.root, options), links, notes=found.notes)
    if source.content_type in MARKDOWN_TYPES:
        root, meta = publisher.parse(files.text_of(source), source.url)
        source = replace(source, meta=meta, title=publisher.title_of(root, meta) or source.title)
        links = tree.links_in(root, MAX_LINKS)
        return _Document(source, "markdown", render(root, options), links)
    kind = "json" if source.content_type.endswith("json") else "text"
    return _Document(source, kind, files.text_blocks(source, markdown=options.markdown))


def _open_page(source: Source, options: ReadOptions) -> _Document:
    root = tree.parse(source)
    document = _Document(source, "html", [])
    everywhere = tree.links_in(root, MAX_LINKS)
    if options.fields:
        document.content = copy.deepcopy(root)
        drop_furniture(document.content)
    whole = copy.deepcopy(root) if source.publisher_markdown else root
    gaps = missing.Gaps(root)
    if not options.full:
        document.notes += region.keep_content(
            root, source, with_rest=bool(options.focus), with_captions=options.images
        )
    document.notes[:0] = gaps.notes()
    if source.publisher_markdown:
        published, meta = publisher.parse(source.publisher_markdown, source.url)
        if publisher.is_borne_out(published, whole, root, source.title):
            publisher.keep_to_the_page(published, whole)
            root, document.kind = published, "publisher"
            document.source = replace(source, meta=meta | source.meta)
    own = tree.links_in(root, MAX_LINKS)
    addresses = {link["url"] for link in own}
    document.links = own + [link for link in everywhere if link["url"] not in addresses]
    if options.focus:  # Links to parts that are left out would only use up the budget.
        this_page = source.url.partition("#")[0] + "#"
        for link in list(root.iter("a")):
            if link.get("href", "").startswith(this_page):
                link.tag = "span"
    document.blocks = render(root, options)
    return document


def read(source: Source, options: ReadOptions) -> tuple[PageContent, str | None]:
    """The page, and with `diff` the text that the next diff is to be taken against."""
    document = _open(source, options)
    source = document.source
    stated = Statements(source)
    page: PageContent = {
        "url": source.url,
        "finalUrl": source.url,
        "status": source.status,
        "title": one_line(source.title, 1000),
        "description": stated.meta("description", "og:description"),
        "headings": _headings(document.blocks, 3)[:MAX_HEADINGS],
        "links": document.links[:MAX_LINKS] if options.links else [],
        "tokens": 0,
        "truncated": source.truncated,
        "source": document.kind,
        "card": card_of(source, stated),
    }
    if options.fields:
        page["fields"] = fields.fields_of(options.fields, stated, document.content, page["title"])
    blocks = document.blocks
    if options.section is not None:
        blocks = excerpt.section_of(blocks, options.section)
    text = _select(page, blocks, options, document.notes)
    page["markdown" if options.markdown else "text"] = text
    page["tokens"] = count_tokens(text)
    if options.budget is not None and page["truncated"]:  # the lists would dwarf the text
        shown = [link for link in page["links"] if link["text"] and link["text"] in text]
        sizes = accumulate(len(short_address(link["url"])) for link in shown)
        page["links"] = shown[: bisect(list(sizes), max(options.budget, _ROOM_FOR_LINKS))]
    if notes := missing.notes_on(source) + document.notes:
        page["notes"] = notes
    # Changes that did not fit would be lost if the baseline moved now.
    has_more_changes = page.get("diff") == "changed" and "nextOffset" in page
    return page, join(blocks) if options.diff and not has_more_changes else None


def _select(page: PageContent, blocks: list[Block], options: ReadOptions, notes: list[str]) -> str:
    """The text that was asked for. Says in `page` what was left out."""
    room = min((n for n in (options.budget, options.max_chars) if n is not None), default=None)
    text = join(blocks)
    is_page_text = False
    if options.outline:
        page["outline"] = excerpt.outline_of(blocks)
        top = min((entry["level"] for entry in page["outline"]), default=1)
        text = "\n".join(
            f"{'  ' * (entry['level'] - top)}- {entry['text']} ({entry['tokens']} tokens)"
            for entry in page["outline"]
        )
    elif options.diff and options.baseline is not None:
        text = excerpt.changes(options.baseline, text)
        page["diff"] = "changed" if text else "unchanged"
    elif options.focus and (
        found := focus.focus(
            blocks, options.focus, FOCUS_CHARS if room is None else room, markdown=options.markdown
        )
    ):
        page["omitted"] = found.omitted[:MAX_OMITTED]
        page["truncated"] |= found.is_partial
        return found.text
    else:
        is_page_text = True
        if options.diff:
            page["diff"] = "first"
        if options.focus:
            notes.append("Nothing matches the focus, so this is the page from its start.")
            room = FOCUS_CHARS if room is None else room
            page["omitted"] = []
    part, end = excerpt.cut(
        text,
        options.offset,
        room,
        markdown=options.markdown and is_page_text,
        exact=room == options.max_chars,
    )
    if end < len(text):
        page["truncated"] = True
        if end > options.offset:
            page["nextOffset"] = end
        if is_page_text:
            later = (one for one in excerpt.outline_of(blocks) if one["offset"] >= end)
            page["omitted"] = [entry["text"] for entry in later][:MAX_OMITTED]
    if "outline" in page:
        skipped = text.count("\n", 0, options.offset)
        page["outline"] = page["outline"][skipped : skipped + len(part.splitlines())]
    return part


def _headings(blocks: list[Block], deepest: int) -> list[PageHeading]:
    found = (block for block in blocks if 0 < block.level <= deepest)
    return [{"level": block.tag, "text": one_line(block.plain, 300)} for block in found]


def _tree_of(source: Source) -> HtmlElement:
    if files.container_of(source) in ("zip", "ole"):
        return files.read_office(source, with_hidden=False)[1].root
    if source.content_type in MARKDOWN_TYPES:
        return publisher.parse(files.text_of(source), source.url)[0]
    return tree.parse(source)


def links(source: Source) -> list[PageLink]:
    return tree.links_in(_tree_of(source))


def data(source: Source, room: int | None, with_text: bool) -> Data:
    root = _tree_of(source)
    notes = missing.notes_on(source) + missing.Gaps(root).notes()
    found = structured.data_of(source, root)
    if notes:
        found["notes"] = notes
    if with_text or source.markup is None:
        found["text"] = join(_open(source, ReadOptions()).blocks)
    return found if room is None else structured.within(found, room)
