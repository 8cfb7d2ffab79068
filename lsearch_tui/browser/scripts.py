"""Calling the modules in each js/ folder, which a frame's isolated world gets on first use.

A module goes by its file's name, whatever its folder. It is one expression,
`(use) => { const other = use("other"); …; return { exports }; }`.
Inputs reach it only as JSON arguments. It fails with a code by throwing `{ code, message }`,
optionally with `hint` and `details`.
"""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from lsearch_tui.base.credential_names import ISSUED_CARD, ORDINARY, SECRET_FIELD, WORD_BREAK
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json

MAX_EVAL_CHARS = 10_000_000
_MAX_EVAL_DEPTH = 200
_PACKAGE = Path(__file__).parents[1]
_USE = re.compile(r'\buse\("([\w-]+)"\)')
# Indentation, and lines of comment. Every document is sent its scripts anew.
_FOR_READERS = re.compile(r"^ *(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/)?\n|^ +", re.MULTILINE)


@cache
def source(name: str) -> str:
    if name == "credential-names":  # Made from Python's, so that the two cannot differ.
        return (
            f"() => ({{SECRET_FIELD: /{SECRET_FIELD}/, ORDINARY: /{ORDINARY}/,"
            f" WORD_BREAK: /{WORD_BREAK}/g, ISSUED_CARD: /^({ISSUED_CARD})$/}})"
        )
    (path,) = _PACKAGE.glob(f"*/js/**/{name}.js")
    return _FOR_READERS.sub("", path.read_text(encoding="utf-8")).rstrip().removesuffix(";")


def _with_dependencies(name: str, found: dict[str, str]) -> dict[str, str]:
    if name not in found:
        found[name] = source(name)
        for dependency in _USE.findall(found[name]):
            _with_dependencies(dependency, found)
    return found


@cache
def modules_for(name: str) -> frozenset[str]:
    return frozenset(_with_dependencies(name, {}))


def with_module(name: str, function: str, present: frozenset[str] = frozenset()) -> str:
    """Source for a function that installs a module, then calls `function(module, …arguments)`."""
    factories = ",".join(
        f'"{module}": (\n{source(module)}\n)' for module in sorted(modules_for(name) - present)
    )
    names = f"{json.dumps(name)}, {json.dumps(sorted(present))}"
    module = f"(\n{source('install')}\n)({{{factories}}}, {names})"
    return f"function (...args) {{ return (\n{function}\n)({module}, ...args); }}"


def module_function(function: str) -> str:
    """Source that calls `module.function` from js/ with objects, where `Frame.call` takes JSON."""
    module, name = function.split(".")
    return with_module(module, f"(module, ...rest) => module.{name}(...rest)")


def caller(module: str, present: frozenset[str]) -> str:
    """Source that answers a request, and first installs its module unless that is present."""
    if module in present:
        return source("call")
    return with_module(module, f"(_, request) => (\n{source('call')}\n)(request)", present)


def request_for(function: str, args: Sequence[Any]) -> str:
    return json.dumps([*function.split("."), args])


def evaluated(answer: str | None) -> Any:
    """The value in what evaluate.js answered."""
    if isinstance(answer, str):
        with suppress(RecursionError):
            if _depth(value := from_json(answer)) <= _MAX_EVAL_DEPTH:
                return value
    raise LsearchError(
        "too_large",
        f"The script ran, but its result is over {MAX_EVAL_CHARS:,} characters "
        f"or {_MAX_EVAL_DEPTH} levels deep.",
    )


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [it for it in level if isinstance(it, list | dict)]:
        level = [inner for it in level for inner in (it.values() if isinstance(it, dict) else it)]
        depth += 1
    return depth


def call(
    run: Callable[[str, str, Deadline], str],
    function: str,
    args: Sequence[Any],
    deadline: Deadline,
    answer: str | None = None,
) -> Any:
    """`answer` is what the page said, if the request has been made already and has run."""
    outcome = from_json(answer or run(source("call"), request_for(function, args), deadline))
    while "onlyInstalled" in outcome:  # Nothing has run yet.
        deadline.check("installing the page scripts")
        installing = caller(function.split(".")[0], frozenset(outcome["onlyInstalled"]))
        outcome = from_json(run(installing, request_for(function, args), deadline))
    if error := outcome.get("error"):
        raise LsearchError(error["code"], error["message"], error.get("hint"), error.get("details"))
    return outcome.get("value")
