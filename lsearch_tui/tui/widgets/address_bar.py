"""The bar at the top, which takes words to search for or an address to read."""

import re
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from lsearch_tui.tui.text import KEY, Span
from lsearch_tui.tui.widgets.words import Field, Words

_ADDRESS = re.compile(
    r"(https?|file)://\S+|about:blank"
    r"|(localhost|\d+(\.\d+){3}|\[[0-9a-f:]+\]|([\w-]+\.)+(?P<ending>[^\W\d_]{2,}))"
    r"(?P<rest>(:\d+)?([/?#]\S*)?)",
    re.IGNORECASE,
)
# More often a thing to look up than a site: node.js, setup.py.
_FILE_ENDINGS = ("js", "ts", "py", "json", "toml", "yaml", "md", "txt", "html", "css", "exe")


def is_address(text: str) -> bool:
    found = _ADDRESS.fullmatch(text[:2000])
    return bool(found and (found["rest"] or (found["ending"] or "").lower() not in _FILE_ENDINGS))


class AddressBar(Horizontal):
    @dataclass
    class Entered(Message):
        text: str
        is_address: bool

    def __init__(self) -> None:
        super().__init__()
        self.field = Field(placeholder="Search, or open an address")

    def compose(self) -> ComposeResult:
        yield Words([[Span("/", KEY, "app.address")]])
        yield self.field

    def on_input_submitted(self, event: Field.Submitted) -> None:
        event.stop()
        if text := event.value.strip():
            self.post_message(self.Entered(text.removeprefix("?").strip(), is_address(text)))
