"""Documents for the reading tests."""

from lxml import etree, html

from lsearch_tui.reading import jobs
from lsearch_tui.reading.model import ReadOptions, Source

SENTENCE = "The harbour master walks the quay each morning, and notes which boats have come in. "
PROSE = f"<p>{SENTENCE * 4}</p><p>{SENTENCE.replace('morning', 'evening') * 4}</p>"
MANUAL = (
    f"<h1>Manual</h1>{PROSE}<h2>Install</h2>{PROSE}<pre>make all\nmake install</pre>"
    f"<h2>API</h2>{PROSE}<h3>Paging</h3>{PROSE}"
    "<h3>Quotas</h3><p>Rates are limited to sixty requests a minute.</p>"
    f"<h2>Support</h2>{PROSE}"
)


def source(body, **facts):
    """HTML with nothing hidden in it, as readable.js would give it."""
    root = html.document_fromstring(f"<body>{body}</body>")[-1]
    return Source("https://example.com/", markup=etree.tostring(root, encoding="unicode"), **facts)


def page(body, **options):
    return jobs.read(body if isinstance(body, Source) else source(body), ReadOptions(**options))[0]


def pdf_with(*pages):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for text in pages:
        stream = f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode()
