"""The text of a stored TOML file: keeping its comments, and telling when it was cut short."""

from collections.abc import MutableMapping
from typing import Any

Table = dict[str, Any]

# Cut between two lines, TOML is still valid, only without its last rules.
_FIRST_LINE = '# lsearch takes this file as cut short unless it has a line "# end".'
_LAST_LINE = "# end"


def marked(text: str) -> str:
    return f"{_FIRST_LINE}\n{text.rstrip()}\n{_LAST_LINE}\n"


def unmarked(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if line not in (_FIRST_LINE, _LAST_LINE))


def damage(text: str) -> str | None:
    if not text.strip():
        return "is empty"
    lines = [line.strip() for line in text.strip().split("\n")]
    if _FIRST_LINE.startswith(text) or (_FIRST_LINE in lines and _LAST_LINE not in lines):
        return f'was cut short: it lacks its line "{_LAST_LINE}"'
    return None


def edited(text: str, table: Table) -> str:
    """`text`, changed no more than it takes to hold `table`."""
    import tomlkit

    document = tomlkit.parse(text)
    _update(document, table, keeps_comments=True)
    return tomlkit.dumps(document)


def _update(written: MutableMapping[str, Any], wanted: Table, *, keeps_comments: bool) -> None:
    for key in [key for key in written if key not in wanted]:
        if keeps_comments and key != "profiles" and isinstance(written[key], dict):
            _update(written[key], {}, keeps_comments=False)  # An empty section means nothing.
            if "#" in written[key].as_string() + written[key].trivia.comment:
                continue
        del written[key]
    for key, value in wanted.items():
        old = written.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            _update(old, value, keeps_comments=False)
        elif isinstance(old, list) and isinstance(value, list):
            for index in reversed([n for n, item in enumerate(old) if item not in value]):
                del old[index]
            old.extend([item for item in value if item not in old])
        elif old != value:
            written[key] = value
