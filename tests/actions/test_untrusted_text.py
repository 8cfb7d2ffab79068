"""What a page can and cannot do to a result."""

import json

from lsearch_tui.base.errors import LsearchError

MARKS = "\u061c\u200f\u202e\u2067"
HUGE = "'q'.repeat(100_000)"


def test_huge_addresses_and_titles_are_cut_and_data_is_not(lsearch, site):
    body = f"""<p>See <a id=a>the editor</a> <img id=i alt=Plan> and more.</p><iframe id=f></iframe>
    <link id=c rel=canonical><meta id=m property=og:url><script>
    a.href = c.href = m.content = '/#' + {HUGE}; i.src = f.src = '/none#' + {HUGE};
    document.title = {HUGE}; history.replaceState(0, '', a.href + 1)</script>"""
    opened = lsearch("open", site.page(body))
    assert opened["page"]["url"].endswith("q…") and opened["page"]["title"].endswith("q…")
    steps = "snapshot\ntabs list\nlinks\ndata\nnetwork\nread --images --format markdown\nclick #a"
    for step in lsearch("batch", stdin=steps)["steps"]:
        assert len(json.dumps(step)) < 10_000, step["action"]
    reading = lsearch.run("read", "--max-tokens", 1000).stdout
    assert "q…>" in reading and "q…) and more." in reading and len(reading) <= 4000
    assert len(lsearch("eval", "({url: location.href})")["value"]["url"]) > 100_000


def test_an_error_holds_no_huge_address():
    address = "https://example.com/" + "q" * 5000
    error = LsearchError("timeout", f"At ({address}) it stopped.", details={"url": address})
    reported = LsearchError.from_json(error.to_json())
    assert reported.message.endswith("q… it stopped.") and reported.details["url"].endswith("q…")


def test_bidi_marks_are_escaped_in_json_and_gone_from_text(lsearch, site):
    words = f"a{MARKS}b"
    lsearch("open", site.page(f"<p>{words} <input type='{words}' value='{words}'>", title=words))
    shown = lsearch.run("eval", "document.title").stdout
    assert json.loads(shown)["value"] == words
    shown += lsearch.run("eval", "throw document.title").stderr
    for command in (["read"], ["html"], ["snapshot", "--format", "text"]):
        shown += lsearch.on_terminal(*command)
    assert not set(MARKS) & set(shown)
