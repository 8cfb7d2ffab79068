"""Where the values of JSON stand in a text. The JSON may be cut short, or amid other text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_OPENING = re.compile(r'[\[{]\s*+"')
_TOKEN = re.compile(
    r'\s*+(?P<token>"(?P<string>(?:[^"\\]|\\.)*+)(?:"|\\?\Z)'
    r"|-?\d[\d.eE+-]*+|true|false|null|[\[\]{},:])",
    re.DOTALL,
)


@dataclass
class Node:
    key: str  # as written, escapes included; empty in an array
    start: int
    end: int
    kind: str  # "{", "[", "string" or "literal"; a string's span leaves out its quotes
    children: list["Node"] = field(default_factory=list)


def documents(text: str) -> Iterator[Node]:
    """Each object or array that begins with a string, for as far as it is JSON."""
    position = 0
    while opening := _OPENING.search(text, position):
        root = _read(text, opening.start())
        yield root
        position = root.end


def _read(text: str, start: int) -> Node:
    root = Node("", start, start + 1, text[start])
    unclosed, position = [root], root.end
    key: str | None = None
    while unclosed and (found := _TOKEN.match(text, position)):
        token, string, position = found["token"], found["string"], found.end()
        if token in ",:":
            continue
        if string is not None and key is None and unclosed[-1].kind == "{":
            key = string
            continue
        if token in "]}":
            unclosed.pop()
        elif string is not None:
            unclosed[-1].children.append(Node(key or "", *found.span("string"), "string"))
        else:
            node = Node(key or "", *found.span("token"), token if token in "[{" else "literal")
            unclosed[-1].children.append(node)
            unclosed += [node] if token in "[{" else []
        key, root.end = None, position
    return root
