"""What each site's pages write by themselves, so that the same can pass after an agent's input."""

import re
from collections import deque
from collections.abc import Callable
from urllib.parse import urlsplit

from lsearch_tui.base.bounded import Bounded
from lsearch_tui.base.credential_names import words_of
from lsearch_tui.network.sent_fields import SentField
from lsearch_tui.network.writes import Outgoing

_MAX_ENDPOINTS, _MAX_SAMPLES, _MAX_BYTES = 500, 20, 20_000
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MOMENT = re.compile(r"[12]\d{9}(\d{3}|\d{6})?(\.\d+)?|\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.Z+-]*")
_COUNTS = re.compile(r"(^| )(n|t|ts|seq|sequence|tick|beat|counter|time|elapsed|duration|ms|r)$")
_ISSUED_ANEW = re.compile(r"nonce|[cx]srf|(request|trace|span|correlation) ?id$")
_HEARTBEAT = re.compile(
    r"(/heart-?beat|/keep-?alive|^(/api|/v\d|/session)*/ping)/?$", re.IGNORECASE
)

Sample = dict[str, str]


def _changes_by_itself(field: SentField, outgoing: Outgoing) -> bool:
    """A clock, a counter, a nonce, or the address of the page."""
    name, value, page = words_of(field.short_name), field.value, outgoing.request.sender.page_url
    if _MOMENT.fullmatch(value) or _ISSUED_ANEW.search(name) or field.name == "_":
        return True
    is_count = _COUNTS.search(name) and _NUMBER.fullmatch(value)
    return bool(is_count) or value in (page, urlsplit(page).path)


def _sample(outgoing: Outgoing) -> Sample | None:
    body = outgoing.request.body
    if body is None or len(body) > _MAX_BYTES:
        return None
    sample: Sample = {}
    for field in outgoing.fields:  # A name may repeat.
        value = "\0" if _changes_by_itself(field, outgoing) else f"{field.value} {field.digest}"
        sample[field.name] = f"{sample[field.name]}\n{value}" if field.name in sample else value
    return sample


class Background:
    """An address alone proves nothing: a heartbeat may carry off what a click has queued."""

    def __init__(self) -> None:
        self._samples: Bounded[tuple[str, str], deque[Sample]] = Bounded(_MAX_ENDPOINTS)
        self._values: Bounded[tuple[str, str], dict[str, set[str]]] = Bounded(_MAX_ENDPOINTS)

    def learn(self, outgoing: Outgoing) -> None:
        samples = self._samples.setdefault(outgoing.place, deque(maxlen=_MAX_SAMPLES))
        if (sample := _sample(outgoing)) is not None and sample not in samples:
            samples.append(sample)
        seen = self._values.setdefault(outgoing.place, {})
        for field in outgoing.fields[:_MAX_SAMPLES]:
            if _NUMBER.fullmatch(field.value) and len(seen.setdefault(field.name, set())) < 2:
                seen[field.name].add(field.value)

    def explains(self, outgoing: Outgoing, is_typed: Callable[[str], bool]) -> bool:
        """Whether the page has sent just this by itself, but for what changes by itself."""
        if (sample := _sample(outgoing)) is None:
            return False
        # A counter that has been seen to count may well pass through a number that was typed.
        seen = self._values.get(outgoing.place, {})
        loose = (it for it in outgoing.fields if "\0" in sample[it.name])
        if any(is_typed(it.value) and len(seen.get(it.name, ())) < 2 for it in loose):
            return False
        if sample in self._samples.get(outgoing.place, ()):
            return True
        # A slow heartbeat may not have been heard before the input, but it says nothing.
        is_silent = outgoing.method == "POST" and set(sample.values()) <= {"\0"}
        return is_silent and bool(_HEARTBEAT.search(outgoing.path))
