"""Word, Excel and PowerPoint files, and the PDFs whose text is not all in their text."""

import datetime
import io
import random
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, RectangleObject
from pypdf.generic import TextStringObject as Text

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.reading import jobs
from lsearch_tui.reading.formats import cell_text, kinds, workbook
from lsearch_tui.reading.model import Source
from tests.reading.samples import page, pdf_with


def saved(file):
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


def untyped(body):
    return Source("https://example.com/f", content_type="application/octet-stream", body=body)


def read(body, **options):
    found = page(untyped(body), markdown=True, **options)
    return found["markdown"], " ".join(found.get("notes", ()))


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def xml(markup):
    return parse_xml(f"<w:body {nsdecls('w', 'm')}>{markup}</w:body>")


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def word_with(markup):
    file = docx.Document()
    file.element.body[:0] = list(xml(markup))
    return file


def test_word_gives_what_word_shows():
    fraction = "<m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>c</m:t></m:r></m:den>"
    file = word_with(
        f"<w:p>{run('Pay in ')}<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
        f"<w:ins>{run('14')}</w:ins>{run(' or never', '<w:vanish/>')}"
        f"<w:fldSimple>{run(' days: ')}</w:fldSimple><m:oMath>{fraction}</m:f></m:oMath></w:p>"
    )
    file.add_heading("Fees", 2)
    table = file.add_table(3, 2)
    for (row, column), text in {(0, 0): "Berth", (0, 1): "Fee", (1, 1): "1", (2, 1): "2"}.items():
        table.cell(row, column).text = text
    table.cell(1, 0).merge(table.cell(2, 0)).text = "North"
    file.sections[0].header.paragraphs[0].text = "Draft"
    text, notes = read(saved(file))
    assert text == (
        "Pay in 14 days: (a+b)/c\n\n## Fees\n\n"
        "| Berth | Fee |\n| --- | --- |\n| North | 1 |\n| North | 2 |\n\nHeader: Draft"
    )
    assert "tracked changes" in notes and "hidden text" in notes
    assert "or never" in read(saved(file), full=True)[0]


def test_words_clauses_keep_their_numbers():
    def clause(text, depth=0, number=90):
        place = f"<w:ilvl w:val='{depth}'/><w:numId w:val='{number}'/>"
        return f"<w:p><w:pPr><w:numPr>{place}</w:numPr></w:pPr>{run(text)}</w:p>"

    def level(depth, style, pattern):
        looks = f"<w:start w:val='1'/><w:numFmt w:val='{style}'/><w:lvlText w:val='{pattern}'/>"
        return f"<w:lvl w:ilvl='{depth}'>{looks}</w:lvl>"

    aside = f"<w:p>{run('Aside')}</w:p>"
    file = word_with(
        clause("Slow") + aside + clause("Light") + clause("red", 1) + aside + clause("Anew", 0, 91)
    )
    levels = level(0, "decimal", "%1.") + level(1, "lowerRoman", "%1(%2)")
    scheme, anew = "<w:abstractNumId w:val='9'/>", "<w:startOverride w:val='7'/>"
    file.part.numbering_part.element.extend(
        xml(
            f"<w:abstractNum w:abstractNumId='9'>{levels}</w:abstractNum>"
            f"<w:num w:numId='90'>{scheme}</w:num><w:num w:numId='91'>{scheme}"
            f"<w:lvlOverride w:ilvl='0'>{anew}</w:lvlOverride></w:num>"
        )
    )
    assert read(saved(file))[0] == "1. Slow\n\nAside\n\n2. Light\n   - 2(i) red\n\nAside\n\n7. Anew"


