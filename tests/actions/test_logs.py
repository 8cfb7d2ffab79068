"""`record`, `console` and `network`."""

import json
import time
from pathlib import Path

import jsonschema
import pytest

from tests.support.site import Reply, redirect
from tests.support.waiting import until

SCHEMA = json.loads(Path(__file__).with_name("har.schema.json").read_text())
MARKERS = ("cookie-m4rker", "bearer-m4rker", "query-m4rker", "typed-m4rker", "issued-m4rker")
SIGN_IN = """<input type=password id=field><script>
field.value = 'typed-m4rker';
console.log('signing in with', field.value, {jar: document.cookie.match(/jar=([^;]*)/)[1]});
const request = new XMLHttpRequest();
request.open('POST', '/moved?access_token=query-m4rker&page=2', false);
request.setRequestHeader('Authorization', 'Bearer bearer-m4rker');
request.send(JSON.stringify({user: 'ada', typed: field.value}));
const issued = JSON.parse(request.response).session_token;
console.warn('got %s', issued);
document.write(`<img src="/pixel/${issued}?q=${btoa(field.value)}"><p>${issued}`);
</script>"""


@pytest.fixture
def sign_in(site):
    site.serve("/moved", redirect("/api", 307))
    issued = '{"session_token": "issued-m4rker", "name": "Ada"}'
    site.serve("/api", Reply(issued, type="application/json"))
    return site.serve("/", Reply(SIGN_IN, headers={"Set-Cookie": "jar=cookie-m4rker; Max-Age=60"}))


def test_a_recording_is_valid_har_with_no_credential_unless_asked(lsearch, site, sign_in):
    lsearch("open", site.page("<script>console.log('earlier')</script>", "/earlier"))
    record = ("record", sign_in, "--har", "a.har", "--mhtml", "a.mhtml", "--duration", 0)
    result = lsearch(*record)
    text = (lsearch.cwd / "a.har").read_text()
    assert "m4rker" not in text + (lsearch.cwd / "a.mhtml").read_text().replace("=\n", "")
    assert "earlier'" not in text

    har = json.loads(text)
    jsonschema.validate(har, SCHEMA)
    entries, messages = har["log"]["entries"], har["log"]["_console"]
    assert result["eventCount"] == len(entries) + len(messages)
    moved, api = (it for it in entries if it["request"]["method"] == "POST")
    assert (moved["response"]["status"], moved["response"]["redirectURL"]) == (307, "/api")
    assert {"name": "page", "value": "2"} in moved["request"]["queryString"]
    assert {"name": "jar", "value": "<redacted>"} in api["request"]["cookies"]
    assert json.loads(api["request"]["postData"]["text"])["user"] == "ada"
    assert json.loads(api["response"]["content"]["text"])["name"] == "Ada"
    assert "got <redacted>" in [message["text"] for message in messages]

    lsearch(*record, "--show-values")
    text = (lsearch.cwd / "a.har").read_text()
    jsonschema.validate(json.loads(text), SCHEMA)
    assert [marker for marker in MARKERS if marker not in text] == []


def test_the_logs_lead_to_a_pages_data_without_its_credentials(lsearch, sign_in):
    lsearch("open", sign_in)
    (found,) = lsearch("network", "--match", "/API")["requests"]
    assert (found["method"], found["status"], found["type"]) == ("POST", 200, "xhr")
    one = lsearch("network", "--body", found["id"])
    assert json.loads(one["body"]) == {"session_token": "<redacted>", "name": "Ada"}
    assert one["request"]["requestHeaders"]["authorization"] == "<redacted>"
    assert "m4rker" not in json.dumps([one, lsearch("network"), lsearch("console")])
    assert lsearch("console", "--match", "typed-m4")["messages"] == []
    assert lsearch("console", "--match", "typed-m4", "--show-values")["total"] == 1
    assert lsearch.fails("network", "--body", 99999)["code"] == "invalid_argument"


def test_the_console_has_errors_objects_and_other_processes_frames(lsearch, site):
    site.page("<script>console.error('framed')</script>", "/frame")
    script = "console.log('%cn=%d', 'color:red', 5, {a: 'b', c: [1]}, [1, null]); missing()"
    lsearch("open", site.page(f"<script>{script}</script><iframe src={site.other('/frame')}>"))
    logged, thrown = lsearch("console")["messages"][:2]
    assert (logged["text"], logged["line"]) == ('n=5 {a: "b", c: Array(1)} [1, null]', 1)
    assert thrown["text"].startswith("Uncaught ReferenceError: missing is not defined")
    until(lambda: lsearch("console", "--level", "error", "--match", "framed")["messages"])


