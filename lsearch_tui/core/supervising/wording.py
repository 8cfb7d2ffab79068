"""A call in words that a person understands, with nothing secret in them."""

import re
from typing import Any

from lsearch_tui.base import urls
from lsearch_tui.base.redact import REDACTED, is_sensitive, redact_body, redact_urls
from lsearch_tui.base.text import one_line, printable
from lsearch_tui.core import catalogue, command_line
from lsearch_tui.core.call import Call
from lsearch_tui.core.params import Parameter

MAX_COMMAND_CHARS = 2000
_STRING_LITERAL = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*(?:\1|\\?$)""", re.DOTALL)


def _recordable(call: Call, parameter: Parameter) -> Any:
    value = call.params[parameter.name]
    if not value or not parameter.spec.private or parameter.name in call.disclosed:
        return value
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


def command(call: Call) -> str:
    params = {p.name: _recordable(call, p) for p in call.action.parameters}
    options = {"session": call.options.session, "target": call.options.target}
    return recorded(call, command_line.render(call.action, params, options), MAX_COMMAND_CHARS)


def visit_command(call: Call, url: str) -> str:
    params, options = {"url": url, "new_tab": True}, {"session": call.options.session}
    return recorded(call, command_line.render(catalogue.find("read"), params, options), 2000)


def recorded(call: Call, text: str, limit: int) -> str:
    return one_line(_clean(call, text), limit)


def _shown_header(line: str) -> str:
    name = line.partition(":")[0]
    return f"{name}: {REDACTED}" if is_sensitive(name) else line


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
        text = "\n".join(value) if isinstance(value, list) else str(value)
        if parameter.positional:
            lines.append(text)
        else:
            lines.append(parameter.flag if value is True else f"{parameter.flag} {text}")
    return printable("\n".join(lines)) or None
