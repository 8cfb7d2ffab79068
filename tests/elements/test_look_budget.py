"""What fits a look's budget, and which requests are work."""

import re

from hypothesis import given
from hypothesis import strategies as st

from lsearch_tui.browser import request_work
from lsearch_tui.browser.logs import Exchange
from lsearch_tui.page.look_budget import Choice, TextLine, choose

SIZES = st.lists(st.integers(1, 400), min_size=1, max_size=30)


def numbered(sizes, seen=None):
    """Lines of words that are all different."""
    return [
        TextLine(
            [" ".join(f"w{n}x{k}" for k in range(size))], [False], [0, 1] if n == seen else None, 0
        )
        for n, size in enumerate(sizes)
    ]


def words(text):
    return re.findall(r"w\d+x\d+", text)


@given(SIZES, st.integers(100, 600))
def test_offsets_reach_every_word_once_and_within_the_budget(sizes, tokens):
    lines, offset, read = numbered(sizes), 0, []
    while offset is not None:
        text, _, offset = choose(lines, Choice(tokens, offset=offset), 0)
        assert len(text) <= 4 * tokens
        read += words(text)
    assert read == words(" ".join(line.words[0] for line in lines))


@given(SIZES, st.data())
def test_the_screen_is_whole_and_a_match_is_found(sizes, data):
    seen = data.draw(st.integers(0, len(sizes) - 1))
    lines = numbered(sizes, seen)
    wanted = words(lines[seen].words[0])
    assert set(wanted) <= set(words(choose(lines, Choice(), 0).text))
    phrase = " ".join(wanted[-2:])
    assert set(wanted[-2:]) <= set(words(choose(lines, Choice(match=phrase.upper()), 0).text))


def test_polls_heartbeats_and_streams_are_not_work(monkeypatch):
    now = 1000.0
    monkeypatch.setattr(request_work.time, "monotonic", lambda: now)
    purposes = request_work.Purposes()

    def begin(path, method="GET", body=None):
        exchange = Exchange(0, 0, method, f"http://shop.example{path}", "fetch", [], body)
        return purposes.begun("fetch", exchange, True)

    held = begin("/news")
    for beat in range(3):
        now += 5
        purposes.ended(begin("/api", "POST", f"beat={beat}"))
    purposes.note_input([held])
    purposes.note_end_of_input()
    purposes.ended(held)
    stream, quote, save = begin("/feed"), begin("/quote"), begin("/api", "POST", "save=1")
    stream.exchange.mime_type = "text/event-stream"
    idle = [
        held,
        begin("/news"),
        begin("/api", "POST", "beat=3"),
        stream,
        begin("/?transport=polling"),
    ]
    assert not any(it.is_work() for it in idle)
    assert (quote.is_work(), save.is_work()) == (True, True)
    now += 30
    assert (quote.is_work(), save.is_work()) == (False, True)
