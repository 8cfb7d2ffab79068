"""A Word document as a tree. Mammoth converts it, once what that would lose has been made text."""

import io
import re
import zipfile

import mammoth
from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.reading.formats import equations, office
from lsearch_tui.reading.formats.word_numbers import Numbering, attribute

_LABEL_END = "\u2063"  # an invisible separator
_PLAIN_NUMBER = re.compile(r"(\d{1,9})\.")
_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
comment-reference => span
"""
_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")
_CHANGES = ("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")


def read(body: bytes, package: zipfile.ZipFile, found: office.Converted, with_hidden: bool) -> None:
    main = office.main_part(package)
    names = (main, "word/footnotes.xml", "word/endnotes.xml")
    parts = {name: office.part(package, name) for name in names}
    styles = {
        attribute(it, "styleId") or "": it
        for it in office.part(package, "word/styles.xml").iterfind("{*}style")
    }
    if any(next(it.iter(*_CHANGES), None) is not None for it in parts.values()):
        found.notes.append("The document has tracked changes. It is read as if all were accepted.")
    if parts[main].find(".//{*}altChunk") is not None:
        found.notes.append("A part of the document in another format was not read.")
    if sum(_show(it, with_hidden) for it in parts.values()):
        found.notes.append("The document's hidden text is only in a `full` read.")
    _label(parts[main], Numbering(office.part(package, "word/numbering.xml"), styles))
    markup = mammoth.convert_to_html(
        _repacked(package, parts),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    found.root = html.document_fromstring(f"<body>{office.clean(markup)}</body>")[-1]
    _number_lists(found.root)
    _tidy(found.root)
    _add_margins(package, found.root)


def _run(beside: etree._Element, text: str) -> etree._Element:
    space = etree.QName(beside.getroottree().getroot()).namespace
    run = etree.Element(f"{{{space}}}r")
    etree.SubElement(run, f"{{{space}}}t").text = text
    return run


def _is_on(run: etree._Element, name: str) -> bool:
    switch = run.find(f"{{*}}rPr/{{*}}{name}")
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def _show(root: etree._Element, with_hidden: bool) -> int:
    """Leave what Word shows, in forms that Mammoth knows. Returns how much was hidden."""
    for equation in list(root.iter("{*}oMath")):
        equation.addprevious(_run(equation, equations.linear(equation)))
    etree.strip_elements(root, "{*}oMath", "{*}oMathParaPr", "{*}rt", "{*}rubyPr")
    etree.strip_tags(
        root, "{*}oMathPara", "{*}fldSimple", "{*}dir", "{*}bdo", "{*}ruby", "{*}rubyBase"
    )
    for double in root.iter("{*}dstrike"):
        double.tag = str(double.tag).replace("}dstrike", "}strike")
    runs = () if with_hidden else root.iter("{*}r")
    hidden = [it for run in runs if _is_on(run, "vanish") for it in run.iterfind("{*}t")]
    for text in hidden:
        text.text = ""
    return len(hidden)


def _label(root: etree._Element, numbering: Numbering) -> None:
    for paragraph in list(root.iter("{*}p")):
        is_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
        is_twin = next(paragraph.iterancestors("{*}Choice"), None) is not None  # of a text box
        if not (is_deleted or is_twin) and (label := numbering.label(paragraph)):
            paragraph.insert(0, _run(paragraph, label + _LABEL_END))


def _repacked(package: zipfile.ZipFile, parts: dict[str, etree._Element]) -> io.BytesIO:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in set(package.namelist()):
            if name.endswith((".xml", ".rels")):
                copy.writestr(
                    name, etree.tostring(parts[name]) if name in parts else package.read(name)
                )
    return file


def _number_lists(root: HtmlElement) -> None:
    """Markdown can only count upwards in digits. Any other label stays in its item's text."""
    for listed in root.iter("ol"):
        labels = [(it.text or "").partition(_LABEL_END)[0] for it in listed]
        numbers = [int(it[1]) for it in map(_PLAIN_NUMBER.fullmatch, labels) if it]
        if numbers and numbers == list(range(numbers[0], numbers[0] + len(listed))):
            listed.set("start", str(numbers[0]))
            for item in listed:
                item.text = (item.text or "").partition(_LABEL_END)[2]
        else:
            listed.tag = "ul"
    for element in root.iter():
        element.text = element.text and element.text.replace(_LABEL_END, " ")


def _tidy(root: HtmlElement) -> None:
    for link in root.xpath(".//a[starts-with(@href, '#')]"):
        if link.text == "↑":
            link.drop_tree()
        elif link.get("href").startswith("#comment-"):  # Or it would pass for a footnote's mark.
            link.text = f"[Comment {link.text[1:]}"
    for name in root.iter("dt"):
        name.tag, name.text = "p", f"[{(name.text or '').replace('[', '', 1)}"
    notes = root.xpath("ul/li[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')]")
    for number, note in enumerate(notes, 1):
        note.tag = note.getparent().tag = "div"
        first = note[0] if len(note) and note[0].tag == "p" else note
        first.text = f"[{number}] {(first.text or '').lstrip()}"
    for box in list(root.iter("input")):
        box.tag, box.text = "span", "☐" if box.get("checked") is None else "☒"
    for table in root.iter("table"):
        if table.find("thead") is None and len(table) > 1:
            for cell in table[0]:
                cell.tag = "th"


def _add_margins(package: zipfile.ZipFile, root: HtmlElement) -> None:
    """A letterhead or the word "Draft" may stand nowhere else."""
    lines: dict[str, None] = {}
    for margin in filter(None, map(_MARGIN.fullmatch, sorted(package.namelist(), reverse=True))):
        content = office.part(package, margin[0])
        _show(content, with_hidden=False)
        etree.strip_elements(content, "{*}Fallback")
        paragraphs = (
            "".join(it.text or " " for it in one.iterfind(".//{*}r/*") if _is_text(it))
            for one in content.iter("{*}p")
            if one.find(".//{*}p") is None
        )
        text = " ".join(" ".join(paragraphs).split())
        if any(map(str.isalpha, text)):
            lines[f"{margin[1].title()}: {text}"] = None
    for line in lines:
        office.add(root, "p", line)


def _is_text(element: etree._Element) -> bool:
    return etree.QName(element).localname in ("t", "tab", "br")
