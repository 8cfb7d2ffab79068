import json
from urllib.parse import quote, unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsearch_tui.base.known_values import KnownValues
from lsearch_tui.base.redact import hide_credentials, shown_address, without_userinfo

TEMPLATES = [
    '{"a": {"apiKey": "§"}, "b": 1}',
    '{"a": "{\\"password\\":\\"§\\"}"}',
    '{"pa\\u0073sword": "§", "tokens": ["§", {"a": "§"}], "card": {"number": "§"}}',
    '[{"value": "§", "name": "cvv"}, ["userPin", "§"], {"name": "town", "value": "Ely"}]',
    '{"cards": [{"number": "§", "expiry": "§"}], "pincode": "§", "oldpwd": "§", "userpass": "§"}',
    'sent {"b": [1], "otp": "§',
    "user=ada&user%5Bpassword%5D=§&next=1",
    "data=%7B%22pin%22%3A+%22§%22%2C%22b%22%3A1%7D&next=1",
    "https://example.com/#access_token=§&b=1",
    "https://example.com/a;jsessionid=§?next=%2Fb%3Fto%3D%252F%253Fsig%253D§%26c%3D1",
    "Cannot load 'https://example.com/?token=§'. Try (https://example.com/?key=§), please.",
    "Authorization: Basic §",
    '--b\r\nContent-Disposition: form-data; name="secret"\r\nA: b\r\n\r\n§\r\n--b--',
    '<input value="§" type="hidden" name="csrf_token"><cardNumber>§</cardNumber>',
]


@settings(max_examples=40)
@given(value=st.text("abcXYZ0189-_", min_size=1))
def test_a_named_credential_is_hidden_and_the_rest_is_kept(value):
    hidden = [hide_credentials(it.replace("§", value)) for it in TEMPLATES]
    assert hidden == [it.replace("§", "<redacted>") for it in TEMPLATES]


@pytest.mark.parametrize(
    "text",
    [
        '{"code": 200, "key": "colour", "token": null, "token_type": "a", "max_tokens": 9}',
        '{"secretary": "Ada", "site": "https://a.example", "mail": "b@c.example"}',
        "https://a.example/@ada?country_code=GB&pageToken=CAoQAA12&mail=b@c.example",
        "Forgot your password: ask the bearer yourself",
    ],
)
def test_ordinary_text_stays_whole(text):
    assert hide_credentials(text) == text


leaves = st.integers(10**6, 10**7) | st.text('Z"\\\n é&', min_size=1)
shapes = st.recursive(leaves, lambda it: st.lists(it) | st.dictionaries(st.just("a"), it))


@given(shapes, st.text(st.characters(categories=["L", "Z", "So"])))
def test_json_stays_json_however_it_is_nested(secret, other):
    def hidden(it):
        if isinstance(it, dict):
            return {key: hidden(one) for key, one in it.items()}
        return [hidden(one) for one in it] if isinstance(it, list) else "<redacted>"

    body = json.dumps({"inner": json.dumps({"pin": secret, "other": other})})
    form = hide_credentials(f"body={quote(body, safe='')}")
    for text in (hide_credentials(body), unquote(form.removeprefix("body="))):
        assert json.loads(json.loads(text)["inner"]) == {"pin": hidden(secret), "other": other}


@given(st.text("a1:@!$'()*+,;= %é/#?", min_size=1).filter(lambda it: it[0] == "a"))
def test_a_typed_address_loses_its_password_whatever_that_holds(password):
    password = password.replace("@", "") if set(password) & set("/#?") else password
    for scheme in ("https://", ""):
        assert without_userinfo(f"{scheme}ada:{password}@a.test:81/@b") == f"{scheme}a.test:81/@b"
    assert without_userinfo("a.test:81/@b") == "a.test:81/@b"


def test_a_result_keeps_the_parameters_that_are_plain_words():
    shown = shown_address("https://a.example/?key=tides&pin=1234#access_token=f00ba4")
    assert shown == "https://a.example/?key=tides&pin=<redacted>#access_token=<redacted>"


def test_a_common_word_is_hidden_only_as_a_value():
    known = KnownValues(["481516"], ["admin"])
    text = "user=admin&p=admin&q=the admin guide, 1481516 or 481516"
    assert known.hide(text) == "user=admin&p=<redacted>&q=the admin guide, 1481516 or <redacted>"
