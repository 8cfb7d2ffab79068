"""Local-Search's interface: every command and flag, and the keys that its scripts rely on.

A shape gives each key's type, a set of types, a literal value, or a list of one item's shape.
The connection commands' behaviour is tested in actions/test_connection.py.
"""

import json
import shlex
from types import NoneType

import pytest

from lsearch_tui.browser.processes import claim_port
from tests.support import engines
from tests.support.site import Reply

MAYBE, NUMBER = {str, NoneType}, {int, float}
ENDPOINT = {"backend": "chromium", "websocket_url": str, "source": str}
INFO = {"page": {"url": str, "title": "Guide", "readyState": str}}
LINKS = [{"text": str, "url": str}]
PAGE = {
    "url": str,
    "title": "Guide",
    "description": MAYBE,
    "text": str,
    "headings": [{"level": "h1", "text": "Guide"}],
    "links": LINKS,
}
TAB = {"targetId": str, "type": "page", "title": str, "url": str, "attached": bool}
HIT = {"rank": int, "title": str, "url": str, "domain": str, "snippet": str}
SEARCH = {
    "query": "tide table",
    "search": {"url": str, "title": str, "blocked": False, "results": [HIT]},
}
BOUNDS = dict.fromkeys(("x", "y", "width", "height"), int)
ELEMENT = {
    "ref": str,
    "role": str,
    "text": str,
    "tag": str,
    "href": MAYBE,
    "value": MAYBE,
    "bounds": BOUNDS,
}
SNAPSHOT = {"snapshot": {"url": str, "title": "Guide", "elements": [ELEMENT]}}
SUCCESS = {"result": {"success": True}}

GUIDE = """<main><h1>Guide</h1><p>A tide table lists high water. <a href=/more data-id=7>More</a>
<input id=q aria-label=Query><select id=s><option value=a>A<option value=b>B</select>
<button id=b>Go</button>
<div id=box style="height:40px;overflow:auto"><p style="height:400px">x</div>
<div style="height:3000px;width:3000px"></div></main>"""


def saved(path):
    return {"path": path, "bytes": int}


PAGE_COMMANDS = [
    ("open {url} --new-tab", {**INFO, "targetId": str}),
    ("open {url}", {**INFO, "targetId": str}),
    ("forward", INFO),
    ("open {url}more", INFO),
    ("back", INFO),
    ("reload", INFO),
    ("read {url} --format=json", {"page": PAGE}),
    (
        "map {url} --depth 1 --limit 5",
        {"url": str, "origin": str, "pages": [{"url": str, "title": "Guide", "links": LINKS}]},
    ),
    (
        "extract main --field t=h1=>text --field u=a=>href --field i=a=>@data-id --field n=img=>src"
        " --field h=h1=>html --field j=a=>data-id --limit 1",
        {
            "records": [
                {"index": 0, "t": "Guide", "u": str, "i": "7", "n": None, "h": "Guide", "j": "7"}
            ]
        },
    ),
    ("snapshot", SNAPSHOT),
    ("snapshot --all --limit 3", SNAPSHOT),
    ("click #b", {"result": {"clicked": True, "target": "#b"}}),
    ("fill #q tide", {"result": {"value": "tide"}}),
    ("type #q ' table'", {"result": {"value": "tide table"}}),
    ("select #s b", {"result": {"value": "b"}}),
    ("hover #b", {"result": {"hovered": True}}),
    ("press Escape", {"result": {}}),
    ("scroll", {"result": {"x": 0, "y": 600}}),
    ("scroll up 100", {"result": {"x": 0, "y": 500}}),
    ("scroll right 50", {"result": {"x": 50, "y": 500}}),
    ("scroll left 50", {"result": {"x": 0, "y": 500}}),
    ("scroll down 20 --element #box", {"result": {"x": NUMBER, "y": NUMBER}}),
    ("wait --selector #b", {"result": {"ok": True}}),
    ("wait --text 'high water'", {"result": {"ok": True}}),
    ("wait --url 127.0.0", {"result": {"ok": True}}),
    ("wait --ms 5", {"waitedMs": 5}),
    ("eval 'Promise.resolve([1])'", {"value": [1]}),
    ("eval undefined", {"value": {"type": "undefined"}}),
    (
        "request {url}teapot --method=POST --header 'X-A: 1' --header 'X-B: 2' --body hi",
        {
            "response": {
                "url": str,
                "status": 418,
                "statusText": str,
                "headers": {"x-echo": "12"},
                "text": "hi",
            }
        },
    ),
    ("screenshot new/a.png", saved("new/a.png")),
    ("screenshot b.png --full-page", saved("b.png")),
    ("pdf a.pdf", saved("a.pdf")),
    ("mhtml a.mhtml", saved("a.mhtml")),
    ("html a.html", saved("a.html")),
    (
        "record {url} --har a.har --mhtml b.mhtml --duration 10",
        {"har": "a.har", "eventCount": int, "mhtml": "b.mhtml"},
    ),
    ("tabs list", {"tabs": [TAB], "hiddenTabs": int, "profile": str}),
    ("tabs new", {"tab": TAB}),
    ("tabs new {url}", {"tab": TAB}),
    ("tabs use {tab}", {"targetId": str}),
    ("tabs grant {tab}", {"targetId": str}),
    ("tabs revoke {tab}", {"targetId": str}),
    ("cookies set compat 1 --url {url}", SUCCESS),
    (
        "cookies list",
        {"cookies": {"cookies": [{"name": str, "value": "<redacted>", "domain": str}]}},
    ),
    ("cookies list --url {url} --show-values", {"cookies": {"cookies": [{"value": str}]}}),
    ("cookies delete compat --url {url}", {"result": {}}),
    ("--browser=chromium --timeout=9000 --target {tab} tabs close", SUCCESS),
    ("search 'tide table' --engine=bing", {**SEARCH, "engine": "bing"}),
    ("tide table --engine bing --limit 1", {**SEARCH, "engine": "bing"}),
    (
        "search 'tide table' --engine bing --limit 1 --snippet-chars 4 --cache-ttl 0 --no-cache"
        " --with-content --content-chars 5 --new-tab --format json",
        {
            "search": {
                "results": [{"rank": 1, "snippet": "When"}],
                "contents": [{**PAGE, "text": "Guide"}],
            }
        },
    ),
    ("policy block a.example", {}),
    ("policy allow b.example --profile agent", {}),
    ("policy remove a.example", {}),
    ("policy tabs own", {}),
    ("policy show", {}),
    ("policy reset", {}),
    ("profile list", {}),
]

