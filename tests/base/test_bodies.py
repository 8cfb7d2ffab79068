import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsearch_tui.base import bodies


@pytest.mark.parametrize(
    ("kind", "codec", "text"),
    [
        ("text/plain; charset=ISO-8859-1", "cp1252", "“Quay” 3 €"),
        ('text/csv; header=present; CHARSET="x-sjis"', "cp932", "①番"),
        ("text/plain; charset=windows-1251", "utf-16", "The mark wins: é"),
        ("application/json; charset=rot13", "utf-8", "é"),
        ("application/rss+xml", "koi8-r", "<?xml version='1.0' encoding='KOI8-R'?><a>да</a>"),
        ("text/html", "koi8-r", "<!-- <meta charset=gbk> --><META charset='koi8-r'>да"),
        ("text/html; charset=utf-8", "utf-8", "<meta charset=koi8-r>да"),
        ("text/html", "utf-8", "<meta content='text/html; charset=utf-16'>да"),
        ("text/css", "cp1251", '@charset "windows-1251"; /* да */'),
        ("text/plain; charset=gb2312", "gb18030", "镕𠀀"),
    ],
)
def test_a_label_means_what_it_does_to_a_browser(kind, codec, text):
    assert bodies.is_text(kind)
    assert bodies.as_text(text.encode(codec), kind) == text


@pytest.mark.parametrize("kind", ["", "image/png; charset=utf-8", "application/octet-stream"])
def test_the_type_alone_says_that_a_body_is_not_text(kind):
    assert not bodies.is_text(kind)


@settings(derandomize=True, deadline=None)
@given(st.binary(), st.sampled_from(["charset=", "charset*=", "charset*=a''"]), st.text())
def test_any_body_under_any_label_gives_valid_text(body, name, label):
    text = bodies.decode(body, bodies.charset_of(f"text/plain; {name}{label}"))
    assert text.encode().decode() == text
