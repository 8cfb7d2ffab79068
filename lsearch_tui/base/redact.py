"""Finding credentials by where they stand, and hiding them with no change to the text around."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from lsearch_tui.base import json_values
from lsearch_tui.base.credential_names import (
    is_card_number,
    is_sensitive,
    is_typed_secret,
    looks_issued,
)
from lsearch_tui.base.json_values import Node

REDACTED = "<redacted>"
_MAX_NESTING = 6
_MAY_HOLD_ONE = re.compile(r"""[=@<"%\\]|\D:(?!//)|eyJ|earer """)
_PERCENT_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_JSON_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])')
_USERINFO = re.compile(r"""(?<=://)(?<!ssh://)[^/?#\\\s"<>]*@|(?<=ssh://)[^/?#\s:]*+:[^/?#\s]*@""")
# As someone typed it, a password may hold anything, and the scheme may be missing.
_TYPED_USERINFO = re.compile(
    r"\A(\s*(?:[a-zA-Z][\w+.-]*:[/\\]{2})?)"
    r"(?:[^/?#\\:@\[]*+:(?!\d*+(?:[/?#\\]|\Z))[^@]*+@)?(?:[^/?#\\]*@)?"
)
_PARAMETER = re.compile(
    r"""(?:(?P<in_path>;)|[?&#])(?P<name>[^=&#?;\s"<>]{1,100}+)="""
    r"""(?P<value>(?(in_path)[^&#?\s"<>]|[^&#\s"<>])+)"""
)
_PARAMETER_NAME = re.compile(r"(?<=[?&#;])[^=\s]{1,100}=\S")
_FORM = re.compile(r"[\w.%+\[\]$:-]{1,100}=.*+\s*+")
_FORM_FIELD = re.compile(r"(?:\A|&)(?P<name>[^=&]{1,100}+)=(?P<value>[^&\r\n]+)")
_NAME = re.compile(
    r"""(?<![\w.%\[\]-])(?P<name>[\w.%\[\]-]{1,80}+)(?P<json>\\?["'])?[ ]{0,3}[:=][ ]{0,3}(?!//)"""
)
_VALUE = re.compile(
    r"""(?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote))(?:[^\\\n]|\\.)){1,4000})"""
    r"""|(?:(?:Bearer|Basic) )?(?P<bare>(?!=)[^\s"'&;,<>{}\[\]\\]{1,4000})"""
)
_NOT_A_VALUE = re.compile(r"null|true|false|undefined|[a-z]+(?:\.[A-Za-z_]+)+\W*")
_SENTENCE = re.compile(r"(?<=: )[A-Za-z][a-z]* [a-z]")
_PART = (
    r"""(?is)content-disposition:[^\r\n]{0,200}?\bname=["']?(?P<name>[^"';\r\n]{1,100}+)"""
    r"(?:[^\r\n]{0,500}+\r?\n){1,8}?\r?\n(?P<value>.*?)(?=\r?\n%s|\Z)"
)
_ELEMENT = re.compile(r"<(?P<name>[\w:.-]{1,80}+)(?: [^<>]{0,200})?>(?P<value>[^<]+)</(?P=name)>")
_TAG = re.compile(r"<(?:input|meta)\s[^<>]*", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s([\w-]++)=(["']?)(?P<value>(?<=")[^"]*|(?<=')[^']*|\S*)\2""")
_BY_SHAPE = re.compile(
    r"(?<=\b[Bb]earer )(?![a-z]{1,15}\b)[\w.~+/=-]{8,}"
    r"|(?<![\w-])eyJ[\w-]{8,8000}\.[\w-]{8,8000}\.[\w-]*"
)
_CARD_NUMBER = re.compile(r"[2-6](?:[ -]?\d){14,15}")
_DIGITS = re.compile(r"(?<![\w.])(\d{14,19}|\d{4}([ -]\d{4,6}){2}[ -]\d{3,4}|\d{4} \d{6} \d{5})\b")
_NAMING_KEYS = ("name", "key", "id", "field", "label", "type")
_VALUE_KEYS = ("value", "values", "val", "text", "content")


class Credential(NamedTuple):
    start: int
    end: int
    value: str
    mark: str = REDACTED  # what takes its place


Finder = Callable[[str], Iterable[Credential]]


def _at(found: re.Match[str], group: str | int = "value", mark: str = REDACTED) -> Credential:
    return Credential(*found.span(group), found[group], mark)


def _replaced(text: str, credentials: Iterable[Credential]) -> str:
    pieces, position = [], 0
    for start, end, _, mark in sorted(credentials, key=lambda it: (it.start, -it.end)):
        if start >= position and end > start:
            pieces += [text[position:start], mark]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _unescaped(text: str, escapes: re.Pattern[str]) -> str:
    """One character for each escape, so that places can be traced back."""
    if escapes is _PERCENT_ESCAPE:
        return escapes.sub(lambda found: chr(int(found[0][1:], 16)), text)
    return escapes.sub(lambda found: json.loads(f'"{found[0]}"'), text)


def _inside(text: str, offset: int, escapes: re.Pattern[str], find: Finder) -> Iterator[Credential]:
    """Those in an escaped text, which stands at `offset` in another."""
    if not _MAY_HOLD_ONE.search(text) or not (found := list(find(_unescaped(text, escapes)))):
        return
    characters = re.finditer(rf"{escapes.pattern}|.|\Z", text, re.DOTALL)
    places = [offset + character.start() for character in characters]
    for start, end, value, mark in found:
        is_json = escapes is _JSON_ESCAPE
        escaped = json.dumps(mark)[1:-1] if is_json else mark.replace('"', "%22")
        yield Credential(places[start], places[end], value, escaped)


def _in_parameter(name: str, value: str, start: int, depth: int, sure: bool) -> list[Credential]:
    name = unquote(name)
    if is_sensitive(name) and (not sure or looks_issued(value) or is_typed_secret(name)):
        return [Credential(start, start + len(value), unquote_plus(value))]

    def find(inner: str) -> Iterable[Credential]:
        inner = inner.replace("+", " ") if inner.startswith(("{", "[")) else inner
        return _in_addresses(inner, depth + 1, sure) if sure else credentials(inner, depth + 1)

    return list(_inside(value, start, _PERCENT_ESCAPE, find))


def _in_addresses(text: str, depth: int = 0, sure: bool = False) -> Iterator[Credential]:
    if depth > _MAX_NESTING:
        return
    for found in _USERINFO.finditer(text):
        yield Credential(*found.span(), unquote(found[0][:-1].rpartition(":")[2]), "")
    closing = "'),.;:]" if " " in text else ""  # A sentence goes on after the address.
    for found in _PARAMETER.finditer(text):
        value = found["value"].rstrip(closing)
        yield from _in_parameter(found["name"], value, found.start("value"), depth, sure)


def _in_form(text: str, depth: int) -> Iterator[Credential]:
    for found in _FORM_FIELD.finditer(text):
        yield from _in_parameter(found["name"], found["value"], found.start("value"), depth, False)


def _in_json(text: str, root: Node, depth: int) -> Iterator[Credential]:
    def string(node: Node) -> str:
        return _unescaped(text[node.start : node.end], _JSON_ESCAPE)

    pending = [(root, False)]
    while pending:
        parent, is_all_secret = pending.pop()
        nodes = parent.children
        # A pair: {"name": "pin", "value": 1} or ["pin", 1].
        is_pair = parent.kind == "[" and len(nodes) == 2
        naming = nodes[:1] if is_pair else [it for it in nodes if it.key.lower() in _NAMING_KEYS]
        pair_names = [string(it) for it in naming if it.kind == "string" and it.end - it.start < 40]
        for node in nodes:
            key = _unescaped(node.key, _JSON_ESCAPE)
            value = "" if node.kind in "{[" else string(node)
            is_paired = node is nodes[-1] if is_pair else key.lower() in _VALUE_KEYS
            is_secret = (
                is_all_secret
                or is_sensitive(key, value)
                or (is_paired and any(is_sensitive(name, value) for name in pair_names))
                or ("card" in parent.key.lower() and is_typed_secret(f"card {key}"))
                or (key.lower() in ("pan", "number") and bool(_CARD_NUMBER.fullmatch(value)))
            )
            if node.kind in "{[":
                node.key = node.key or parent.key  # Each of "cards" is a card.
                pending.append((node, is_secret))
            elif node.kind == "literal":
                if is_secret and value not in ("null", "true", "false"):
                    yield Credential(node.start, node.end, value, f'"{REDACTED}"')
            elif is_secret:
                yield Credential(node.start, node.end, value)
            else:
                written = text[node.start : node.end]
                yield from _inside(
                    written, node.start, _JSON_ESCAPE, lambda it: credentials(it, depth + 1)
                )


def _in_prose(text: str, start: int, end: int, depth: int) -> Iterator[Credential]:
    for it in _in_addresses(text[start:end], depth):
        yield it._replace(start=it.start + start, end=it.end + start)
    for named in _NAME.finditer(text, start, end):
        name = unquote(named["name"])
        if named.start() < start or not is_sensitive(name):
            continue
        if not (found := _VALUE.match(text, named.end(), end)):
            continue
        if (bare := found["bare"]) and (
            _NOT_A_VALUE.fullmatch(bare)
            or _SENTENCE.match(text, found.start("bare"))
            or _PARAMETER_NAME.match(text, named.start())
        ):
            continue
        if is_sensitive(name, bare or found["quoted"]):
            quote = (bare and named["json"]) or ""  # A number in JSON becomes a string.
            yield _at(found, "bare" if bare else "quoted", f"{quote}{REDACTED}{quote}")
            start = found.end()


def _in_markup(text: str) -> Iterator[Credential]:
    boundary = re.match(r"--\S{0,70}", text)
    parts = re.finditer(_PART % re.escape(boundary[0] if boundary else "--"), text)
    yield from (_at(found) for found in parts if is_sensitive(found["name"]))
    for found in _ELEMENT.finditer(text):
        if is_sensitive(found["name"], ""):
            yield _at(found)
    yield from _in_fields(text)


def _in_fields(text: str) -> Iterator[Credential]:
    for tag in _TAG.finditer(text):
        named = {it[1].lower(): it for it in _ATTRIBUTE.finditer(text, *tag.span())}
        names = (named[it]["value"] for it in ("name", "id", "type", "autocomplete") if it in named)
        given = named.get("value") or named.get("content")
        if given and any(is_sensitive(name, given["value"]) for name in names):
            yield _at(given)


def credentials(text: str, depth: int = 0) -> Iterator[Credential]:
    """Those in addresses, forms, multipart, JSON, markup and prose, however these are nested."""
    if depth > _MAX_NESTING:
        return
    yield from (_at(found, 0) for found in _BY_SHAPE.finditer(text))
    if _FORM.fullmatch(text) and ("&" in text or " " not in text):
        yield from _in_form(text, depth)
        return
    if "<" in text or "\n" in text:
        yield from _in_markup(text)
    position = 0
    for root in json_values.documents(text):
        yield from _in_prose(text, position, root.start, depth)
        yield from _in_json(text, root, depth)
        position = root.end
    yield from _in_prose(text, position, len(text), depth)


def hide_credentials(text: str) -> str:
    return _replaced(text, credentials(text))


def hide_by_shape(text: str) -> str:
    """Signed tokens and card numbers, which need no name beside them to be known."""
    cards = (it for it in _DIGITS.finditer(text) if is_card_number(it[0]))
    return _replaced(text, (_at(it, 0) for it in (*_BY_SHAPE.finditer(text), *cards)))


def redact_body(text: str) -> str:
    """As `hide_credentials`, where a lone `name=some words` is a form, not a sentence."""
    return _replaced(text, _in_form(text, 0) if _FORM.fullmatch(text) else credentials(text))


def redact_fields(markup: str) -> str:
    return _replaced(markup, _in_fields(markup))


def redact_header(name: str, value: str) -> str:
    return REDACTED if is_sensitive(name) else redact_urls(value)


def redact_urls(text: str) -> str:
    """For a record: hide the userinfo and all credential-like parameters of any URL in a text."""
    return _replaced(text, _in_addresses(text))


def shown_address(text: str) -> str:
    """For a result: as `redact_urls`, but `?key=tides` stays, since an agent may need it."""
    return _replaced(text, _in_addresses(text, sure=True))


def without_userinfo(typed: str) -> str:
    """For one address, which may be malformed."""
    return _TYPED_USERINFO.sub(r"\1", typed)
