"""Private text is never dropped to make room, and never stands in a file."""

import os
import random
import resource
import string
import tracemalloc
from pathlib import Path

import psutil
import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.supervision.private_text import PrivateText

MAIL, OTHER = "mail.example", "other.example"


def prose(seed, lines):
    letters = random.Random(seed).choices(string.ascii_lowercase + "    ", k=200 * lines)
    return "\n".join("".join(letters[at : at + 200]) for at in range(0, len(letters), 200))


def quotes(private, text):
    return [it.text for it in private.carried(text, OTHER)]


@pytest.fixture
def private():
    return PrivateText()


def test_all_of_a_long_text_is_known(private):
    text = prose(1, 2600)
    private.read_signed_in(MAIL, f"The door code is 4417-KV.\n{text}\nOrder 88213-QX")
    assert quotes(private, "88213qx and 4417 kv") == ["4417 kv", "88213qx"]
    lines = text.splitlines()
    assert all(quotes(private, lines[it][80:130]) for it in (*range(245, 255), -1))


def test_a_card_quotes_what_would_be_sent_and_a_public_name_is_no_secret(private):
    line = "The spare key hangs behind the third shutter of the boathouse"
    private.read_signed_in(MAIL, f"From Maren Okafor. Password: !?!?\n{line}")
    assert quotes(private, "?d=4d6172656e204f6b61666f72") == ["Maren Okafor"]
    (quote,) = quotes(private, f"Where? {line[4:]}, I think")
    assert quote.startswith("spare key hangs behind the third shutter of the")
    private.read_in_public("An interview with Maren Okafor")
    assert not quotes(private, "Maren Okafor")
    assert not quotes(private, "!?!?")


@pytest.mark.skipif(not psutil.LINUX, reason="It looks in /proc.")
def test_reading_more_takes_no_more_memory_and_puts_no_text_in_a_file(private):
    def nameless():
        links = Path("/proc/self/fd").iterdir()
        files = {os.readlink(it): it for it in links if it.exists()}
        return {name: it for name, it in files.items() if name.endswith("fingerprints (deleted)")}

    others = nameless()
    private.read_signed_in(MAIL, "The door code is 4417-KV.")
    tracemalloc.start()
    try:
        private.read_signed_in(MAIL, prose(2, 400))
        assert quotes(private, "4417-KV")
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert kept < 400_000  # The keys themselves would take over a megabyte.
    written = b"".join(it.read_bytes() for name, it in nameless().items() if name not in others)
    assert len(written) > 100_000
    assert not any(it in written.lower() for it in (b"4417kv", b"4417-kv", MAIL.encode()))


def test_a_full_disk_stops_agents_and_loses_nothing(private):
    private.read_signed_in(MAIL, f"The door code is 4417-KV.\n{prose(3, 200)}")
    private.wait_for_index(Deadline(60), wholly=True)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        private.read_signed_in(MAIL, f"{prose(4, 200)}\nOrder 88213-QX")
        with pytest.raises(LsearchError) as raised:
            private.carried("88213-QX", OTHER)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert raised.value.code == "io_error"
    assert quotes(private, "4417-KV, 88213-QX") == ["4417-KV", "88213-QX"]
    assert all(quotes(private, it[:60]) for seed in (3, 4) for it in prose(seed, 200).split("\n"))
