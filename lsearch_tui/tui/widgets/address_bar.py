"""The bar at the top, which takes words to search for or an address to read."""

import re
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal

from lsearch_tui.tui.text import KEY, Span
from lsearch_tui.tui.widgets.text_lines import TextInput, TextLines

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
    def __init__(self, entered: Callable[[str, bool], object]) -> None:
        """`entered` is given the text, and whether it is an address."""
        super().__init__()
        self._entered = entered
        self.field = TextInput(placeholder="Search, or open an address")

    def compose(self) -> ComposeResult:
        yield TextLines([[Span("/", KEY, "app.address")]])
        yield self.field

    def on_input_submitted(self, event: TextInput.Submitted) -> None:
        event.stop()
        if text := event.value.strip():
            self._entered(text.removeprefix("?").strip(), is_address(text))
