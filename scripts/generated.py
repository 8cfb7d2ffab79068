"""The text of each file that is drawn from the catalogue. `scripts/generate` writes them."""

import inspect
import json
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from lsearch_tui.base.errors import HINTS
from lsearch_tui.catalogue.caller import OPTIONS
from lsearch_tui.catalogue.command_line import SWITCHES
from lsearch_tui.catalogue.declarations import Action, Command, Effect, actions
from lsearch_tui.catalogue.params import Parameter
from lsearch_tui.cli import help_text
from lsearch_tui.cli.program import commands

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Written by scripts/generate. Change the source and run that, rather than editing this."

WIDTH = 100
OPTIONS_ARGUMENT = "**options: Unpack[CallOptions]"

METHODS_HEAD = '''\
# {notice}
# mypy: disable-error-code="no-any-return"
"""A typed method for each action."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Unpack

{imports}
from lsearch_tui.api.options import CallOptions, StrPath


# fmt: off
class Methods(ABC):
    @abstractmethod
    def _run(self, action: str, arguments: dict[str, Any]) -> Any: ...
'''

COMMANDS_HEAD = """\
<!-- {notice} -->
# Commands

`lsearch help COMMAND` prints the same text. A first word that names no command begins a search.
Results are JSON on stdout unless a command says otherwise, and [errors](errors.md) go to stderr.
`EL` is a [target](interaction.md#targets): a ref such as `@e3`,
words such as `'button "Save"'`, or a CSS selector.
"""

ERRORS_HEAD = """\
<!-- {notice} -->
# Errors

A failed command prints nothing on stdout, this on stderr, and exits with status 1:

```json
{example}
```

Only `code` is stable. `hint` is the next step, and is often more exact than the usual one below.
Some errors add keys, such as the options of a list. `usage_error` exits with status 2, and is plain
text unless `--json` is given. In Python the same fields are attributes of `LsearchError`; over MCP
they come in a result with `isError`. A bad certificate is a `protocol_error` that names it. A
password challenge or a permission prompt is no error, but
[a note](capture.md#what-only-the-person-can-answer).

| Code | Usual next step |
|---|---|
"""


def _in_order(listed):
    """By group, then by file and line, so that the order of imports does not matter."""

    def place(command: Command):
        return command.function.__module__, inspect.getsourcelines(command.function)[1]

    return help_text.by_group(sorted(listed, key=place))


def _argument(parameter: Parameter) -> str:
    kind = parameter.kind.__name__
    if parameter.choices:
        kind = f"Literal[{', '.join(map(json.dumps, parameter.choices))}]"
    elif parameter.metavar in ("PATH", "FILE", "DIR"):
        kind = "StrPath"
    if parameter.many:
        kind = f"{kind} | Sequence[{kind}]"
    if parameter.required:
        return f"{parameter.name}: {kind}"
    # A default that the config can replace is left for the helper to fill in.
    if parameter.default is None or parameter.spec.setting:
        return f"{parameter.name}: {kind} | None = None"
    return f"{parameter.name}: {kind} = {parameter.default!r}"


def _alias(module: str) -> str:
    return "_" + module.rpartition(".")[2]


def _named(kind: Any) -> str:
    if get_origin(kind) is dict:
        return str(kind)
    inside = "".join(f"[{_named(argument)}]" for argument in get_args(kind))
    return f"{_alias(kind.__module__)}.{kind.__name__}{inside}"


def _signature(head: str, arguments: list[str], tail: str) -> str:
    """As many arguments to a line as fit, where a formatter would give each a line."""
    words = [*(f"{argument}," for argument in arguments[:-1]), arguments[-1] + tail]
    lines = [f"    {head}{words[0]}"]
    for word in words[1:]:
        if len(lines[-1]) + len(word) < WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(" " * 12 + word)
    return "\n".join(lines)


