"""A tree as blocks of Markdown or of plain text."""

import re
from dataclasses import dataclass

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.base.text import printable
from lsearch_tui.reading import tex, tidy
from lsearch_tui.reading.model import ReadOptions
from lsearch_tui.reading.tree import HEADINGS, INLINE, line_of

TERM = 7  # the level of a defined term, such as a function in a manual: below every heading

# Noncharacters, which readable.js keeps out of a page's text.
_BREAK, _BACKSLASH = "\ufdd0", "\ufdd1"
# Only what would be read as markup. Escaping every `_` and `<` makes prose hard to read.
_MARKUP = re.compile(
    r"(?=`|<[a-zA-Z/!?]|\*(?! )|(?<! )\*|(?<![^\W_])_|_(?![^\W_])"
    r"|(?<=\])\(|~~|&#?\w+;|\\(?![^\W_]))"
)
# The converter encodes the ellipsis that ends a cut address, where nobody would see it.
_ENCODED_CUT = re.compile(r"%E2%80%A6(?=>?\))(?<=\S{209})")
_PUNCTUATION = re.compile(r"[`<*_\]~&\\]")
_CONVERSION = ConversionOptions(
    preprocessing=PreprocessingOptions(enabled=False),
    extract_metadata=False,
    compact_tables=True,
    bullets="-",
)


@dataclass(frozen=True)
class Block:
    text: str  # in the format that was asked for
    plain: str
    tag: str = "p"
    level: int = 0  # of the section that it opens, if it does
    depth: int = 0  # the number of definitions around it


def join(blocks: list[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def render(root: HtmlElement, options: ReadOptions) -> list[Block]:
    parts = tidy.blocks_of(root, options)
    elements = [element for element, _ in parts]
    plains = [printable(_plain(element)) for element in elements]
    texts = _markdown(elements) if options.markdown else plains
    blocks = []
    for (element, depth), text, plain in zip(parts, texts, plains, strict=True):
        tag = str(element.tag)
        if plain.strip() or (text and (tag == "hr" or element.find(".//img") is not None)):
            level = int(tag[1]) if tag in HEADINGS else TERM + depth if tag == "dt" else 0
            blocks.append(Block(text, plain, tag, level if plain else 0, depth))
    return blocks


def _markdown(elements: list[HtmlElement]) -> list[str]:
    sources = []
    for element in elements:
        _prepare(element)
        sources.append(html.tostring(element, encoding="unicode", with_tail=False))
    texts: list[str] = []
    for start in range(0, len(sources), 200):  # a call has a fixed cost; a long input, a rising one
        converted = convert(f"<p>{_BREAK}</p>".join(sources[start : start + 200]), _CONVERSION)
        text = (converted.content or "").replace(_BACKSLASH, "\\")
        texts += _ENCODED_CUT.sub("…", text).split(_BREAK)
    return [printable(text.strip("\n").rstrip()) for text in texts]


def _prepare(element: HtmlElement) -> None:
    if element.tag == "pre":
        code = html.Element("code")
        if language := element.attrib.pop("lang", ""):
            code.set("class", f"language-{language}")
        code.text, element.text = _listing(element), None
        element[:] = [code]
    elif element.tag == "code":
        etree.strip_tags(element, "b", "i", "code")
        # Markdown has no links within code, so a linked name goes the other way round.
        if len(element) == 1 and element[0].tag == "a" and not (element.text or element[0].tail):
            element.tag, element[0].tag = "a", "code"
            element.set("href", element[0].attrib.pop("href"))
    elif element.tag == "var":
        element.tag, element.text = "span", _verbatim(element.text_content())
        del element[:]
    else:
        if element.find("br") is not None:
            tex.join_lines(element)
        is_address = element.tag == "a" and element.text == element.get("href")
        if element.text and not is_address:
            element.text = _escaped(element.text)
        for child in element:
            _prepare(child)
            child.tail = child.tail and _escaped(child.tail)


def _escaped(text: str) -> str:
    line = text.replace("\n", " ").replace("\t", " ")
    if not _PUNCTUATION.search(line):  # far quicker to look for
        return line
    return "".join(
        _verbatim(piece) if number % 2 else _MARKUP.sub(_BACKSLASH, piece).replace("\\", _BACKSLASH)
        for number, piece in enumerate(tex.pieces(line))
    )


def _verbatim(formula: str) -> str:
    return tex.harmless(formula).replace("\\", _BACKSLASH)


def _listing(code: HtmlElement) -> str:
    return code.text_content().strip("\n").rstrip()


def _plain(element: HtmlElement) -> str:
    if element.tag == "pre":
        return _listing(element)
    if element.tag == "table":
        rows = ([line_of(cell) for cell in row] for row in element)
        return "\n".join("\t".join(row) for row in rows if any(row))
    if element.tag in ("ul", "ol"):
        return _plain_list(element)
    lines, run = [], [element.text or ""]
    for child in element:
        if child.tag in INLINE and child.tag != "br" and child.find(".//br") is None:
            run.append(child.text_content() if len(child) else child.text or "")
        else:
            lines += [" ".join("".join(run).split()), _plain(child)]
            run = []
        run.append(child.tail or "")
    return "\n".join(filter(None, [*lines, " ".join("".join(run).split())]))


def _plain_list(element: HtmlElement) -> str:
    start = element.get("start", "")
    number = int(start) if start.isascii() and start.isdigit() else 1
    items = []
    for item in element:
        text = _plain(item).replace("\n", "\n  ")
        marker = "  " if item.tag != "li" else f"{number}. " if element.tag == "ol" else "- "
        number += item.tag == "li"
        if text:
            items.append(marker + text)
    return "\n".join(items)
