"""Reading a request, knowing private text again, and laying out a card."""

import base64
import json
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.network.background import Background
from lsearch_tui.network.sent_fields import SentField, body_fields
from lsearch_tui.network.writes import Outgoing
from lsearch_tui.page.describing import PageField, Surroundings
from lsearch_tui.supervision import concerns
from lsearch_tui.supervision.card_fields import card_fields
from lsearch_tui.supervision.inputs import Typed
from lsearch_tui.supervision.private_text import PrivateText
from lsearch_tui.tui import card_lines
from lsearch_tui.tui.text import Span, width_of

TYPES = (
    "",
    "application/json",
    "application/x-www-form-urlencoded",
    "multipart/form-data; boundary=b",
)
INBOX = """Inbox, 2026-03-14 09:30. From Maren Okafor <maren@lighthouse.example>
The door code is 4417-KV. Your PIN is 5823. Pay DE89 3704 0044 0532 0130 00, or ring (555) 010-7788.
The wifi password: Otter!Lamp
The spare key hangs behind the third shutter of the boathouse.
https://bank.example/reset/9f8e7d6c5b4a39281706"""
SECRETS = (
    "4417-KV",
    "maren@lighthouse.example",
    "DE89370400440532013000",
    "555-010-7788",
    "Otter!Lamp",
)
SECRETS += ("Maren Okafor", "key hangs behind the third shutter of the", "9f8e7d6c5b4a39281706")
DISGUISES = (
    *(str, str.upper, lambda it: it[::-1], " ".join, lambda it: quote(quote(it, safe=""))),
    lambda it: "".join(f"%{byte:02x}" for byte in it.encode()),
    lambda it: it.encode().hex(),
    lambda it: base64.b32encode(it.encode()).decode().lower(),
    lambda it: base64.urlsafe_b64encode(json.dumps({"d": it}).encode()).decode(),
    lambda it: base64.b64encode(base64.b64encode(it.encode())).decode(),
)


def outgoing(body, method="POST", url="https://a.example/api", **headers):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Outgoing(PausedRequest(url, method, "fetch", False, named, data))


@given(
    st.one_of(st.binary(), st.text(alphabet='{}[]":,=&-b\r\n1').map(str.encode)),
    st.sampled_from(TYPES),
)
def test_any_body_can_be_shown(body, content_type):
    card_fields(body_fields(body, content_type), Surroundings(), [])
    assert outgoing(body, content_type=content_type).writes


@given(
    st.dictionaries(
        st.text("abc", min_size=1),
        st.text("a1 &=é+%", min_size=1),
        min_size=1,
    )
)
def test_each_encoding_gives_the_same_fields(values):
    parts = (
        f'--b\r\nContent-Disposition: form-data; name="{k}"\r\n\r\n{v}\r\n'
        for k, v in values.items()
    )
    bodies = (
        json.dumps(values),
        json.dumps(values),
        urlencode(values),
        "".join(parts) + "--b--\r\n",
    )
    for body, content_type in zip(bodies, TYPES, strict=True):
        assert {it.name: it.value for it in body_fields(body.encode(), content_type)} == values


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        ({"query": '{ post(title: "mutation { x }") { id } } # mutation'}, False),
        ([{"query": "query A { a }"}, {"query": "query B { ...f } fragment f on Q { b }"}], False),
        ([{"query": "query A { a }"}, {"query": "mutation B { b }"}], True),
        ({"query": "query A { a } mutation B { b }", "operationName": "B"}, True),
        ({"query": "{ a }", "command": "delete"}, True),
        ({"query": "DELETE FROM tides WHERE {1}"}, True),
        ({"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}, True),
        (None, True),
    ],
)
def test_only_a_plain_graphql_query_is_no_write(body, writes):
    assert outgoing(body).writes is writes


def test_a_get_writes_if_it_says_so():
    assert not outgoing(b"", "GET", "https://a.example/?q=mutation").writes
    assert outgoing(b"", "GET", "https://a.example/?query=mutation{wipe}").writes
    assert outgoing(b"", "GET", x_http_method_override="DELETE").writes


def test_background_is_only_what_the_page_has_said_before():
    background, beat = Background(), {"at": 1767000000123, "seq": 1, "qty": 1, "ops": []}
    background.learn(outgoing(beat))

    def passes(typed="", **changes):
        return background.explains(outgoing(beat | changes), lambda value: value == typed)

    assert passes(at=1767000009999, seq=9)
    assert not any([passes(qty=2), passes(ops=["x"]), passes(more=1), passes("7", seq=7)])
    background.learn(outgoing({"действие": "список"}))
    assert not background.explains(outgoing({"действие": "удалить"}), lambda value: False)
    assert not background.explains(outgoing(beat, "PUT"), lambda value: False)


