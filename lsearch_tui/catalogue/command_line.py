"""Words to parameters and back: the grammar shared by the CLI, `batch` and the journal."""

import difflib
import itertools
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.caller import OPTIONS
from lsearch_tui.catalogue.declarations import Command, actions
from lsearch_tui.catalogue.params import Param, Parameter

_FLAG = re.compile(r"--[a-zA-Z][\w-]*(=.*)?|-[a-zA-Z]", re.DOTALL)
_ARGUMENT = re.compile(r"^[@#.\[]|^e[0-9]+$|://|^[\w.-]+\.[a-z]+(/|$)|^localhost")
INCOMPLETE = "--incomplete"
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


def _switches(
    _: None,
    *,
    json: Annotated[bool, Param("Always answer in JSON")] = False,
    pretty: Annotated[bool, Param("Answer in indented JSON")] = False,
    passphrase_stdin: Annotated[bool, Param("Read the policy's passphrase from stdin")] = False,
    help: Annotated[bool, Param("Explain the command", aliases=("-h",))] = False,
    version: Annotated[bool, Param("Print the version", aliases=("-V",))] = False,
) -> None:
    """The flags that concern the command line alone."""


SWITCHES = Command("lsearch", _switches, "Set up", "")


@dataclass
class Parsed:
    command: Command | None = None
    is_implied: bool = False  # No word named it: it is the search that a bare query makes.
    words: list[str] = field(default_factory=list)  # the positionals that led to no command
    params: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    switches: dict[str, Any] = field(default_factory=dict)


def _usage_error(message: str, command: Command | None) -> LsearchError:
    hint = f"Run `lsearch help {command.name}`." if command else None
    return LsearchError("usage_error", message, hint)


def _is_slip_for(name: str, words: list[str]) -> bool:
    """Whether the first word is too close to a command for the words to be meant as a search."""
    word, following = words[0], "".join(words[1:2])
    first, _, second = name.partition(" ")
    if abs(len(word) - len(first)) > 1:
        return False
    swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
    if len(first) > 3 and first in swaps:
        return True
    # Plain words after it make a query ("clicks per minute"); a ref, URL or subcommand does not.
    is_argument = following == second != "" or _ARGUMENT.search(following)
    if following and not is_argument:
        return False
    if len(word) == len(first) < 6 and not is_argument:  # Short words are often this alike.
        return word.lower() == first
    return difflib.SequenceMatcher(None, word.lower(), first).ratio() >= 0.75 + 0.05 * (
        not is_argument
    )


def _find_command(
    argv: Sequence[str], commands: Mapping[str, Command]
) -> tuple[Command | None, list[int]]:
    """The command, and where its words stand. A first word that names none is a search."""
    shared = OPTIONS.flags | SWITCHES.flags
    taking_values = {
        name for name, flag in (commands["search"].flags | shared).items() if flag.kind is not bool
    }
    places: list[int] = []
    index, forced = 0, False
    while index < len(argv) and len(places) < 3 and not (forced := argv[index] == "--"):
        if not _FLAG.fullmatch(argv[index]):
            places.append(index)
        index += 2 if argv[index] in taking_values else 1
    words = [argv[place] for place in places]
    for length in (2, 1):
        found = commands.get(" ".join(words[:length]))
        if found and found.name.split() == words[:length]:
            return found, places[:length]
    if not words:
        return commands["search"] if forced else None, []
    if family := [name for name in commands if name.startswith(words[0] + " ")]:
        if {"-h", "--help"} & set(argv):
            return None, []
        close = difflib.get_close_matches(" ".join(words[:2]), family, 1, 0.85)
        takes = ", ".join(name.split()[1] for name in family)
        guess = f" Did you mean `lsearch {close[0]}`?" if close and words[1:] else ""
        raise LsearchError(
            "usage_error",
            f"`{words[0]}` takes one of: {takes}.{guess}",
            f"Run `lsearch help {words[0]}`.",
        )
    for name in commands:
        if _is_slip_for(name, words):
            first = name.partition(" ")[0]
            raise LsearchError(
                "usage_error",
                f"Unknown command {one_line(words[0])!r}. Did you mean `lsearch {first}`?",
                "To search for those words, put `search` or `--` before them.",
            )
    return commands["search"], []


def _convert(parameter: Parameter, text: str) -> Any:
    return int(text) if parameter.kind is int and _INTEGER.fullmatch(text) else text


def _store(values: dict[str, Any], parameter: Parameter, value: Any) -> None:
    if parameter.many:
        values.setdefault(parameter.name, []).append(value)
    else:
        values[parameter.name] = value


