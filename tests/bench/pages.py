"""The pages that are timed."""

WORDS = (
    "harbour tide lantern pilot channel anchor ferry signal cargo winter "
    "chart beacon current vessel quay morning keeper storm rope island"
)


def document(title: str, body: str) -> str:
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    return f"{head}<body><h1>{title}</h1>{body}</body></html>"


def heavy_page() -> str:
    """An order table of 600 rows with five controls each."""
    rows = "".join(
        f'<tr><td><input type="checkbox" aria-label="Select order {n}"></td>'
        f'<td><a href="#order-{n}">Order {n}</a></td><td>Customer {n * 7 % 311}</td>'
        f'<td><input aria-label="Note for order {n}"></td>'
        "<td><button>Edit</button> <button>Delete</button></td></tr>"
        for n in range(1, 601)
    )
    return document("Orders", f"<table>{rows}</table>")


def article_page() -> str:
    """About 2,400 words of filler with navigation, links and a small form."""
    words = WORDS.split()

    def sentence(n: int) -> str:
        picked = (words[(n * 7 + k * (n % 5 + 1)) % len(words)] for k in range(12))
        return " ".join(picked).capitalize() + "."

    def paragraph(n: int) -> str:
        text = " ".join(sentence(n * 5 + k) for k in range(5))
        return f'<p>{text} <a href="#note-{n}">Note {n}</a></p>'

    links = " ".join(f'<a href="#part-{n}">Part {n}</a>' for n in range(1, 11))
    parts = "".join(
        f'<h2 id="part-{n}">Part {n}</h2>' + "".join(paragraph(n * 4 + k - 3) for k in range(4))
        for n in range(1, 11)
    )
    controls = (
        "<p><label>Search <input></label> "
        '<button onclick="this.dataset.clicks = +(this.dataset.clicks || 0) + 1">'
        "Like</button></p>"
    )
    body = f"<nav>{links}</nav>{controls}<main><article>{parts}</article></main>"
    return document("A harbour year", body)