def test_the_console_is_bounded_and_says_so(lsearch, site):
    lsearch("open", site.page("<script>for (let i = 0; i < 1200; i++) console.log(i)</script>"))
    log = lsearch("console", "--limit", 3)
    assert (len(log["messages"]), log["total"]) == (3, 1000)
    assert log["dropped"] >= 200


def test_a_request_long_past_keeps_its_headers_and_its_body(lsearch, site):
    site.serve("/n", lambda request: Reply(f"number {request.query['n']}", type="text/plain"))
    lsearch("open", site.serve("/", Reply("<p>Many", headers={"Set-Cookie": "jar=plum"})))
    lsearch("eval", "for (let n = 0; n < 90; n++) await (await fetch(`/n?n=${n}`)).text()")
    listed = lsearch("network", "--match", "/n?")["requests"]
    assert [it["url"].rpartition("=")[2] for it in listed] == [str(n) for n in range(90)]
    early = lsearch("network", "--body", listed[3]["id"], "--show-values")
    assert early["body"] == "number 3"
    assert "jar=plum" in str(early["request"])


def test_a_burst_of_uploads_keeps_each_body(lsearch, site):
    site.serve("/up", "Thanks")
    lsearch("open", site.page("<p>Files"))
    post = "fetch('/up', {method: 'POST', body: new Blob([`file ${n}`])}).then((it) => it.text())"
    lsearch("eval", f"Promise.all([...Array(60).keys()].map((n) => {post}))")
    first = lsearch("network", "--match", "/up")["requests"][0]
    assert "file 0" in str(lsearch("network", "--body", first["id"])["request"])


def test_bodies_are_recorded_in_the_encodings_that_they_declare(lsearch, site):
    word, kinds = "Сбор", {"text/csv; charset=koi8-r": "koi8-r", "text/plain": "utf-8"}
    script = ""
    for number, (kind, codec) in enumerate(kinds.items()):
        site.serve(f"/{number}", Reply(word.encode(codec), type=kind))
        script += f"""r = new XMLHttpRequest(); r.open('POST', '/{number}', false);
            r.setRequestHeader('Content-Type', '{kind}');
            r.send(new Uint8Array({list(word.encode(codec))}));"""
    lsearch("record", site.page(f"<script>{script}</script>"), "--har", "a.har", "--duration", 0)
    entries = json.loads((lsearch.cwd / "a.har").read_bytes())["log"]["entries"]
    assert [
        (
            it["request"]["postData"]["text"],
            it["request"]["bodySize"],
            it["response"]["content"]["text"],
        )
        for it in entries
        if "postData" in it["request"]
    ] == [(word, 4, word), (word, 8, word)]


def test_a_long_body_and_a_blob_are_recorded_with_their_true_sizes(lsearch, site):
    script = """for (const body of ['é'.repeat(100000), new Blob(['a blob'])]) {
        r = new XMLHttpRequest(); r.open('POST', '/in', false); r.send(body) }"""
    lsearch("record", site.page(f"<script>{script}</script>"), "--har", "a.har", "--duration", 0)
    entries = json.loads((lsearch.cwd / "a.har").read_bytes())["log"]["entries"]
    sent = [it["request"] for it in entries if it["request"]["method"] == "POST"]
    assert [(it["postData"]["text"], it["bodySize"]) for it in sent] == [
        ("é" * 10_000 + "…", 200_000),
        ("a blob", 6),
    ]


def test_waiting_for_a_connection_is_recorded_as_blocked(lsearch, site):
    """A browser opens six connections to a host, so the seventh request queues for an answer."""
    site.serve("/slow", lambda _: time.sleep(0.3) or "")
    page = site.page("".join(f"<img src=/slow?{number}>" for number in range(7)))
    lsearch("record", page, "--har", "a.har", "--duration", 0)
    entries = json.loads((lsearch.cwd / "a.har").read_bytes())["log"]["entries"]
    assert max(it["timings"]["blocked"] for it in entries) > 200
