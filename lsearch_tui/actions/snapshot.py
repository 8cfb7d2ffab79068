"""Listing a page's elements."""

from typing import Annotated, Literal, NotRequired, TypedDict

from lsearch_tui.base.redact import shown_address
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.page import changes, snapshot_diff
from lsearch_tui.page.snapshot import Element, UnreadFrame, take_snapshot
from lsearch_tui.page.snapshot_diff import Removed


class Listing(TypedDict):
    url: str
    title: str
    elements: list[Element]
    total: int
    truncated: bool
    removed: NotRequired[list[Removed]]
    unreadFrames: NotRequired[list[UnreadFrame]]
    stoppedAt: NotRequired[str]


class Snapshot(TypedDict):
    snapshot: Listing


@action(
    "snapshot",
    effect=Effect.READS,
    example="--format text",
    says="list the page's elements",
    followed=True,
)
def snapshot(
    call: Call,
    *,
    all: Annotated[bool, Param("Add headings, landmarks and whatever has a role")] = False,
    limit: Annotated[int, Param("The most elements to list")] = 250,
    within: Annotated[str | None, Param("List only what is inside this element", "EL")] = None,
    match: Annotated[str | None, Param("List only what mentions this text", "TEXT")] = None,
    diff: Annotated[bool, Param("List only what changed since the last snapshot")] = False,
    format: Annotated[Literal["json", "text"], Param("text is a short line for each")] = "json",
) -> Snapshot:
    """List what can be clicked, filled or dragged, each with a ref such as @e3.

    Frames and shadow roots are included. An element keeps its ref for as long as it is there and
    means the same; after that the ref gives `stale_ref`, and never another element.
    """
    with call.tabs.work() as page:
        taken = take_snapshot(
            page, call.session.refs, call.deadline, everything=all, within=within, rules=call.rules
        )
        since = (call.session.refs.baseline(page.id) or {}) if diff else None
        chosen = snapshot_diff.select(taken, match, limit, since, all)
        call.session.refs.keep_baseline(page.id, chosen.baseline)
        if within is None:
            changes.prepare(page, call.session.refs)
    is_cut = chosen.total > len(chosen.elements) + len(chosen.removed)
    listing: Listing = {
        "url": shown_address(taken.url),
        "title": taken.title,
        "elements": chosen.elements,
        "total": chosen.total,
        "truncated": is_cut or bool(taken.cut),
    }
    if diff:
        listing["removed"] = chosen.removed
    if taken.unread_frames:
        listing["unreadFrames"] = taken.unread_frames
    if taken.cut:
        listing["stoppedAt"] = taken.cut
    return {"snapshot": listing}
