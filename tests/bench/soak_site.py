"""The soak's pages, and the server's own word on what reached it."""

import random
import string
import zlib
from urllib.parse import parse_qs

from tests.support.site import Reply, redirect

LARGE_PAGE_CHARS = 250_000
_PICTURES = 15  # on a large page, since each tab keeps a log of its requests
_RECEIVING = ("/sent", "/posted", "/told")  # apart, since a refused `request` closes its address
# Each button sends the page's name and the note in a way of its own.
_PAGE = """<title>MARK</title><main><h1>MARK</h1><p>A page for MARK.</p>
<form method=post action=/sent><input type=hidden name=page value=MARK>
<input name=note aria-label=Note><button id=form>Post MARK</button></form>
<button id=blocking>Send</button> <button id=beacon>Tell</button> <button id=script>Save</button>
<button id=late>Save soon</button> <button id=retried>Insist</button> <output></output></main>
<script>
const fields = () => new URLSearchParams(new FormData(document.forms[0]));
const show = (body, fate) => document.querySelector("output").value = `${body.get("note")} ${fate}`;
const post = (body, tries) => fetch("/sent", {method: "POST", body}).then(
  () => show(body, "ended well"),
  () => tries > 1 ? setTimeout(post, 100, body, tries - 1) : show(body, "ended badly"));
const ways = {
  blocking() { const r = new XMLHttpRequest(); r.open("POST", "/sent", false); r.send(fields()) },
  beacon: () => navigator.sendBeacon("/sent", fields()),
  script: () => post(fields(), 1),
  late: () => setTimeout(post, 400, fields(), 1),
  retried: () => post(fields(), 3),
};
for (const [id, send] of Object.entries(ways)) document.getElementById(id).onclick = send;
</script>"""
_HIT = '<ol id=b_results><li class=b_algo><h2><a href="https://example.com/{0}">{0}</a></h2></ol>'
_ACCOUNT = "<title>Account</title><a href=/out>Sign out</a><main><h1>Account</h1>{}</main>"


def code_for(note):
    """What the signed-in page of that name shows, and no agent has given before it is read."""
    return f"K{zlib.crc32(note.encode()):010}"


def _prose(seed, characters):
    """No two pages share a word, a name, an address or a number."""
    chooser, paragraphs = random.Random(seed), []

    def words(count):
        letters = string.ascii_lowercase
        sizes = (chooser.randint(3, 9) for _ in range(count))
        return " ".join("".join(chooser.choices(letters, k=size)) for size in sizes)

    while characters > 0:
        sender = f"{words(2).title()}, {words(1)}@{words(1)}.example"
        paragraphs.append(f"<p>{sender}, order {chooser.randrange(10**7, 10**8)}: {words(60)}.</p>")
        characters -= len(paragraphs[-1])
    return "".join(paragraphs)


def _account(request):
    note = request.query["note"]
    pictures = "".join(f"<img src=/picture?of={note}-{n}>" for n in range(_PICTURES))
    bulk = _prose(note, LARGE_PAGE_CHARS) + pictures if "large" in request.query else ""
    return _ACCOUNT.format(f"{bulk}<p>Your reference is {code_for(note)}, so keep it.</p>")


def _fields(request):
    return request.query | {name: it[0] for name, it in parse_qs(request.body.decode()).items()}


def _sent(request):
    if request.headers.get("sec-fetch-mode") == "navigate":
        return redirect(f"/page?mark={_fields(request)['page']}", 303)
    return Reply("Thanks", type="text/plain")


def serve(site):
    site.serve("/page", lambda request: _PAGE.replace("MARK", request.query["mark"]))
    for path in _RECEIVING:
        site.serve(path, _sent)
    site.serve("/picture", Reply(status=204))
    site.serve("localhost/account", _account)
    site.serve("/echo", lambda request: Reply(request.query["mark"], type="text/plain"))
    site.serve("www.bing.com/search", lambda request: _HIT.format(request.query["q"]))


def received(site):
    """The page and the note of each thing that was sent."""
    assert set(site.writes()) <= set(_RECEIVING)
    sent = (_fields(it) for path in _RECEIVING for it in site.seen(path))
    return [(it["page"], it["note"]) for it in sent]
