"""Markdown that a site serves. It takes the same path as a page, so the same options apply."""

import copy
import re
from collections.abc import Sequence
from html import escape

import ada_url
from lxml import html
from lxml.html import HtmlElement, defs
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from lsearch_tui.base.text import printable
from lsearch_tui.reading import tex, tree
from lsearch_tui.reading.model import ReadOptions
from lsearch_tui.reading.render import join, render

_FRONT_MATTER = re.compile(r"\A\ufeff?---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"^([\w-]+):[ \t]+(\S.*)$", re.MULTILINE)
_META_NAMES = {
    "site": "og:site_name",
    "type": "og:type",
    "canonical": "og:url",
    "canonical_url": "og:url",
    "authors": "author",
    "published": "date",
    "updated": "last-modified",
    "modified": "last-modified",
    "lastmod": "last-modified",
    "last_updated": "last-modified",
}
_UNSEEN = "//script|//style|//template|//*[@hidden]|//comment()"
_HIDING_STYLE = re.compile(
    r"display:\s*none|visibility:\s*hidden|(opacity|font-size):\s*0(?![.\d])"
)
_TITLE_PARTS = re.compile(r" [-|–—·•»:]+ ")
# Quotes and dashes are often made pretty on the way to the page. What bears on a number is not.
_WORD_OR_SIGN = re.compile(r"[-−]?\d+(?:[.,:]\d+)*|[^\W_]+|~~|[$¢-¥₠-₿%<>=+^≤≥≠✓✔✗✘✅❌]")
# MDX wraps Markdown in components, each tag on a line of its own, and indents what they hold.
_COMPONENT = re.compile(
    r"^[ \t]*</?[A-Z][a-z][\w.]*(?:[ \t][^<\n]{0,500})?/?>[ \t]*$", re.MULTILINE
)
_COMPONENT_TITLE = re.compile(r'\b(?:title|label)="([^"]+)"')
_TAG_NAME = re.compile(r"</?([\w.-]+)")


def _component(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    tag = _COMPONENT.match(state.src[state.bMarks[line] : state.eMarks[line]])
    if tag and not silent:
        title = _COMPONENT_TITLE.search(tag[0])
        state.push("html_block", "", 0).content = f"<p>{escape(title[1])}</p>" if title else ""
        state.line = line + 1
    return bool(tag)


def _formula(state: StateInline, silent: bool) -> bool:
    """Its stars and backslashes are TeX's, not Markdown's."""
    formula = tex.dollars_at(state.src, state.pos)
    if not formula or state.pos + len(formula) > state.posMax:
        return False
    state.pending += "" if silent else formula
    state.pos += len(formula)
    return True


def _inline_tag(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    """What only looks like a tag, as in List<String>, is text."""
    tag = tokens[index].content
    name = _TAG_NAME.match(tag)
    return escape(tag) if name and name[1] not in defs.tags | {"template"} else tag


def _to_html(markdown: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_tag)
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.block.ruler.before("html_block", "component", _component, {"alt": ["paragraph"]})
    if _COMPONENT.search(markdown):
        parser.disable("code")
    return str(parser.render(markdown))


def parse(markdown: str, url: str) -> tuple[HtmlElement, dict[str, str]]:
    """The document's tree, and its front matter under the names of meta tags."""
    text = re.sub("[\ufdd0-\ufdef\ufffe\uffff\U000e0000-\U000e007f]", "", printable(markdown))
    meta = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        for key, value in _ENTRY.findall(front[1]):
            meta[_META_NAMES.get(key.lower(), key.lower())] = value.strip().strip("\"'[]")
    root = html.document_fromstring(f"<body>{_to_html(text)}</body>")[-1]
    styled = (
        one for one in root.iterfind(".//*[@style]") if _HIDING_STYLE.search(one.get("style", ""))
    )
    for unseen in [*root.xpath(_UNSEEN), *styled]:
        unseen.drop_tree()
    for element in root.iter("a", "img"):
        name = "href" if element.tag == "a" else "src"
        address = _absolute(element.get(name, ""), url)
        element.set(name, address if element.tag == "a" or address.startswith("http") else "")
    for code in list(root.iter("pre")):
        named = code.xpath("substring-after(code/@class, 'language-')")
        code.text = code.text_content()
        code.set("lang", re.split(r"[^\w+#-]", named)[0])
        del code[:]
    tree.limit_depth(root)
    tree.normalise(root)
    return root, meta


def _absolute(address: str, base: str) -> str:
    try:
        return str(ada_url.join_url(base, address))
    except ValueError:
        return ""


def title_of(root: HtmlElement, meta: dict[str, str]) -> str:
    return meta.get("title") or next(map(tree.line_of, root.iter(*tree.HEADINGS)), "")


def is_borne_out(
    published: HtmlElement, page: HtmlElement, content: HtmlElement, title: str
) -> bool:
    """Whether it says only what the page shows, in the page's order, and all of the content."""
    said = _lines(published)
    titles = {_words(one) for one in (title, _TITLE_PARTS.split(title)[0])}
    # Markdown has no use for buttons and lines of links, and may keep its title in front matter.
    spare = {_words(tree.line_of(one)) for one in content.iter("a", "button", "h1")}
    needed = [line for line in _lines(content) if line not in spare]
    stated = [line for line in said if line not in titles]
    return _come_in_order(stated, _lines(page)) and _come_in_order(needed, said)


def _words(text: str) -> str:
    return "".join(f" {word}" for word in _WORD_OR_SIGN.findall(text.casefold())) + " "


def _lines(root: HtmlElement) -> list[str]:
    root = copy.deepcopy(root)
    for button in list(root.iter("button")):
        button.drop_tree()
    lines = map(_words, join(render(root, ReadOptions())).split("\n"))
    return [line for line in lines if line.strip()]


def _come_in_order(lines: list[str], others: list[str]) -> bool:
    text, place = "".join(line[:-1] for line in others) + " ", 0
    for line in lines:
        if (place := text.find(line, place)) < 0:
            return False
        place += len(line) - 1
    return True


def keep_to_the_page(published: HtmlElement, page: HtmlElement) -> None:
    """Leave it only the links and pictures that the page has."""
    addresses = {tree.line_of(link): link.get("href", "") for link in page.iter("a")}
    known = set(page.xpath(".//a/@href"))
    pictures = {(one.get("src"), one.get("alt")) for one in page.iter("img")}
    for link in list(published.iter("a")):
        if link.get("href") not in known:
            link.set("href", address := addresses.get(tree.line_of(link), ""))
            link.tag = "a" if address else "span"
    for picture in list(published.iter("img")):
        if (picture.get("src"), picture.get("alt")) not in pictures:
            picture.drop_tree()
