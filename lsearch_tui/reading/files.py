"""Documents that are not HTML: PDF, JSON, Markdown and plain text."""

import re
from contextlib import suppress
from dataclasses import replace

from lsearch_tui.base import bodies
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import printable
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.render import Block, fenced

MAX_PDF_PAGES = 2000
_LANGUAGES = ("json", "xml", "javascript", "css", "csv", "yaml", "toml")
_WINDOWS_1252_BYTES = {
    ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(128, 160)
}
_FENCE_LINE = re.compile(r"^([ >]*)(?=```|~~~)", re.MULTILINE)


def text_of(source: Source) -> str:
    text = bodies.decode(source.body, source.charset) if source.body else source.text or ""
    if source.text and source.charset == "windows-1252":
        # How a browser shows a text file with no label, though nearly all of those are UTF-8.
        with suppress(UnicodeError):
            text = text.translate(_WINDOWS_1252_BYTES).encode("latin-1").decode()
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


def read_pdf(source: Source, *, markdown: bool) -> tuple[Source, list[Block]]:
    """The source with the PDF's own title and author, and a section for each page."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(source.body or b"") as pdf:
            about, count = pdf.get_metadata_dict(), len(pdf)
            pages = (pdf[number] for number in range(min(count, MAX_PDF_PAGES)))
            texts = [page.get_textpage().get_text_range() for page in pages]
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise _unreadable("is locked with a password" if is_locked else "is damaged") from None
    # PDFium has a noncharacter for a hyphen that ends a line.
    texts = [_tidy(text.replace("\ufffe", "-\n")).strip() for text in texts]
    if not any(texts):
        raise _unreadable("has no text, only pictures")
    blocks = []
    for number, text in enumerate(texts, 1):
        if len(texts) > 1:
            name = f"Page {number}"
            blocks.append(Block(f"## {name}" if markdown else name, name, "h2", level=2))
        blocks += _paragraphs(text, markdown)
    title, meta = about["Title"] or source.title, {"author": about["Author"]}
    return replace(source, title=title, meta=meta, truncated=count > MAX_PDF_PAGES), blocks


def _unreadable(why: str) -> LsearchError:
    return LsearchError("unsupported", f"This PDF {why}.", "Look for another copy of the document.")