def _method(action: Action) -> str:
    positional = [_argument(p) for p in action.parameters if p.positional]
    named = [_argument(p) for p in action.parameters if not p.positional]
    arguments = ["self", *positional, *(["*", *named] if named else []), OPTIONS_ARGUMENT]
    width = WIDTH - len('        """"""')
    notes = [f"{p.name}: {p.spec.help}" for p in action.parameters]
    paragraphs = [textwrap.fill(part, width) for part in action.description.split("\n\n")]
    paragraphs += ["\n".join(textwrap.fill(n, width, subsequent_indent="    ") for n in notes)]
    doc = "\n\n".join(filter(None, paragraphs)).replace("\\", "\\\\")
    doc = textwrap.indent(f'"""{doc}"""', " " * 8)
    name = action.name.replace(" ", "_").replace("-", "_")
    result = _named(action.result)
    signature = _signature(f"def {name}(", arguments, f") -> {result}:")
    return f'\n{signature}\n{doc}\n        return self._run("{action.name}", locals())\n'


def _ruff(source: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, "--quiet", "--stdin-filename=methods.py"]
    return subprocess.run(
        command, input=source, stdout=subprocess.PIPE, encoding="utf-8", cwd=ROOT, check=True
    ).stdout


def methods() -> str:
    listed = [action for group in _in_order(actions().values()).values() for action in group]
    modules = sorted({it.__module__ for a in listed for it in (a.result, *get_args(a.result))})
    imports = "\n".join(f"import {module} as {_alias(module)}" for module in modules)
    source = METHODS_HEAD.format(notice=NOTICE, imports=imports) + "".join(map(_method, listed))
    return _ruff(_ruff(source, "check", "--fix-only"), "format")


def _prose(text: str) -> str:
    """Text as markdown: outside code, nothing may be taken for a tag or for emphasis."""
    parts = text.split("`")
    parts[::2] = [part.replace("<", "\\<").replace("*", "\\*") for part in parts[::2]]
    return "`".join(parts)


def _row(*cells: str) -> str:
    return "| " + " | ".join(_prose(cell).replace("|", "\\|") for cell in cells) + " |\n"


def _parameter_table(*owners: Command) -> str:
    rows = [
        _row(f"`{help_text.term(parameter)}`", help_text.explanation(parameter))
        for owner in owners
        for parameter in help_text.visible_parameters(owner)
    ]
    return "| Argument | Meaning |\n|---|---|\n" + "".join(rows) if rows else ""


def _facts(action: Action) -> str:
    said = []
    if isinstance(action.effect, Effect):
        said.append(f"It {action.effect.value}.")
    if is_typeddict(result := get_origin(action.result) or action.result):
        keys = ", ".join(f"`{key}`" for key in get_type_hints(result))
        said.append(f"Result keys: {keys}.")
    return textwrap.fill(" ".join(said), 100)


def _entry(command: Command) -> str:
    lines = dict.fromkeys([help_text.synopsis(command), f"lsearch {command.example}".strip()])
    parts = [
        f"### {command.name}",
        _prose(command.description),
        "\n".join(["```text", *lines, "```"]),
        _parameter_table(command).rstrip(),
        _facts(command) if isinstance(command, Action) else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def command_reference() -> str:
    groups = _in_order(commands().values())
    contents = "".join(
        _row(group, ", ".join(f"[{c.name}](#{c.name.replace(' ', '-')})" for c in members))
        for group, members in groups.items()
    )
    parts = [
        COMMANDS_HEAD.format(notice=NOTICE),
        f"| Job | Commands |\n|---|---|\n{contents}",
        "## Flags for every command\n",
        _parameter_table(SWITCHES, OPTIONS),
    ]
    for group, members in groups.items():
        parts += [f"## {group}\n", *map(_entry, members)]
    return "\n".join(parts)


def error_reference() -> str:
    error = {"code": "stale_ref", "hint": HINTS["stale_ref"], "message": "…"}
    example = json.dumps({"error": error, "ok": False}, ensure_ascii=False)
    rows = "".join(_row(f"`{code}`", hint) for code, hint in HINTS.items())
    return ERRORS_HEAD.format(notice=NOTICE, example=example) + rows


FILES = {
    "lsearch_tui/api/methods.py": methods,
    "docs/commands.md": command_reference,
    "docs/errors.md": error_reference,
}

if __name__ == "__main__":
    for path, text in FILES.items():
        (ROOT / path).write_text(text(), encoding="utf-8")
