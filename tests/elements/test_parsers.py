"""Key chords, field specs, values read back and the ref book, on any input."""

import contextlib
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.page import keys, readback, refs, words
from lsearch_tui.page.extraction import Field, parse_field, parse_fields

MODIFIERS = ["Alt", "Control", "Meta", "Shift"]


def near(*parts):
    return st.lists(st.sampled_from(parts) | st.text(max_size=3), max_size=6).map("".join)


@pytest.mark.parametrize(
    ("text", "key", "code", "modifiers"),
    [
        ("enter", "Enter", "Enter", ()),
        ("Esc", "Escape", "Escape", ()),
        ("Space", " ", "Space", ()),
        ("A", "A", "KeyA", ("Shift",)),
        ("ctrl+A", "a", "KeyA", ("Control",)),
        ("Control+Shift+k", "K", "KeyK", ("Control", "Shift")),
        ("Shift+Tab", "Tab", "Tab", ("Shift",)),
        ("+", "+", "Equal", ("Shift",)),
        ("Control++", "+", "Equal", ("Control", "Shift")),
        ("cmd", "Meta", "MetaLeft", ()),
        ("é", "é", "", ()),
    ],
)
def test_chords(text, key, code, modifiers):
    chord = keys.parse_chord(text)
    assert (chord.key.key, chord.key.code, chord.modifiers) == (key, code, modifiers)


@pytest.mark.parametrize("text", ["", "Control+", "a+b", "hunter2", "+a", "\n"])
def test_bad_chords_are_refused_without_being_quoted(text):
    with pytest.raises(LsearchError) as caught:
        keys.parse_chord(text)
    assert caught.value.code == "invalid_argument"
    assert "hunter2" not in caught.value.message + caught.value.hint


@given(st.lists(st.sampled_from(MODIFIERS), unique=True), st.sampled_from(["Enter", "F5", "Home"]))
def test_a_chord_keeps_its_parts_in_any_case(held, name):
    chord = keys.parse_chord("+".join([*held, name]).swapcase())
    assert (chord.key.key, list(chord.modifiers)) == (name, held)


@given(st.sampled_from(string.printable[:95]))
def test_every_ascii_character_has_a_real_key(character):
    key = keys.for_character(character).key
    assert key.text == character and key.code and key.key_code


@given(near("+", "Control", "Shift", "Enter", " "))
def test_any_chord_is_a_key_or_a_clear_refusal(text):
    try:
        assert keys.parse_chord(text).key.key
    except LsearchError as error:
        assert error.code == "invalid_argument"


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ("t=text", Field("t", None, "text")),
        ("u = a[rel=next] > b => href", Field("u", "a[rel=next] > b", "url", "href")),
        ("t=@text", Field("t", None, "attribute", "text")),
        ("i=img=>data-id", Field("i", "img", "attribute", "data-id")),
    ],
)
def test_field_specs(spec, field):
    assert parse_field(spec) == field


@pytest.mark.parametrize(
    "specs", [["t"], ["=text"], ["t="], ["t=a=>"], ["t=.price"], ["index=text"], ["a=x", "a=y"]]
)
def test_bad_field_specs(specs):
    with pytest.raises(LsearchError) as caught:
        parse_fields(specs)
    assert caught.value.code == "invalid_argument"


@given(near("=", "=>", "@", "text", "href", "a"))
def test_any_field_spec_is_whole_or_a_clear_refusal(spec):
    try:
        field = parse_field(spec)
    except LsearchError as error:
        assert error.code == "invalid_argument"
    else:
        assert field.name == spec.partition("=")[0].strip()
        assert (field.source in ("text", "html")) != bool(field.attribute)


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xy"), st.integers(0, 4))))
def test_a_ref_never_comes_to_mean_another_element(snapshots):
    book, sizes, given_out = refs.Refs(), {}, {}
    for frame, token, growth in snapshots:
        document = refs.DocumentId("tab", frame, token)
        sizes[document] = sizes.get(document, 0) + growth
        ref = book.numbering(document, sizes[document])
        for element in range(1, sizes[document] + 1):
            number = words.parse(ref(element)).ref
            assert given_out.setdefault(number, (document, element)) == (document, element)
            assert book.address(number) == (document, element)
    assert sorted(given_out) == list(range(1, len(given_out) + 1))
    for number, meant in given_out.items():
        with contextlib.suppress(LsearchError):
            assert book.address(number) == meant