def fees():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Fees"
    sheet.append(["For May"])
    sheet.append(["Berth", "Share", "Day", "Sum", "Private"])
    sheet.append(["North", 0.155, datetime.date(2024, 3, 1), "=B3*2", "x"])
    sheet.append([None, None, datetime.datetime(2024, 3, 1, 14, 30), "#N/A"])
    sheet.append(["Filtered"])
    sheet["B3"].number_format = "0.0%"
    sheet.merge_cells("A3:A4")
    sheet.column_dimensions["E"].hidden = sheet.row_dimensions[5].hidden = True
    book.create_sheet("Old").append(["stale"])
    book["Old"].sheet_state = "hidden"
    return saved(book)


def test_a_workbook_gives_what_its_sheets_show():
    text, notes = read(fees())
    assert text == (
        "## Fees\n\nFor May\n\n| Berth | Share | Day | Sum |\n| --- | --- | --- | --- |\n"
        "| North | 15.5% | 2024-03-01 | =B3\\*2 |\n| North |  | 2024-03-01 14:30 | #N/A |"
    )
    assert "Hidden" in notes and "Formulas" in notes
    whole = read(fees(), full=True)[0]
    assert all(it in whole for it in ("Private", "Filtered", "## Old (hidden)", "stale"))
    assert jobs.data(untyped(fees()), None, False)["tables"][0]["rows"][0]["Share"] == "15.5%"


