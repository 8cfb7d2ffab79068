"""Documents that are not HTML: text of all kinds, PDFs and Office files."""

import re
from dataclasses import replace

from lsearch_tui.base import bodies
from lsearch_tui.base.text import printable
from lsearch_tui.reading import tree
from lsearch_tui.reading.formats import kinds, office
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.render import Block, fenced

_LANGUAGES = ("json", "xml", "javascript", "css", "csv", "yaml", "toml")
_FENCE_LINE = re.compile(r"^([ >]*)(?=```|~~~)", re.MULTILINE)


def text_of(source: Source) -> str:
    text = source.text or bodies.decode(source.body or b"", source.charset, source.content_type)
    if source.text and source.charset == "windows-1252":
        text = bodies.undo_guess(text)
    return _tidy(text)


def _tidy(text: str) -> str:
    return printable(text.replace("\r\n", "\n").replace("\r", "\n")).strip("\n").rstrip()


def text_blocks(source: Source, *, markdown: bool) -> list[Block]:
    text = text_of(source)
    language = next((name for name in _LANGUAGES if source.content_type.endswith(name)), None)
    if language:
        return [Block(fenced(text, language) if markdown else text, text, "pre")]
    return _paragraphs(text, markdown)


def _paragraphs(text: str, markdown: bool) -> list[Block]:
    """Joined again, they give the text as it was. Markdown must not take a line for a fence."""
    parts = text.split("\n\n") if text else []
    return [Block(_FENCE_LINE.sub(r"\1\\", part) if markdown else part, part) for part in parts]


def container_of(source: Source) -> kinds.Container | None:
    """What its first bytes say that it is, whatever its server says. None for text."""
    body = source.body or b""
    if container := kinds.container_of(body):
        return container
    if body and bodies.as_text(body, source.content_type) is None:
        if "pdf" in source.content_type:
            return "pdf"
        raise kinds.not_a_document(source.content_type)
    return None


def read_pdf(source: Source, *, markdown: bool) -> tuple[Source, list[Block], list[str]]:
    """The source with the PDF's own title and author, a section for each page, and notes."""
    from lsearch_tui.reading.formats import pdf

    found = pdf.read(source.body or b"")
    blocks = []
    for number, text in enumerate(found.pages, 1):
        if len(found.pages) > 1:
            name = f"Page {number}"
            blocks.append(Block(f"## {name}" if markdown else name, name, "h2", level=2))
        blocks += _paragraphs(_tidy(text).strip(), markdown)
    return _described(source, found.title, found.author, found.is_cut), blocks, found.notes


def read_office(source: Source, *, with_hidden: bool) -> tuple[Source, office.Converted]:
    body = source.body or b""
    if kinds.container_of(body) == "ole":
        raise office.refusal_of_old(body)
    found = office.convert(body, source.content_type, with_hidden=with_hidden)
    tree.limit_depth(found.root)
    tree.normalise(found.root)
    return _described(source, found.title, found.author, found.is_cut), found


def _described(source: Source, title: str, author: str, is_cut: bool) -> Source:
    return replace(source, title=title or source.title, meta={"author": author}, truncated=is_cut)