def parse(argv: Sequence[str], commands: Mapping[str, Command]) -> Parsed:
    command, places = _find_command(argv, commands)
    parsed = Parsed(command, is_implied=not places)
    flags = {
        name: (flag, values)
        for source, values in (
            (SWITCHES, parsed.switches),
            (OPTIONS, parsed.options),
            *([(command, parsed.params)] if command else []),
        )
        for name, flag in source.flags.items()
    }
    words = iter(word for index, word in enumerate(argv) if index not in places)
    for word in words:
        if word == "--":
            parsed.words.extend(words)
        elif not _FLAG.fullmatch(word):
            parsed.words.append(word)
        else:
            name, has_value, value = word.partition("=")
            if name == INCOMPLETE:
                raise LsearchError(
                    "usage_error",
                    "The journal does not have all of this command, so nothing was done.",
                    f"Put back what was hidden or cut, and take {INCOMPLETE} out.",
                )
            if name not in flags:
                close = difflib.get_close_matches(name, flags, 1, 0.75)
                guess = f"Did you mean {close[0]}?" if close else "If it is a value, put -- first."
                raise _usage_error(f"Unknown flag {one_line(name, 40)}. {guess}", command)
            flag, values = flags[name]
            if flag.kind is bool and has_value:
                raise _usage_error(f"{name} takes no value.", command)
            text = value if has_value or flag.kind is bool else next(words, None)
            if text is None or (not has_value and text in flags):
                raise _usage_error(f"{name} needs a value.", command)
            _store(values, flag, True if flag.kind is bool else _convert(flag, text))
    if command and not parsed.switches.keys() & {"help", "version"}:
        if command.name == "search" and parsed.words:
            parsed.words = [" ".join(parsed.words)]
        if not places and not "".join(parsed.words).strip():
            return Parsed(switches=parsed.switches)
        _assign_positionals(parsed, command)
    return parsed


def _assign_positionals(parsed: Parsed, command: Command) -> None:
    waiting = [parameter for parameter in command.parameters if parameter.positional]
    for word in parsed.words:
        if not waiting:
            # The extra word is not repeated: it may be the rest of an unquoted password.
            message = f"Too many arguments for `{command.name}`. Quote any that has spaces."
            raise _usage_error(message, command)
        _store(parsed.params, waiting[0], _convert(waiting[0], word))
        waiting = waiting if waiting[0].many else waiting[1:]
    parsed.words = []
    try:
        command.check(parsed.params)
    except LsearchError as error:
        raise _usage_error(error.message, command) from None


def _flag_words(command: Command, values: Mapping[str, Any]) -> list[str]:
    words = []
    for parameter in dict.fromkeys(command.flags.values()):
        value = values.get(parameter.name)
        if value is None or value == parameter.default:
            continue
        for one in value if parameter.many else [value]:
            if parameter.kind is bool:
                words.append(parameter.flag)
            elif str(one).startswith("-"):
                words.append(f"{parameter.flag}={one}")
            else:
                words += [parameter.flag, str(one)]
    return words


def quote(word: str) -> str:
    """One word for sh, bash, zsh and fish alike, with nothing that a terminal would act on."""
    # fish misreads single quotes that stand beside a substitution and hold such signs.
    coded = "" if word.replace("\n", "").isprintable() else "$()\"'\\"
    pieces = []
    for kind, run in itertools.groupby(word, lambda it: _way_to_quote(it, coded)):
        text = "".join(run)
        if kind == "printf":
            octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(text))
            pieces.append(f"\"$(printf '{octal}')\"")
        else:
            pieces.append(f'"{text * 2}"' if kind == "backslash" else shlex.quote(text))
    quoted = "".join(pieces)
    return re.sub("^=", "'='", quoted) or "''"  # zsh expands a leading =.


def _way_to_quote(character: str, coded: str) -> str:
    if character in coded or not (character.isprintable() or character == "\n"):
        return "printf"
    # In fish a backslash is an escape even between single quotes.
    return "backslash" if character == "\\" else "quotes"


def _quoted_on_one_line(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    escaped = (it if it.isprintable() and it not in "\\'" else _escape(it) for it in word)
    return f"$'{''.join(escaped)}'"


def _escape(character: str) -> str:
    named = {"\n": "n", "\t": "t", "\\": "\\", "'": "'"}
    return "\\" + named.get(character, f"U{ord(character):08x}")


def render(
    command: Command,
    params: Mapping[str, Any],
    options: Mapping[str, Any] | None = None,
    *,
    incomplete: bool = False,
) -> str:
    """The shell command that means these parameters. One marked as incomplete refuses to run."""
    words = map(quote, _words(command, params, options))
    return " ".join(["lsearch", command.name, *[INCOMPLETE] * incomplete, *words])


def render_step(
    command: Command,
    params: Mapping[str, Any],
    options: Mapping[str, Any] | None = None,
    *,
    incomplete: bool,
) -> str:
    """The same as one line of a batch."""
    words = map(_quoted_on_one_line, _words(command, params, options))
    return " ".join([command.name, *[INCOMPLETE] * incomplete, *words])


def _words(
    command: Command, params: Mapping[str, Any], options: Mapping[str, Any] | None
) -> list[str]:
    positionals: list[str] = []
    skipped: list[str] = []  # defaults, which are spelt out only if a later positional is given
    for parameter in command.parameters:
        value = params.get(parameter.name)
        if parameter.positional and value is None:
            skipped += [] if parameter.default in (None, ()) else [str(parameter.default)]
        elif parameter.positional:
            given: Any = value if parameter.many else [value]
            positionals += [*skipped, *map(str, given)]
            skipped = []
    flags = _flag_words(command, params) + _flag_words(OPTIONS, options or {})
    is_subcommand = " ".join([command.name, *positionals[:1]]) in actions().keys() - {command.name}
    if is_subcommand or any(word == "--" or _FLAG.fullmatch(word) for word in positionals):
        return [*flags, "--", *positionals]
    return [*positionals, *flags]