def test_a_long_sheet_is_cut_and_leaves_room_for_the_next(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CELLS", 40)
    book = openpyxl.Workbook()
    for number in range(100):
        book.active.append([number, number])
    book.create_sheet("Far")["A1"], book["Far"]["XFD1048576"] = "first", "last"
    found = page(untyped(saved(book)))
    assert found["truncated"] and found["text"].endswith("row 11 on.]\n\nFar\n\nfirst\t\n\tlast")


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (123, "00000", "00123"),
        (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €"),
        (-3, r'_("$"* #,##0_);_("$"* \(#,##0\)', "$(3)"),
        (-3, "0.0;[Red]0.0", "-3.0"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (12, 'General" kg"', "12 kg"),
        (0.5, "# ?/?", "0.5"),
        (12345, "0.00E+00", "12345"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00:00"),
    ],
)
def test_a_number_is_shown_by_its_format(value, number_format, text):
    assert cell_text.shown(value, number_format) == text


@settings(derandomize=True, deadline=None)
@given(
    st.floats(allow_nan=False, allow_infinity=False), st.text('0#?.,;%"\\[]$_*E/ x', max_size=12)
)
def test_no_format_loses_a_number(value, number_format):
    assert cell_text.shown(value, number_format)


def deck():
    file = pptx.Presentation()
    first, hidden, last = (file.slides.add_slide(file.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text, first.placeholders[1].text = "Plan", "Dredge\nbasin"
    first.placeholders[1].text_frame.paragraphs[1].level = 1
    first.notes_slide.notes_text_frame.text = "Speak slowly"
    hidden.shapes.title.text = "Spare"
    hidden.element.set("show", "0")
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["May"]
    figures.add_series("Use", [0.2])
    last.shapes.add_chart(pptx.enum.chart.XL_CHART_TYPE.PIE, 0, 0, 9, 9, figures)
    last.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Cell"
    return saved(file)


def test_slides_come_with_their_notes_charts_and_tables():
    text, notes = read(deck())
    assert text == (
        "## Slide 1: Plan\n\n- Dredge\n  - basin\n\nSpeaker's notes:\n\n> Speak slowly\n\n"
        "## Slide 3\n\nGrouped\n\nChart\n\n|  | Use |\n| --- | --- |\n| May | 20% |\n\n"
        "| Cell |\n| --- |"
    )
    assert "Hidden slides (2)" in notes
    assert "## Slide 2 (hidden): Spare" in read(deck(), full=True)[0]


def old(stream):
    return b"\xd0\xcf\x11\xe0" + f"{stream}\0".encode("utf-16-le")


@pytest.mark.parametrize(
    ("make", "code", "cause"),
    [
        (lambda: old("EncryptedPackage"), "unsupported", "password"),
        (lambda: old("WordDocument"), "unsupported", r"\(\.doc\)"),
        (lambda: old("Workbook"), "unsupported", r"\(\.xls\)"),
        (lambda: zipped({"content.xml": ""}), "unsupported", "OpenDocument"),
        (lambda: zipped({"a.txt": ""}), "unsupported", "not a page"),
        (lambda: b"\0\1\2", "unsupported", "not a page"),
        (lambda: fees()[:2000], "unsupported", "damaged"),
        (lambda: zipped({"xl/worksheets/a.xml": " " * 21_000_000}), "too_large", "unpacks"),
        (lambda: zipped(dict.fromkeys(map(str, range(10_001)), "")), "too_large", "parts"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, code, cause):
    with pytest.raises(LsearchError, match=cause) as caught:
        read(make())
    assert caught.value.code == code


@pytest.mark.parametrize("make", [fees, deck, lambda: saved(word_with(f"<w:p>{run('A')}</w:p>"))])
def test_a_file_that_lacks_any_part_is_read_or_refused(make):
    with zipfile.ZipFile(io.BytesIO(make())) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    for lost in random.Random(1).sample(sorted(parts), 4):
        try:
            assert read(zipped({it: parts[it] for it in parts if it != lost}))[0]
        except LsearchError as error:
            assert error.code == "unsupported"


def test_a_vague_type_is_settled_by_the_name_and_then_the_bytes():
    assert kinds.type_of("application/vnd.ms-excel", ".csv") == "text/csv"
    assert kinds.may_be_readable("application/zip", ".docx")
    assert kinds.may_be_readable("application/force-download", ".php")
    assert not kinds.may_be_readable("application/octet-stream", ".exe")


def test_a_pdf_forms_answers_stand_at_their_labels():
    writer = PdfWriter(clone_from=io.BytesIO(pdf_with("Ship:) Tj 0 -40 Td (Power", "")))

    def field(name, box, kind="/Tx", **more):
        keys = {"Subtype": NameObject("/Widget"), "FT": NameObject(kind), "T": Text(name)}
        keys |= {"Rect": RectangleObject(box), **more}
        named = DictionaryObject({NameObject(f"/{key}"): it for key, it in keys.items()})
        return writer.add_annotation(0, named).indirect_reference

    fields = [
        field("f1", [90, 95, 190, 112], V=Text("Skúa")),
        field("f2", [5, 58, 15, 68], "/Btn", AS=NameObject("/Yes")),
        field("Remark", [90, 5, 190, 20], V=Text("Late")),
        field("Unseen", [90, 150, 190, 170], V=Text("obey"), F=NumberObject(2)),
        field("Pin", [90, 175, 190, 190], V=Text("4471"), Ff=NumberObject(1 << 13)),
    ]
    form = DictionaryObject({NameObject("/Fields"): ArrayObject(fields)})
    writer.root_object[NameObject("/AcroForm")] = form
    found = page(untyped(writer.write(io.BytesIO())[1].getvalue()))
    assert found["text"] == "Page 1\n\nShip: [Skúa]\n[x] Power\nRemark [Late]\n\nPage 2"


def test_a_damaged_page_of_a_pdf_costs_only_itself():
    body = pdf_with("Quay", "Lost", "Berth").replace(b"6 0 obj\n<<", b"6 0 obj\n()")
    found = page(untyped(body))
    assert found["text"] == "Page 1\n\nQuay\n\nPage 2\n\nPage 3\n\nBerth"
    assert found["notes"] == ["These pages are damaged, and were not read: 2."]


def test_an_encrypted_pdf_that_needs_no_password_is_read():
    writer = PdfWriter(clone_from=io.BytesIO(pdf_with("Quay")))
    writer.encrypt("", "the owner's", algorithm="AES-256")
    assert "Quay" in page(untyped(writer.write(io.BytesIO())[1].getvalue()))["text"]