@pytest.mark.parametrize(
    ("before", "wanted", "value", "is_kept"),
    [
        ("", "4155550132", "(415) 555-0132", True),
        ("+1 ", "4155550132", "+1 415 555 0132", True),
        ("", "0931", "09/31/____", True),
        ("", "ab1 2cd", "AB12CD", True),
        ("", "1234.5", "$1,234.50", True),
        ("", "49,99", "49.99", True),
        ("", "1,234", "1234", True),
        ("", "1234.5", "1.234,50 €", True),
        ("", "12", "12 kg", True),
        ("", "1/2/2030", "01/02/2030", True),
        ("", "31122030", "31.12.2030", True),
        ("", "4111111111111111", "4111 1111 1111 1111", True),
        ("", "123456", "123-456", True),
        ("", "Ada Lovelace", "ada-lovelace", True),
        ("", "example.test", "https://example.test", True),
        ("", "if a:\n  b\n", "if a:\n  b", True),
        ("", "if a:\n  b", "if a:\nb", False),
        ("", "one\ntwo", "one two", False),
        ("", "49,99", "4999", False),
        ("", "49,99", "4,999", False),
        ("", "49,99 €", "4999 €", False),
        ("", "USD 49.99", "USD 4999", False),
        ("", "1.234", "1234", False),
        ("", "1234", "12.34", False),
        ("", "12", "120", False),
        ("", "2.5 litres", "25 litres", False),
        ("", "1-2 days", "12 days", False),
        ("", "1/2", "12", False),
        ("", "5k", "5", False),
        ("Flat", "12", "Flat12", False),
        ("", "01234", "1234", False),
        ("", "1/11/2030", "11/12/030", False),
        ("", "Mary Ann", "MaryAnn", False),
        ("", "a.b@c.test", "ab@c.test", False),
        ("Rome", "Lis", "Lisbon", False),
        ("12/30", "", "__/__", True),
        ("", "12.5", "125", False),
        ("", "-5", "5", False),
        ("", "500", "100", False),
        ("", "a@b.test", "ab.test", False),
        ("", "abcdef", "abc", False),
        ("Old draft", "New", "Old draftNew", False),
        ("anon", "an", "anon", False),
        ("anon", "", "anon", False),
        ("", "!!!", "", False),
    ],
)
def test_a_mask_keeps_the_sense_of_a_value(before, wanted, value, is_kept):
    assert readback.is_reformatted(before, wanted, value) == is_kept


@given(*[near("1", ",", ".", "-", "$")] * 3)
def test_an_emptied_field_has_not_kept_text(before, wanted, value):
    assert readback.is_reformatted(before, wanted, value) in (True, False)
    assert not readback.is_reformatted(before, wanted + "x", "")


@given(st.integers(1, 10**9), st.sampled_from([",.", ".,", " ,"]), st.sampled_from(".,"))
def test_an_amount_may_change_its_marks_but_not_its_worth(cents, marks, point):
    whole, fraction = divmod(cents, 100)
    wanted = f"{whole}{point}{fraction:02}"
    shown = f"{whole:,}.{fraction:02}".translate(str.maketrans(",.", marks))
    assert readback.is_reformatted("", wanted, shown)
    assert not readback.is_reformatted("", wanted, str(cents))
    assert not readback.is_reformatted("", wanted, f"-{shown}")


def test_the_oldest_refs_are_forgotten_as_stale(monkeypatch):
    monkeypatch.setattr(refs, "MAX_BLOCKS", 10)
    book = refs.Refs()
    for tab in range(30):
        book.numbering(refs.DocumentId(str(tab), "main", "token"), 1000)
    with pytest.raises(LsearchError) as caught:
        book.address(19_000)
    assert caught.value.code == "stale_ref"
    assert book.address(30_000) == (refs.DocumentId("29", "main", "token"), 1000)
