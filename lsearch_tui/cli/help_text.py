"""The words of `--help`, drawn from the catalogue."""

import difflib
import textwrap
from collections.abc import Iterable, Mapping
from typing import get_args

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import OPTIONS
from lsearch_tui.catalogue.command_line import SWITCHES
from lsearch_tui.catalogue.declarations import Command, Group
from lsearch_tui.catalogue.params import Parameter

WIDTH = 100
WELCOME = """\
lsearch lets an agent use the web through your own browser, with you in charge.

Choose a browser, once:
  lsearch connect --existing    your everyday Chrome, which asks for your consent
  lsearch connect --managed     a separate profile with its own logins

Then:
  lsearch search "python asyncio" --json
  lsearch read https://example.com
  lsearch look                  and `click @e1` or `fill @e2 VALUE`
  lsearch ui                    watch and govern it all

`lsearch --help` lists every command, and `lsearch skill` prints a guide for agents.
"""


def _table(rows: Iterable[tuple[str, str]], left: int) -> list[str]:
    lines = []
    for term, text in rows:
        wrapped = textwrap.wrap(text, WIDTH - left - 2) or [""]
        if len(term) > left - 2:
            lines.append(f"  {term}")
            term = ""
        lines += [f"  {term if n == 0 else '':<{left}}{line}" for n, line in enumerate(wrapped)]
    return lines


def visible_parameters(command: Command) -> list[Parameter]:
    return [parameter for parameter in command.parameters if not parameter.spec.prompted]


def term(parameter: Parameter) -> str:
    if parameter.positional:
        return parameter.metavar + "…" * parameter.many
    names = ", ".join([parameter.flag, *parameter.spec.aliases])
    return names if parameter.kind is bool else f"{names} {parameter.metavar}"


def explanation(parameter: Parameter) -> str:
    unremarkable = parameter.default in (None, "", ()) or parameter.kind is bool or parameter.many
    notes = [] if unremarkable else [f"default {parameter.default}"]
    notes += ["repeatable"] * (parameter.many and not parameter.positional)
    return parameter.spec.help + (f" ({'; '.join(notes)})" if notes else "")


def synopsis(command: Command) -> str:
    words = ["lsearch", command.name]
    for parameter in visible_parameters(command):
        if parameter.required:
            words.append(term(parameter))
        elif parameter.positional:
            words.append(f"[{term(parameter)}]")
    has_flags = any(not (p.positional or p.required) for p in visible_parameters(command))
    return " ".join(words + ["[FLAGS]"] * has_flags)


def by_group(commands: Iterable[Command]) -> dict[str, list[Command]]:
    listed = list(commands)
    groups = {group: [c for c in listed if c.group == group] for group in get_args(Group)}
    return {group: members for group, members in groups.items() if members}


def _parameters(*commands: Command) -> list[str]:
    rows = ((term(p), explanation(p)) for c in commands for p in visible_parameters(c))
    return _table(rows, 28)


def _overview(commands: Mapping[str, Command]) -> list[str]:
    lines = [WELCOME.partition("\n")[0], "", "Usage: lsearch COMMAND [ARGUMENTS]"]
    lines += ["       lsearch WORDS…              search for them"]
    for group, members in by_group(commands.values()).items():
        lines += ["", f"{group + ':':<20}e.g. lsearch {members[0].example}"]
        lines += _table(((c.name, c.help) for c in members), 18)
    lines += ["", "Flags for every command:", *_parameters(SWITCHES, OPTIONS)]
    return [*lines, "", "`lsearch help COMMAND` gives its flags and an example."]


def _details(command: Command) -> list[str]:
    lines = [f"Usage: {synopsis(command)}", "", command.description]
    if parameters := _parameters(command):
        lines += ["", *parameters]
    example = f"lsearch {command.example}"
    return lines if example == synopsis(command) else [*lines, "", f"Example: {example}"]


def about(topic: str, commands: Mapping[str, Command]) -> str:
    related = [c for name, c in commands.items() if f"{name} ".startswith(f"{topic} ")]
    if topic and not related:
        close = difflib.get_close_matches(topic, commands, 1)
        guess = f" Did you mean `lsearch help {close[0]}`?" if close else ""
        raise LsearchError("usage_error", f"There is no command {one_line(topic, 40)!r}.{guess}")
    pages = [_details(command) for command in related] if topic else [_overview(commands)]
    return "\n\n".join("\n".join(page) for page in pages) + "\n"