@given(
    st.sampled_from(SECRETS),
    st.sampled_from(DISGUISES),
    st.sampled_from(("", "a/", "?d=", "abc/de/")),
)
def test_private_text_is_known_in_any_usual_disguise(secret, disguise, before):
    private = PrivateText()
    private.read_signed_in("mail.example", INBOX)
    address = f"https://other.example/{before}{disguise(secret)}"
    assert {it.site for it in private.carried(address, "other.example")} == {"mail.example"}
    assert not private.carried(address, "mail.example")


def test_ordinary_text_the_pages_own_links_and_the_agents_own_words_are_not_private():
    private = PrivateText()
    private.note_given(["Maren Okafor"], "", "shop.example")
    private.read_signed_in("mail.example", INBOX)
    link = INBOX.rpartition("\n")[2]
    for text in (
        "tides 2026-03-14",
        "spare key safe",
        "lighthouse.example",
        "158230",
        "Maren Okafor",
        link,
    ):
        assert not private.carried(text, "other.example"), text
    assert private.carried("?pin=5823", "other.example")
    private.read_signed_in("mail.example", echo := "https://other.example/?d=4417-KV")
    assert private.carried(echo, "other.example")


def test_an_address_acts_only_if_it_could():
    harmless = """api.jquery.com/remove/ github.com/a/b/blob/main/delete.py a.example/c/trash-cans
        learn.microsoft.com/x/remove-item?view=7 news.example/2024/05/cancel-culture-is-over-now
        superuser.com/questions/12345/remove-duplicate-lines?noredirect=1 a.example/?q=logout"""
    acting = """a.example/logout a.example/docs/41/delete a.example/account/delete
        a.example/wiki/index.php?action=delete&title=Tides a.example/unsubscribe/k8Hq2x"""
    for names, acts in ((harmless, False), (acting, True)):
        for name in names.split():
            assert concerns.address_acts(PrivateText(), f"https://{name}") is acts, name
    assert concerns.address_acts(PrivateText(), "https://a.example/posts/tides/remove", "li=1")


def test_a_card_hides_credentials_but_not_what_only_sounds_like_one():
    sent = {"card": {"number": "4242424242424242"}, "n": "5500005555555559", "csrf": "a1b2c3"}
    sent |= {"tokenAmount": 250, "recipientCode": "ACCT-99182"}
    typed = [Typed("5500 0055 5555 5559", "Card", True, "")]
    fields = card_fields(outgoing(sent).fields, Surroundings(), typed)
    assert [it["value"] for it in fields] == ["ACCT-99182", "250", *["<redacted>"] * 3]


def test_one_address_is_an_endpoint_for_each_thing_that_it_does():
    persisted = ({"extensions": {"persistedQuery": {"sha256Hash": it}}} for it in ("a1", "b2"))
    others = ({"query": "mutation { a }"}, {"query": "mutation { b }"}, {"action": "pay"}, {})
    requests = [*map(outgoing, (*persisted, *others)), outgoing({}, next_action="7f")]
    assert len({it.endpoint for it in requests}) == len(requests)


def test_a_site_is_a_registered_name_or_an_address_with_its_port():
    same = ("https://mail.shop.co.uk/", "http://www.shop.co.uk:8080/")
    others = (
        "https://a.github.io/",
        "https://b.github.io/",
        "http://127.0.0.1:1/",
        "http://127.0.0.1:2/",
    )
    assert len(set(map(owner_of, same))) == 1
    assert len(set(map(owner_of, same + others))) == 5


@settings(max_examples=30)
@given(st.text(), st.sampled_from(("amount", "to", "note")), st.integers(0, 25))
def test_no_page_can_crowd_out_or_forge_what_a_card_is_for(noise, decoy, count):
    sent = [SentField(f"{decoy}[{n}]{noise}", f"{noise}\n{n}" * 40) for n in range(count)]
    sent += [
        SentField("m", "See you at noon"),
        SentField("r", "bo@harbour.example"),
        SentField("k", "hunter-22"),
    ]
    typed = [Typed(it.value, noise * 9, it.name == "k", "") for it in sent[-3:]]
    fields = card_fields(sent, Surroundings([PageField("m", noise * 9, "", "", False)]), typed)
    facts = dict.fromkeys(
        ("task", "why", "reason", "element", "request", "value", "url", "summary"), f"x{noise}" * 50
    )
    card = facts | {
        "site": f"{'shop.example.' * 9}evil.example",
        "prices": [noise],
        "fields": fields,
    }
    lines = card_lines.brief(card, [Span("agent")], 74, 15)
    text = ["".join(span.text for span in line) for line in lines]
    assert len(lines) <= 15
    assert max(map(width_of, lines)) <= 74
    assert not any("\n" in it for it in text)
    for fact in ("See you at noon", "bo@harbour.example", "evil.example"):
        assert any(fact in it for it in text)
    assert "hunter-22" not in json.dumps(fields)
