"""A call in words that a person understands, with nothing secret in them."""

import re
from dataclasses import asdict
from typing import Any

from lsearch_tui.base import urls
from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.redact import (
    REDACTED,
    hide_credentials,
    redact_body,
    redact_header,
    redact_urls,
    without_userinfo,
)
from lsearch_tui.base.text import one_line, printable, well_formed
from lsearch_tui.core import catalogue, command_line
from lsearch_tui.core.call import Call
from lsearch_tui.core.catalogue import Command
from lsearch_tui.core.params import Parameter

MAX_COMMAND_CHARS = 2000
_CUT_VALUE_CHARS, _CUT_LIST_ITEMS = 200, 10
# After a slash, which may begin a comment or a pattern, a quote need not begin a string.
_STRING_LITERAL = re.compile(
    r"""(["'`])(?:\\.|(?!\1)[^\\])*(?:\1|\\?$)|/(?=.*["'`]).*""", re.DOTALL
)
_PLAIN_ENDPOINT = re.compile(r"(\w+://)?[\w.:\[\]-]+/?")


def _recordable(call: Call, parameter: Parameter) -> Any:
    value = call.params[parameter.name]
    if value and parameter.spec.url:
        return without_userinfo(value)
    if not value or not parameter.spec.private:
        return value
    if parameter.name in call.disclosed:
        return value if parameter.many else hide_credentials(value[: 2 * MAX_COMMAND_CHARS])
    if call.action.name == "eval":  # A script's shape is worth keeping; its strings may be secret.
        return _STRING_LITERAL.sub(r"\1…\1", value[:MAX_COMMAND_CHARS])
    return [REDACTED] * len(value) if parameter.many else REDACTED


def _clean(call: Call, text: str) -> str:
    return redact_urls(call.without_secrets(text))


def address(call: Call, url: str) -> str:
    return one_line(re.sub("^https?://", "", _clean(call, url)).removesuffix("/"), 80)


def _in_words(call: Call, parameter: Parameter) -> str:
    value = _recordable(call, parameter)
    if subject := call.subjects.get(parameter.name):
        return one_line(_clean(call, subject), 100)
    if value is None:
        return ""
    if parameter.spec.url:
        return address(call, value)
    text = _clean(call, ", ".join(value) if parameter.many else str(value))
    quoted = parameter.spec.private and text != REDACTED and call.action.name != "eval"
    return f'"{one_line(text, 80)}"' if quoted else one_line(text, 80)


def summary(call: Call, page_url: str | None) -> str:
    action = call.action
    template = action.says(call.params) if callable(action.says) else action.says
    if template is None:
        template = " ".join(
            [action.name, *(f"{{{p.name}}}" for p in action.parameters if p.positional)]
        )
    words = {p.name: _in_words(call, p) for p in action.parameters if f"{{{p.name}}}" in template}
    text = " ".join(template.format_map(words).split())
    on_a_site = page_url and page_url.startswith("http") and not call.destination
    return f"{text} on {urls.site_of(page_url or '')}" if on_a_site else text


def _rendered(call: Call, action: Command, params: dict[str, Any], *, is_whole: bool = True) -> str:
    """Values are cleaned and cut before they are quoted, so neither can undo a quote."""
    options = asdict(call.options)
    if call.options.cdp and not _PLAIN_ENDPOINT.fullmatch(call.options.cdp):
        options["cdp"] = REDACTED
    given = [params, options]
    safe = map_strings(given, lambda it: well_formed(_clean(call, it)).replace("\0", ""))
    is_whole = is_whole and safe == map_strings(given, str) and REDACTED not in str(safe)
    line = command_line.render(action, *safe, incomplete=not is_whole)
    if len(line) <= MAX_COMMAND_CHARS:
        return line
    params, options = map_strings(safe, lambda it: one_line(it, _CUT_VALUE_CHARS))
    params = {k: v[:_CUT_LIST_ITEMS] if isinstance(v, list) else v for k, v in params.items()}
    return command_line.render(action, params, options, incomplete=True)


def command(call: Call) -> str:
    parameters = [p for p in call.action.parameters if not p.spec.prompted]
    params = {p.name: _recordable(call, p) for p in parameters}
    is_whole = all(params[name] == call.params[name] for name in params)
    # No command can name the workbench's session, so none has its work tab or its refs.
    if call.caller.is_person and call.page_url and not call.options.session:
        by_ref = any(p.spec.element and str(params[p.name]).startswith("@") for p in parameters)
        is_whole = is_whole and bool(call.named_tab) and not by_ref
    return _rendered(call, call.action, params, is_whole=is_whole)


def visit_command(call: Call, url: str) -> str:
    return _rendered(call, catalogue.find("read"), {"url": url, "new_tab": True})


def recorded(call: Call, text: str, limit: int) -> str:
    return one_line(_clean(call, text), limit)


def _shown_header(line: str) -> str:
    name, colon, value = line.partition(":")
    return f"{name}{colon} {redact_header(name, value.strip())}"


def payload(call: Call, *, hidden: bool) -> str | None:
    """For an approval card: all that would be typed, sent or run, in full."""
    lines = []
    for parameter in call.action.parameters:
        value, spec = call.params[parameter.name], parameter.spec
        if value in (None, parameter.default) or spec.element or spec.url or spec.tab:
            continue
        if hidden and spec.private:
            value = REDACTED
        elif parameter.name == "header":
            value = [_shown_header(line) for line in value]
        elif parameter.name == "body":
            value = redact_body(value)
        elif parameter.name in call.disclosed and not parameter.many:
            value = hide_credentials(value)
        text = "\n".join(value) if isinstance(value, list) else str(value)
        if parameter.positional:
            lines.append(text)
        else:
            lines.append(parameter.flag if value is True else f"{parameter.flag} {text}")
    return printable("\n".join(lines)) or None
