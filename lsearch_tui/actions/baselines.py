"""The texts that `read --diff` compares with."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Literal, TypedDict
from urllib.parse import unquote

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import shown_address
from lsearch_tui.catalogue.caller import WORKBENCH
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.reading import worker
from lsearch_tui.reading.model import PageContent, ReadOptions, Source
from lsearch_tui.storage.database import baseline_key, digest_of

Format = Annotated[Literal["markdown", "text"] | None, Param("Only those read in this format")]


class BaselineList(TypedDict):
    urls: list[str]


class Baseline(TypedDict):
    url: str
    text: str


def _owner(call: Call) -> str:
    """What the person reads stays theirs, also while they work in an agent's session."""
    return WORKBENCH if call.caller.is_person else call.session.name


def _keys(call: Call, format: str | None) -> list[list[str]]:
    """The words of each, oldest first."""
    keys = (key.split(" ") for key in call.hub.database.baseline_keys(_owner(call)))
    return [words for words in keys if format is None or format in words[1:2]]


@action("baselines list", effect=Effect.INSPECTS)
def list_baselines(call: Call, *, format: Format = None) -> BaselineList:
    """List the pages that `read --diff` remembers for this session."""
    listed = dict.fromkeys(words[0] for words in _keys(call, format))
    return {"urls": [url for url in listed if not call.rules.refusal(url)]}


@action("baselines show", effect=Effect.INSPECTS, example="https://example.com")
def show_baseline(
    call: Call, url: Annotated[str, Param("The page")], *, format: Format = None
) -> Baseline:
    """Show the text that the next `read --diff` of a page will be compared with."""
    call.rules.check(url := urls.complete(url))
    listed = unquote(url)  # The mark of redaction has just been escaped.
    keys = [
        it for it in _keys(call, format) if it[-1] == digest_of(url) or unquote(it[0]) == listed
    ]
    if not keys or (text := call.hub.database.baseline(_owner(call), " ".join(keys[-1]))) is None:
        hint = "Run `lsearch read URL --diff` to save one."
        raise LsearchError("invalid_argument", "There is no baseline for that page.", hint)
    return {"url": keys[-1][0], "text": text}


def read_changes(call: Call, source: Source, options: ReadOptions, way: str) -> PageContent:
    """A baseline is stored without credentials, whose absence must not show as a change."""

    def storable(line: str) -> str:
        return shown_address(call.hub.vault.scrub_record(line))

    def compared_with(baseline: str | None) -> tuple[PageContent, str | None]:
        asked = replace(options, baseline=baseline)
        found: tuple[PageContent, str | None] = worker.run(
            "read", source, asked, deadline=call.deadline
        )
        return found

    store, key = call.hub.database, baseline_key(source.url, way, call.hub.vault.scrub_record)
    page, text = compared_with(stored := store.baseline(_owner(call), key))
    if stored and page.get("diff") == "changed":
        lines = defaultdict(list)
        for line in reversed((text or compared_with(None)[1] or "").split("\n")):
            lines[storable(line)].append(line)
        restored = "\n".join(lines[it].pop() if lines[it] else it for it in stored.split("\n"))
        if restored != stored:
            page, text = compared_with(restored)
    if text is not None:
        store.save_baseline(_owner(call), key, "\n".join(map(storable, text.split("\n"))))
    return page
