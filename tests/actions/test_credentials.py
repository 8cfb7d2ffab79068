"""Credentials in fields, addresses and baselines."""

import sqlite3
from contextlib import closing

from lsearch_tui.base.credential_names import is_card_number, is_typed_secret
from lsearch_tui.storage.database import Database, baseline_key
from tests.support.site import Reply, redirect

SECRET_FIELDS = """<input autocomplete="billing cc-number"><input name=cardCvc>
<label>Expiry date (MM/YY) <input></label><input aria-label="Verification code">
<input id=otp><span id=l>Security code</span><input aria-labelledby=l>"""
PLAIN_FIELDS = """<input name=promo_code><input placeholder="Name on card">
<label>Email for a one-time code <input type=email></label>"""


def test_payment_and_code_fields_are_secret_and_others_are_not(lsearch, site):
    lsearch("open", site.page(SECRET_FIELDS + PLAIN_FIELDS))
    refs = [it["ref"] for it in lsearch("snapshot")["snapshot"]["elements"]]
    steps = [f"fill {ref} {'MARK' if n < 6 else 'kept'}{n}" for n, ref in enumerate(refs)]
    steps += [f"type {refs[0]} Ж", f"press Ж --element {refs[1]}", "snapshot", "journal"]
    *_, snapshot, journal = lsearch("batch", stdin="\n".join(steps))["steps"]
    for shown in map(str, (snapshot, journal["result"]["entries"][-12:])):
        assert "MARK" not in shown and "Ж" not in shown
        assert all(f"kept{n}" in shown for n in (6, 7, 8))


def test_a_card_number_is_secret_whatever_its_field_is_called(lsearch, site):
    boxes = "".join(f"<input maxlength=4 value={it}>" for it in (4012, 8888, 8888, 1881))
    page = f"""<table><tr><td>Card number<td><input value=MARK>
    <tr><td>Town<td><input value=kept1></table>
    <fieldset><legend>Card number</legend><input aria-label=First maxlength=4 value=MARK></fieldset>
    <fieldset><legend>Credit card</legend><input aria-label=Holder value=kept2>
    <input title=To></fieldset>
    <label>Numéro de carte <input value=MARK></label><p>{boxes}</p>
    <input placeholder="1234 1234 1234 1234" value=MARK><input value="3782 822463 10005">
    <input aria-label=Order value=4000056655665557><input aria-label=Note id=note>"""
    lsearch("open", site.page(page))
    steps = "fill #note '5555 5555 5555 4444'\nlook\njournal --limit 2"
    shown = str(lsearch("batch", stdin=steps)["steps"])
    assert [it for it in ("MARK", "8888", "822463", "5555 4444") if it in shown] == []
    assert all(it in shown for it in ("kept1", "kept2", "4000056655665557"))


def test_cards_are_known_by_their_digits_and_in_other_languages():
    assert all(map(is_card_number, ["4000-0566-5566-5556", "378282246310005", "2223003122003222"]))
    assert not any(map(is_card_number, ["4000056655665557", "490154203237518", "1" * 15 + "7"]))
    names = "Kreditkartennummer, Prüfnummer, Número de la tarjeta, Kortnummer, Номер карты"
    assert all(map(is_typed_secret, [*names.split(", "), "Code de sécurité", "Säkerhetskod"]))
    assert not any(map(is_typed_secret, ["Karteninhaber", "Numéro de rue", "Código postal"]))


