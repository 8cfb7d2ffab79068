"""Knowing a draft again once its first save has given its page another address."""

import re
import time
from dataclasses import dataclass, field

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.network.writes import Outgoing
from lsearch_tui.supervision.inputs import Inputs, Typed


@dataclass
class _Draft:
    url: str
    endpoint: str
    fields: set[tuple[str, str]]
    at: float = field(default_factory=time.monotonic)
    moved_to: str | None = None


def _saves_own_page(outgoing: Outgoing) -> bool:
    request = outgoing.request
    is_own = request.url == request.sender.page_url.partition("#")[0]
    return is_own and request.kind != "document" and outgoing.endpoint == f"POST {outgoing.path}"


def _names(fields: set[tuple[str, str]]) -> set[str]:
    """The outermost, since what a rich field holds changes its shape."""
    return {re.split(r"[.[]", name)[0] for name, _ in fields}


class Drafts:
    """An editor posts its form to its own address, takes the new draft's, and posts it there."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._by_document: Bounded[tuple[str, int], _Draft] = Bounded(20)

    def follow(self, outgoing: Outgoing, typed: list[Typed]) -> str | None:
        """The endpoint at which this very form was first saved, if that was another."""
        if not _saves_own_page(outgoing):
            return None
        request, fields = outgoing.request, {(it.name, it.value) for it in outgoing.fields}
        document = request.sender.tabs[0], request.sender.document
        first = self._by_document.get(document)
        if first and first.url != request.url and _names(first.fields) <= _names(fields):
            if not first.moved_to and self._has_moved_by_itself(first, fields, typed):
                first.moved_to = request.url
            if first.moved_to == request.url:
                return first.endpoint
        self._by_document[document] = _Draft(request.url, outgoing.endpoint, fields)
        return None

    def _has_moved_by_itself(
        self, first: _Draft, fields: set[tuple[str, str]], typed: list[Typed]
    ) -> bool:
        """With text that an agent typed at the old address, and only there, still in its field."""
        old = [it for it in typed if it.page_url.partition("#")[0] == first.url and it.is_telling]
        new = [it for it in typed if it not in old]
        is_kept = any(
            any(it.is_in(value) for it in old) and not any(it.is_in(value) for it in new)
            for _, value in first.fields & fields
        )
        return is_kept and not self._inputs.may_have_led_on(first.url, first.at)
