"""JSON Schemas drawn from the catalogue. Inputs keep to what the strictest clients accept."""

import re
import types
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue import declarations

Json = dict[str, Any]
_TYPES: dict[Any, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}


def camel(name: str) -> str:
    return re.sub(r"[_-](\w)", lambda found: found[1].upper(), name)


def snake(name: str) -> str:
    return re.sub("[A-Z]", lambda found: "_" + found[0].lower(), name)


def field(kind: str, description: str = "", /, **more: Any) -> Json:
    return {"type": kind, **({"description": description} if description else {}), **more}


def fields_of(action: str, **descriptions: str) -> Json:
    """Some of an action's parameters. A model pays for each word, so "" leaves the help out."""
    declared = {parameter.name: parameter for parameter in declarations.find(action).parameters}
    fields = {}
    for name, description in descriptions.items():
        choices: Json = {"enum": list(declared[name].choices)} if declared[name].choices else {}
        fields[camel(name)] = field(_TYPES[declared[name].kind], description, **choices)
    return fields


def record(fields: Json, *required: str) -> Json:
    return field("object", properties=fields, **({"required": list(required)} if required else {}))


def of_type(kind: Any) -> Json:
    """The schema of a result's type."""
    origin, parts = get_origin(kind), get_args(kind)
    if is_typeddict(kind):
        fields = {name: of_type(hint) for name, hint in get_type_hints(kind).items()}
        return record(fields, *(name for name in fields if name in kind.__required_keys__))
    if origin is Literal:
        return field(_TYPES[type(parts[0])], enum=list(parts))
    if origin in (Union, types.UnionType):
        return {"anyOf": [of_type(part) for part in parts]}
    if origin is list:
        return field("array", items=of_type(parts[0]))
    return {"type": _TYPES[origin or kind]} if (origin or kind) in _TYPES else {}


def _misuse(message: str) -> LsearchError:
    return LsearchError("usage_error", message, "Correct the arguments. Nothing was done.")


def given(arguments: Mapping[str, Any]) -> Json:
    """Some clients send null for what the model left out, or 3.0 for 3."""
    return {
        snake(name): int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in arguments.items()
        if value is not None
    }


def checked(schema: Json, arguments: Mapping[str, Any]) -> Json:
    """A tool's arguments under the catalogue's names. No value is quoted: it may be a password."""
    fields, values = schema["properties"], given(arguments)
    for name, value in values.items():
        if (wanted := fields.get(camel(name))) is None:
            known = ", ".join(fields) or "none"
            raise _misuse(f"There is no argument {one_line(camel(name), 40)!r}. It takes: {known}.")
        if _TYPES.get(type(value)) != wanted["type"]:
            raise _misuse(f"`{camel(name)}` must be of type {wanted['type']}.")
        if value not in wanted.get("enum", [value]):
            raise _misuse(f"`{camel(name)}` takes one of {', '.join(wanted['enum'])}.")
    for name in schema.get("required", ()):
        if snake(name) not in values:
            raise _misuse(f"`{name}` is required.")
    return values


def check(action: declarations.Command, params: Mapping[str, Any], keys: Mapping[str, str]) -> None:
    """The catalogue's own check, under the names that the model used: `keys`, or camel case."""
    for declared in action.parameters:
        label = f"`{keys.get(declared.name, camel(declared.name))}`"
        parameter = replace(declared, positional=False, spec=replace(declared.spec, flag=label))
        if (value := params.get(parameter.name)) is not None:
            parameter.check(value)
        elif parameter.required:
            raise parameter.missing()
    action.check(params)
