"""Finished requests come back as they were, and take little room meanwhile."""

import hashlib
import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from lsearch_tui.browser.exchange_archive import ExchangeArchive, as_log
from lsearch_tui.browser.logs import MAX_EXCHANGES, Exchange


def exchange(number):
    mark = hashlib.sha256(b"%d" % number).hexdigest()
    usual = [(f"header-{n}", f"a value that every request of the page has, {n}") for n in range(20)]
    url, own = f"https://example.com/{mark[:20]}", [("etag", mark)]
    return Exchange(number, 0.0, "GET", url, "image", usual, response_headers=own)


def archive_of(numbers):
    archive = ExchangeArchive()
    for number in numbers:
        archive.add(exchange(number), f"note {number}")
    return archive


@settings(max_examples=25)
@given(st.permutations(range(1, 121)), st.integers(0, 122))
def test_they_come_back_whole_in_whatever_order_they_ended(numbers, first):
    found = sorted(archive_of(numbers).numbered(range(first, 200)), key=lambda it: it[0].id)
    assert found == [(exchange(n), f"note {n}") for n in range(max(first, 1), 121)]


def test_the_latest_are_kept_in_little_memory_and_the_rest_counted():
    tracemalloc.start()
    try:
        archive = archive_of(range(1, MAX_EXCHANGES + 261))
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    log = as_log(it for it, _ in archive.numbered())
    assert (log.dropped, len(log.entries), log.entries[0]) == (260, MAX_EXCHANGES, exchange(261))
    assert held < 1_000_000
