"""Shell completions: one table drawn from the catalogue, and a short script for each shell.

The table's keys are places on the line, and its values are what may come there:

    "tabs/"           the next positional after `tabs`     "tabs/+"   any later positional
    "search/-"        the flags of `search`                "/-"       those of every command
    "search/--format" the value of that flag; a key like this also says that the flag takes one

A value is lines of a word, a tab and its help, or FILES, or nothing for free text.
"""

import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from lsearch_tui.catalogue.caller import OPTIONS
from lsearch_tui.catalogue.command_line import SWITCHES
from lsearch_tui.catalogue.declarations import Command
from lsearch_tui.catalogue.params import Parameter
from lsearch_tui.cli.help_text import visible_parameters

FILES = "<files>"


def _offers(pairs: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{word}\t{text}" for word, text in pairs]


def _values(parameter: Parameter) -> list[str]:
    if parameter.metavar in ("PATH", "FILE", "DIR"):
        return [FILES]
    return _offers((choice, "") for choice in parameter.choices)


def _table(commands: Mapping[str, Command]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for name, command in (("", SWITCHES), ("", OPTIONS), *sorted(commands.items())):
        shown = visible_parameters(command)
        flags = [(s, p) for p in shown if not p.positional for s in (p.flag, *p.spec.aliases)]
        table.setdefault(f"{name}/-", []).extend(_offers((s, p.spec.help) for s, p in flags))
        table |= {f"{name}/{s}": _values(p) for s, p in flags if p.kind is not bool}
        if positionals := [parameter for parameter in shown if parameter.positional]:
            table[f"{name}/"] = _values(positionals[0])
            if later := positionals[1:] or [p for p in positionals if p.many]:
                table[f"{name}/+"] = _values(later[0])
    first_words: dict[str, str] = {}
    for name, command in sorted(commands.items()):
        first, _, second = name.partition(" ")
        first_words.setdefault(first, f"{first} …" if second else command.help)
        if second:
            table.setdefault(f"{first}/-", [])
            table.setdefault(f"{first}/", []).extend(_offers([(second, command.help)]))
    table["/"] = table["help/"] = _offers(first_words.items())
    return table


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def script(shell: str, commands: Mapping[str, Command]) -> str:
    cases = []
    for key, offers in _table(commands).items():
        if shell == "bash":  # It cannot show help.
            offers = [offer.partition("\t")[0] for offer in offers]
        quote = _fish_quote if shell == "fish" else shlex.quote
        body = " ".join(["printf '%s\\n'", *map(quote, offers)]) if offers else "true"
        case = "        case {}; {}" if shell == "fish" else "    {}) {} ;;"
        cases.append(case.format(quote(key), body))
    template = Path(__file__).with_name(f"lsearch.{shell}").read_text(encoding="utf-8")
    return template.replace("# TABLE", "\n".join(cases))