FAILURES = [
    ("tabs use nothing", "target_not_found"),
    ("--browser safari tabs list", "unsupported"),
    ("open http://127.0.0.1:{closed}", "protocol_error"),
    ("wait --text never --timeout 50", "timeout"),
    ("wait", "invalid_argument"),
    ("extract a --field nameless", "invalid_argument"),
    ("request {url} --header nocolon", "invalid_argument"),
    ("eval nothing.here", "javascript_error"),
    ("request http://127.0.0.1:{closed}", "javascript_error"),
    ("html /dev/null/a.html", "io_error"),
    ("open http://[", "url_error"),
    ("--cdp ws://127.0.0.1:{closed}/x tabs list", "websocket_error"),
    ("--cdp {url} tabs list", "http_error"),
    ("profile use nobody", "profile_not_found"),
]


def differences(value, shape, where="result"):
    if isinstance(shape, dict) and isinstance(value, dict):
        for key, inner in shape.items():
            if key in value:
                yield from differences(value[key], inner, f"{where}.{key}")
            else:
                yield f"{where}.{key} is missing"
    elif isinstance(shape, list) and isinstance(value, list) and value:
        for item in value:
            yield from differences(item, shape[0], f"{where}[]")
    elif not (type(value) in shape if isinstance(shape, set) else shape in (type(value), value)):
        yield f"{where} is {value!r}, not {shape}"


@pytest.fixture
def guide(site):
    url = site.page(GUIDE, title="Guide")
    site.page(GUIDE, "/more", "Guide")
    site.serve(
        "/teapot",
        lambda r: Reply(r.body, 418, headers={"X-Echo": r.headers["x-a"] + r.headers["x-b"]}),
    )
    engines.serve(site, "bing", [engines.Item("Tide table", url, "When it is high")])
    return url


def test_page_commands_keep_their_keys(lsearch, guide):
    tab = lsearch("tabs", "new", guide)["tab"]["targetId"]
    found = {}
    for line, shape in PAGE_COMMANDS:
        done = lsearch.run(*shlex.split(line.format(url=guide, tab=tab)))
        found[line] = list(
            differences(json.loads(done.stdout or done.stderr), {"ok": True, **shape})
        )
    assert {line: wrong for line, wrong in found.items() if wrong} == {}


def test_failures_keep_their_codes(lsearch, guide):
    lsearch("open", guide)
    words = {"url": guide, "closed": claim_port(0)}
    found = [
        (line, lsearch.fails(*shlex.split(line.format(**words)))["code"]) for line, _ in FAILURES
    ]
    assert found == FAILURES


def test_raw_output_keeps_its_layout(lsearch, guide):
    assert lsearch.run("read", guide).stdout.startswith(f"# Guide\n\n<{guide}>\n\n")
    assert lsearch.run("read", "--format", "text").stdout.startswith("Guide\n")
    assert lsearch.run("html").stdout.startswith("<html")
    table = lsearch.run("search", "tide table", "--engine", "bing", "--format", "table").stdout
    assert "01" in table and guide in table and "\x1b" not in table


def test_connection_commands_keep_their_keys(fresh, chrome_program, site, tmp_path):
    port, profile = claim_port(0), str(tmp_path / "elsewhere")
    place = f"--port {port} --profile {profile}"
    managed = {"mode": "managed", "profile": profile, "port": port, "browser_path": MAYBE}
    launched = {
        "alreadyRunning": bool,
        "pid": int,
        "profile": profile,
        "endpoint": ENDPOINT,
        "mode": "managed",
    }
    cleaned = {
        "port": port,
        "pids": [int],
        "profile": profile,
        "pidFile": str,
        "profileMarkerFiles": [str],
        "actions": [str],
    }
    support = {
        "chromium": {"supported": True, "note": str},
        "safari": {"supported": False, "note": str},
    }
    for line, shape in [
        (
            f"launch {place} --browser-path {chrome_program} --headless --url={site.url('/first')}"
            " --no-persist --timeout 90000",
            {**launched, "persisted": False},
        ),
        (
            f"connect {port}",
            {"endpoint": ENDPOINT, "connection": {"mode": "endpoint"}, "config": str},
        ),
        (f"launch {place}", {**launched, "pid": 0, "persisted": True}),
        ("connect --managed", launched),
        ("connect", {"endpoint": ENDPOINT, "connection": managed, "config": str}),
        (
            "doctor",
            {
                "browsers": support,
                "endpoints": [ENDPOINT],
                "selection": {"connection": managed, "endpoint": str, "note": str},
                "config": MAYBE,
            },
        ),
        ("disconnect", {"disconnected": True, "browserClosed": False}),
        (f"cleanup {place}", {**cleaned, "dryRun": True}),
        (f"cleanup {place} --kill -f", {**cleaned, "dryRun": False}),
    ]:
        assert list(differences(fresh(*shlex.split(line)), shape)) == [], line
        site.wait_for("/first")
