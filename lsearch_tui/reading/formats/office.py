"""Word, Excel and PowerPoint files: the limits on them, and which reader each is for."""

import importlib
import io
import re
import zipfile
from dataclasses import dataclass, field

from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import printable
from lsearch_tui.reading.formats.kinds import not_a_document, unreadable

MAX_PARTS = 10_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_MARKUP_BYTES = 20_000_000  # of what is parsed whole, which a sheet is not
_MOST_GROWTH = 100  # Real files grow about tenfold when they are unpacked.
_NOT_XML = re.compile("[\ufdd0-\ufdef\ufffe\uffff\U000e0000-\U000e007f]")
_STREAMED = re.compile(r"/(worksheets|pivotCache)/|calcChain")
_FORMATS = {  # by the folder of the main part
    "word": ("word", "docx", "Word document"),
    "xl": ("workbook", "xlsx", "Excel workbook"),
    "ppt": ("slides", "pptx", "PowerPoint file"),
}
_OLD_FORMATS = {  # by the name of a stream in the file
    "WordDocument": "Word format (.doc)",
    "PowerPoint Document": "PowerPoint format (.ppt)",
    "Workbook": "Excel format (.xls)",
}
_NOT_READ = {
    "charts": r"(word|xl)/charts/chart(Ex)?\d+\.xml",
    "diagrams": r"(word|xl)/diagrams/data\d+\.xml",
    "comments": r"(xl|ppt)/(comments/)?(modernC|c)omment[^/]*(?<!Authors)\.xml",
    "embedded files": r"\w+/embeddings/oleObject[^/]*",
}
_SAVED_ANEW = "Look for a copy as PDF, .docx, .xlsx or .pptx, or ask the person to save one."


@dataclass
class Converted:
    kind: str
    root: HtmlElement = field(default_factory=lambda: html.Element("body"))
    title: str = ""
    author: str = ""
    notes: list[str] = field(default_factory=list)
    is_cut: bool = False


def add(parent: HtmlElement, tag: str, text: str = "") -> HtmlElement:
    element = html.Element(tag)
    element.text = clean(text)
    parent.append(element)
    return element


def clean(text: str) -> str:
    return text if text.isascii() and text.isprintable() else _NOT_XML.sub("", printable(text))


def part(package: zipfile.ZipFile, name: str) -> etree._Element:
    """Empty for a part that the file does not have."""
    return parsed(package.read(name) if name in package.NameToInfo else b"<none/>")


def parsed(markup: bytes) -> etree._Element:
    return etree.fromstring(markup, etree.XMLParser(resolve_entities=False))


def main_part(package: zipfile.ZipFile) -> str:
    links = part(package, "_rels/.rels")
    found = (it for it in links if it.get("Type", "").endswith("/officeDocument"))
    return next((it.get("Target", "").lstrip("/") for it in found), "")


def refusal_of_old(body: bytes) -> LsearchError:
    """A locked file of today's formats comes in the old container too."""
    if "EncryptedPackage".encode("utf-16-le") in body:
        return unreadable("Office file is locked with a password")
    for stream, name in _OLD_FORMATS.items():
        if f"{stream}\0".encode("utf-16-le") in body:
            return unreadable(f"file is in the old {name}, which cannot be read", _SAVED_ANEW)
    return unreadable("file is in an old Office format, which cannot be read", _SAVED_ANEW)


def convert(body: bytes, content_type: str, *, with_hidden: bool) -> Converted:
    name = "file"
    try:
        package = zipfile.ZipFile(io.BytesIO(body))
        _check_size(package, len(body))
        reader, kind, name = _format_of(package, content_type)
        about = part(package, "docProps/core.xml")
        title, author = (about.findtext(f"{{*}}{it}") or "" for it in ("title", "creator"))
        found = Converted(kind, title=title, author=author)
        importlib.import_module(f"{__package__}.{reader}").read(body, package, found, with_hidden)
    except (LsearchError, MemoryError, RecursionError):
        raise
    except Exception as error:  # The libraries fail in many ways on a broken file.
        raise unreadable(f"{name} is damaged ({type(error).__name__})") from None
    names = package.namelist()
    unread = [it for it, path in _NOT_READ.items() if any(re.fullmatch(path, one) for one in names)]
    if unread:
        found.notes.append(f"The file's {' and '.join(unread)} were not read.")
    if not found.root.text_content().strip() and any("/media/" in one for one in names):
        raise unreadable(f"{name} has no text, only pictures")
    return found


def _check_size(package: zipfile.ZipFile, packed: int) -> None:
    """By the sizes that the file declares, past which `zipfile` unpacks nothing."""
    parts = package.infolist()
    whole = sum(it.file_size for it in parts)
    parsed = sum(
        it.file_size
        for it in parts
        if it.filename.lower().endswith((".xml", ".rels")) and not _STREAMED.search(it.filename)
    )
    if len(parts) > MAX_PARTS:
        why = f"has over {MAX_PARTS:,} parts"
    elif whole > min(MAX_UNPACKED_BYTES, max(MAX_MARKUP_BYTES, _MOST_GROWTH * packed)):
        why = f"unpacks from {packed:,} to {whole:,} bytes"
    elif parsed > MAX_MARKUP_BYTES:
        why = f"has over {MAX_MARKUP_BYTES:,} bytes of text and markup"
    else:
        return
    raise LsearchError("too_large", f"The file {why}.", "Look for a smaller copy, or a part of it.")


def _format_of(package: zipfile.ZipFile, content_type: str) -> tuple[str, str, str]:
    main = main_part(package)
    if main.endswith(".bin"):
        raise unreadable("is a binary Excel workbook (.xlsb), which cannot be read", _SAVED_ANEW)
    if "content.xml" in package.NameToInfo:
        raise unreadable("is an OpenDocument file, which cannot be read", _SAVED_ANEW)
    if found := _FORMATS.get(main.partition("/")[0]):
        return found
    raise not_a_document(content_type)
