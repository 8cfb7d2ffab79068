"""Documents that are not HTML: PDF, JSON, Markdown and plain text."""

import codecs
import io
import re
from dataclasses import replace

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line, printable
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.render import Block, fenced
from lsearch_tui.reading.tree import repair_utf8

MAX_PDF_PAGES = 2000
_LANGUAGES = ("json", "xml", "javascript", "css", "csv", "yaml", "toml")
_BYTE_ORDER_MARKS = {b"\xef\xbb\xbf": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_FENCE_LINE = re.compile(r"^([ >]*)(?=```|~~~)", re.MULTILINE)


def text_of(source: Source) -> str:
    if source.text is not None:
        text = repair_utf8(source.text, source.charset)
    else:
        text = _decode(source.body or b"", source.charset)
    return printable(text.replace("\r\n", "\n").replace("\r", "\n")).strip("\n").rstrip()


def _decode(body: bytes, charset: str | None) -> str:
    marked = next((name for mark, name in _BYTE_ORDER_MARKS.items() if body.startswith(mark)), None)
    declared = re.match(rb"<\?xml[^>]{0,80}encoding=.([\w-]+)", body)
    if stated := marked or charset or (declared and declared[1].decode()):
        try:
            name = codecs.lookup(stated).name
            return body.decode("cp1252" if name in ("iso8859-1", "ascii") else name, "replace")
        except (LookupError, UnicodeError):
            pass
    try:
        return body.decode()
    except UnicodeError:
        from charset_normalizer import from_bytes

        guesses = from_bytes(body[:100_000])
        best = guesses.best()
        western = any(
            "cp1252" in one.could_be_from_charset
            for one in guesses
            if best and one.chaos <= best.chaos
        )
        return body.decode("cp1252" if western or not best else best.encoding, "replace")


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
    import pypdf

    try:
        pdf = pypdf.PdfReader(io.BytesIO(source.body or b""))
        texts = [printable(page.extract_text()).strip() for page in pdf.pages[:MAX_PDF_PAGES]]
        about = pdf.metadata
        title, author = (str(about.title or ""), str(about.author or "")) if about else ("", "")
    except pypdf.errors.FileNotDecryptedError:
        raise _unreadable("is locked with a password") from None
    except MemoryError:
        raise
    except Exception as error:  # pypdf fails on damaged files in many ways
        raise _unreadable(f"is damaged ({one_line(str(error), 120)})") from None
    if not any(texts):
        raise _unreadable("has no text, only pictures")
    blocks = []
    for number, text in enumerate(texts, 1):
        if len(texts) > 1:
            name = f"Page {number}"
            blocks.append(Block(f"## {name}" if markdown else name, name, "h2", level=2))
        blocks += _paragraphs(text, markdown)
    is_cut = len(pdf.pages) > MAX_PDF_PAGES
    return replace(
        source, title=title or source.title, meta={"author": author}, truncated=is_cut
    ), blocks


def _unreadable(why: str) -> LsearchError:
    return LsearchError("unsupported", f"This PDF {why}.", "Look for another copy of the document.")