def test_eval_gives_no_password_from_any_frame_or_shadow_root(lsearch, site):
    site.page("<input type=password value=MARK-frame>", "/frame")
    page = """<input id=a type=password value="MARK  a&b"><input id=b name=pw value=admin>
    <input id=c name=pw2 value=sunshine><input id=d name=cvv value=731><p>Ask the admin first.</p>
    <div id=host></div><iframe src=/frame></iframe><script>
    (root = host.attachShadow({mode: 'closed'})).innerHTML = '<input type=password value=MARK-root>'
    </script>"""
    lsearch("open", site.page(page))
    script = """[root.firstChild.value, frames[0].document.querySelector('input').value, b.value,
    +d.value, `is ${c.value}`, {[a.value]: 1}, document.querySelector('p').innerText]"""
    assert lsearch("eval", script)["value"] == [
        *["<redacted>"] * 4,
        "is <redacted>",
        {"<redacted>": 1},
        "Ask the admin first.",
    ]
    thrown = lsearch.fails("eval", "window.kept = a.value; a.remove(); throw Error(kept)")
    assert thrown["message"] == "Error: <redacted>"
    assert lsearch("eval", "encodeURIComponent(kept)")["value"] == "<redacted>"
    assert "Ask the admin first." in lsearch("html")["html"]


def test_a_tabs_address_loses_its_credentials_and_links_stay_usable(lsearch, site):
    link, prose = "/file?token=a1b2c3d4", "postgres://user:pass@db/shop"
    other = site.url("/other").replace("//", "//bob:MARK@")
    site.page(f"<p>{prose} <a href={link}>File</a> <a href={other}>Other</a>", "/in", "")
    site.serve("/", redirect("/in#access_token=MARK-1234"))
    address = site.url().replace("//", "//ada:MARK'(@:é@")
    commands = ["snapshot", "links", "data", "tabs list", "read --format markdown --fence"]
    script = "\n".join([f'open "{address}"', "eval document.baseURI.split(`#`)[0]", *commands])
    steps = lsearch("batch", stdin=script)["steps"]
    assert "MARK" not in str([steps, lsearch("journal", "--limit", 7)])
    markdown = steps[-1]["result"]["page"]["markdown"]
    assert prose in markdown and site.url(link) in markdown

    headers = {"Set-Cookie": "a=MARK", "X-Auth-Token": "MARK", "X-Town": "Ely"}
    reply = lsearch("request", site.serve("/api", Reply("", headers=headers)))
    assert "MARK" not in str(reply) and reply["response"]["headers"]["x-town"] == "Ely"


def test_addresses_that_differ_in_a_token_have_a_baseline_each_and_store_none(lsearch, site):
    page = site.page("<p>Tides. <a href='/b?access_token=MARK-1234'>More</a>")
    one, two = (f"{page}?token=MARK{n}" for n in (1, 2))
    read = [lsearch("read", it, "--diff", "--format", "markdown") for it in (one, two, one)]
    assert [it["page"]["diff"] for it in read] == ["first", "first", "unchanged"]
    (listed,) = lsearch("baselines", "list")["urls"]
    assert all("Tides" in lsearch("baselines", "show", it)["text"] for it in (listed, one))
    assert not any(b"=MARK" in it.read_bytes() for it in lsearch.config.glob("journal.*"))


def test_an_older_baseline_is_kept_and_its_token_is_not(tmp_path):
    url = "https://a.example/?token=MARK-1234"
    with closing(Database(tmp_path)) as old:
        old.save_baseline("s", "https://b.example/ text", "B")
    with closing(sqlite3.connect(old.path)) as database, database:
        database.execute("INSERT INTO baselines VALUES ('s', ?, 0, 'A')", (f"{url} text",))
    with closing(Database(tmp_path)) as store:
        assert store.baseline("s", baseline_key(url, "text")) == "A"
        assert not any(b"MARK" in it.read_bytes() for it in tmp_path.iterdir())


def test_a_card_number_stays_hidden_once_its_field_has_spaced_it(lsearch, site):
    spacing = "this.value = this.value.replace(/(\\d{4})(?=\\d)/g, '$1 ')"
    form = f'<form><input autocomplete=cc-number name=f2 oninput="{spacing}"><button>Pay</form>'
    lsearch("open", site.page(form))
    lsearch("fill", "input", "4012888888881881")
    shown = [lsearch("click", "button"), lsearch("tabs", "list"), lsearch("journal", "--limit", 3)]
    assert site.seen("/")[-1].query["f2"] == "4012 8888 8888 1881"
    assert "f2=" in str(shown) and "8888+1881" not in str(shown)
