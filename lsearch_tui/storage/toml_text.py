"""The text of a stored TOML file: keeping its comments, and telling when it was cut short."""

import re
from collections.abc import MutableMapping
from difflib import SequenceMatcher
from typing import Any

Table = dict[str, Any]

# Cut between two lines, TOML is still valid, only without its last rules.
_FIRST_LINE = '# lsearch takes this file as cut short unless it has a line "# end".'
_LAST_LINE = "# end"
_COMMENTED = re.compile(r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|[^#"'])*+(#.*)""")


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
    _update(document, table)
    old, new = text.split("\n"), tomlkit.dumps(document).split("\n")
    # A comment outlives the setting or the table that it stood by.
    for _, start, end, place, _ in SequenceMatcher(None, old, new, False).get_opcodes()[::-1]:
        comments = (found[1] for line in old[start:end] if (found := _COMMENTED.fullmatch(line)))
        new[place:place] = [it for it in comments if not any(line.endswith(it) for line in new)]
    return "\n".join(new)


def _update(written: MutableMapping[str, Any], wanted: Table) -> None:
    for key in [key for key in written if key not in wanted]:
        del written[key]
    for key, value in wanted.items():
        old = written.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            _update(old, value)
        elif isinstance(old, list) and isinstance(value, list):
            for index in reversed([n for n, item in enumerate(old) if item not in value]):
                del old[index]
            old.extend([item for item in value if item not in old])
        elif old != value:
            written[key] = value
