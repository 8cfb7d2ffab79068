"""Waiting for something to be on the page, and extracting records from it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import Page
from lsearch_tui.page import frames
from lsearch_tui.page.retrying import NotYet, patiently
from lsearch_tui.page.targets import readable_frames, skipping_faults

_NOT_IN_A_NAME = set(" \t\n\f\r\"'<>/=")


def is_anywhere(
    page: Page, rules: SiteRules, deadline: Deadline, function: str, *args: Any
) -> bool:
    """Whether a test holds in the top document or in a frame that is shown."""
    if page.main.call(function, *args, deadline=deadline):
        return True
    page.main.reveal(deadline, listeners=False)
    if page.main.call(function, *args, deadline=deadline):
        return True
    for frame in readable_frames(page, rules, deadline):
        with skipping_faults(deadline) as share:
            frame.reveal(share, listeners=False)
            if frame.call(function, *args, deadline=share) and frames.is_shown(frame, share):
                return True
    return False


def wait_until(page: Page, deadline: Deadline, holds: Callable[[], bool], what: str) -> None:
    def attempt() -> None:
        if not holds():
            raise NotYet("timeout", f"Timed out waiting for {what}.")

    patiently(page, deadline, attempt)


class Field(NamedTuple):
    name: str
    selector: str | None
    source: str  # "text", "html", "url" (an attribute, made absolute) or "attribute"
    attribute: str | None = None


def parse_field(spec: str) -> Field:
    """`name=source` or `name=selector=>source`."""
    name, equals, rest = (part.strip() for part in spec.partition("="))
    selector, arrow, source = (part.strip() for part in rest.partition("=>"))
    if not arrow:
        selector, source = "", selector
    attribute = source.removeprefix("@")
    is_whole = name and equals and attribute and (selector or not arrow)
    if not is_whole or attribute.startswith((".", "#", "[")) or _NOT_IN_A_NAME & set(attribute):
        raise LsearchError(
            "invalid_argument",
            f"Not a field: {one_line(spec, 200)!r}.",
            "Write NAME=SOURCE or NAME=SELECTOR=>SOURCE, such as 'title=h2=>text'. "
            "A source is text, html, href, src or @attribute.",
        )
    if source in ("text", "html"):
        return Field(name, selector or None, source)
    kind = "url" if source in ("href", "src") else "attribute"
    return Field(name, selector or None, kind, attribute)


def parse_fields(specs: list[str]) -> list[Field]:
    fields = [parse_field(spec) for spec in specs]
    taken = {"index"}
    for field in fields:
        if field.name in taken:
            raise LsearchError(
                "invalid_argument",
                f"The name {one_line(field.name, 60)!r} is taken.",
                "Give each field its own name, other than `index`.",
            )
        taken.add(field.name)
    return fields


def extract(
    page: Page, selector: str, fields: list[Field], limit: int, deadline: Deadline
) -> tuple[list[dict[str, Any]], int]:
    """The records, and how many elements matched."""

    def attempt() -> Any:
        page.main.reveal(deadline, listeners=False)
        specs = [field._asdict() for field in fields]
        return page.main.call("extract.records", selector, specs, limit, deadline=deadline)

    found = patiently(page, deadline, attempt)
    names = [field.name for field in fields]
    records = [
        {"index": index, **dict(zip(names, row, strict=True))}
        for index, row in enumerate(found["rows"])
    ]
    return records, found["total"]
