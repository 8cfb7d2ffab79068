"""Whether a request changes anything at its site, and which of the site's doings it is."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from lsearch_tui.base import acting_links, urls
from lsearch_tui.browser.page import METHOD_OVERRIDE, READ_METHODS
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.network.sent_fields import SentField, body_fields, parsed_json, query_fields

_LONGEST_QUERY = 100_000
_OF_GRAPHQL = frozenset({"query", "variables", "operationName", "extensions", "id", "documentId"})
_NAMES_AN_OPERATION = ("operationName", "sha256Hash", "doc_id", "documentId", "queryId")
_COMMAND_HEADER = re.compile(r"action|operation|command|rpc|route|-target$|friendly-name")
# They only count visits and faults, and hold no account of the person's.
_MEASURING = re.compile(
    r"(^|\.)(google-analytics\.com|analytics\.google\.com|doubleclick\.net|clarity\.ms|nr-data\.net"
    r"|ingest(\.\w+)?\.sentry\.io|browser-intake-datadoghq\.(com|eu)|cloudflareinsights\.com"
    r"|api\.segment\.io|api(-js)?\.mixpanel\.com|api2?\.amplitude\.com|bat\.bing\.com)$"
)


def _operations(document: object) -> list[tuple[str, str]] | None:
    """The kind of each and what it asks for, or None if this is not GraphQL."""
    if not isinstance(document, str) or "{" not in document or len(document) > _LONGEST_QUERY:
        return None
    import graphql

    try:
        definitions = graphql.parse(document, no_location=True).definitions
    except (graphql.GraphQLSyntaxError, RecursionError):
        return None
    found = []
    for it in definitions:
        if isinstance(it, graphql.OperationDefinitionNode):
            fields = (
                one for one in it.selection_set.selections if isinstance(one, graphql.FieldNode)
            )
            found.append((it.operation.value, " ".join(one.name.value for one in fields)))
    return found or None


@dataclass(frozen=True)
class Outgoing:
    """A paused request, read for its meaning."""

    request: PausedRequest

    @cached_property
    def fields(self) -> list[SentField]:
        request = self.request
        body = body_fields(request.body, request.headers.get("content-type", ""))
        return [
            *(body if request.kind != "websocket" else ()),
            *query_fields(request.url),
            *self._headers,
        ]

    @cached_property
    def _headers(self) -> list[SentField]:
        """Those that say what is to be done."""
        named = sorted(it for it in self.request.headers.items() if _COMMAND_HEADER.search(it[0]))
        return [SentField(name, value) for name, value in named if "transaction" not in name]

    @cached_property
    def method(self) -> str:
        """As the server will take it."""
        headers = self.request.headers
        named = [value for name, value in headers.items() if METHOD_OVERRIDE.fullmatch(name)]
        if self.request.method == "POST":
            named += [it.value for it in self.fields if it.name == "_method"]
        return next(iter(named), self.request.method).upper()[:12]

    @cached_property
    def operations(self) -> list[tuple[str, str]] | None:
        """Those of a request that is GraphQL and nothing else."""
        request = self.request
        found = [_operations(it.value) for it in query_fields(request.url) if it.name == "query"]
        text = (request.body or b"")[: 4 * _LONGEST_QUERY].decode(errors="replace")
        is_form = "urlencoded" in request.headers.get("content-type", "")
        if calls := parsed_json(text) or (is_form and dict(parse_qsl(text))):
            for call in calls if isinstance(calls, list) else [calls]:
                is_plain = isinstance(call, dict) and call.keys() <= _OF_GRAPHQL
                found.append(_operations(call.get("query")) if is_plain else None)
        elif request.body != b"":
            is_bare = request.headers.get("content-type", "").startswith("application/graphql")
            found.append(_operations(text) if is_bare else None)
        return [one for it in found for one in it or ()] if found and all(found) else None

    @cached_property
    def writes(self) -> bool:
        is_read = {self.method, self.request.method} <= READ_METHODS
        if is_read and "mutation" not in self.request.url:
            return False
        if self.operations and (is_read or self.method == "POST"):
            return any(kind == "mutation" for kind, _ in self.operations)
        return not is_read

    @property
    def only_measures(self) -> bool:
        return bool(_MEASURING.search(urlsplit(self.request.url).hostname or ""))

    @property
    def path(self) -> str:
        return urlsplit(self.request.url).path

    @cached_property
    def endpoint(self) -> str:
        """Within its origin. One address may serve many commands, and each is an endpoint."""
        commands = [f"{kind} {name}" for kind, name in self.operations or ()] or [
            f"{it.short_name}={it.value[:64]}" for it in self.fields if self._is_command(it)
        ]
        return f"{self.method} {self.path}" + (f" ({', '.join(commands)})" if commands else "")

    def _is_command(self, field: SentField) -> bool:
        is_word = re.fullmatch(r"[^\W\d][\w./:-]{0,60}", field.value)
        is_named = field.short_name in _NAMES_AN_OPERATION or field in self._headers
        return is_named or bool(is_word and acting_links.names_a_command(field.name))

    @property
    def place(self) -> tuple[str, str]:
        return urls.origin_of(self.request.url), self.endpoint

    @property
    def identity(self) -> tuple[tuple[str, str], tuple[SentField, ...]]:
        """Equal for a request and its retries, though a multipart's boundary changes."""
        return self.place, tuple(self.fields)
