"""Calling the modules in js/, which are installed in a frame's isolated world on first use.

A module is one expression, `(use) => { const other = use("other"); …; return { exports }; }`.
Inputs reach it only as JSON arguments. It fails with a code by throwing `{ code, message }`,
optionally with `hint` and `details`.
"""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import from_json

_FOLDER = Path(__file__).with_name("js")
_USE = re.compile(r'\buse\("([\w-]+)"\)')


@cache
def source(name: str) -> str:
    return (_FOLDER / f"{name}.js").read_text(encoding="utf-8").rstrip().removesuffix(";")


def _with_dependencies(name: str, found: dict[str, str]) -> dict[str, str]:
    if name not in found:
        found[name] = source(name)
        for dependency in _USE.findall(found[name]):
            _with_dependencies(dependency, found)
    return found


@cache
def with_module(name: str, function: str) -> str:
    """Source for a function that installs a module, then calls `function(module, …arguments)`."""
    factories = ",".join(
        f"{json.dumps(module)}: (\n{text}\n)"
        for module, text in _with_dependencies(name, {}).items()
    )
    module = f"(\n{source('install')}\n)({{{factories}}}, {json.dumps(name)})"
    return f"function (...args) {{ return (\n{function}\n)({module}, ...args); }}"


@cache
def _installing_call(name: str) -> str:
    return with_module(name, f"(_, request) => (\n{source('call')}\n)(request)")


def call(
    run: Callable[[str, str, Deadline], str], function: str, args: Sequence[Any], deadline: Deadline
) -> Any:
    module, name = function.split(".")
    request = json.dumps([module, name, args])
    # An empty reply means that the module is not there yet, so nothing has run.
    reply = run(source("call"), request, deadline) or run(
        _installing_call(module), request, deadline
    )
    outcome = from_json(reply)
    if error := outcome.get("error"):
        raise LsearchError(error["code"], error["message"], error.get("hint"), error.get("details"))
    return outcome.get("value")
