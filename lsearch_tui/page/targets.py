"""From a ref or a selector to the one element that it means."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Frame, Page
from lsearch_tui.page import frames
from lsearch_tui.page.refs import Document, Refs, number_of
from lsearch_tui.page.retrying import not_yet, patiently

MAX_CANDIDATES = 10
MAX_SELECTOR_CHARS = 10_000


@dataclass(frozen=True)
class Found:
    """In a page script, `use("targets").element(hold)` is the element."""

    frame: Frame
    hold: str
    label: str  # as messages speak of it: the ref, or the selector in quotes
    role: str
    name: str

    def call(self, function: str, *args: Any, deadline: Deadline) -> Any:
        return self.frame.call(function, self.hold, *args, deadline=deadline)


@dataclass
class Target:
    """A ref, a selector or (None) the focused element, looked up afresh at each attempt."""

    page: Page
    refs: Refs
    text: str | None
    rules: SiteRules | None = None
    on_found: Callable[[Found], None] = lambda found: None
    _hold: str = field(default_factory=lambda: os.urandom(8).hex())

    def find(self, deadline: Deadline) -> Found:
        if self.text is None:
            found = self._focused(deadline)
        elif (number := number_of(self.text)) is not None:
            found = self._by_ref(number, deadline)
        else:
            found = self._by_selector(self.text, deadline)
        if reason := frames.refusal(found.frame, self.rules):
            raise LsearchError("site_blocked", reason)
        self.on_found(found)
        return found

    def wait(self, deadline: Deadline) -> Found:
        return patiently(self.page, deadline, lambda: self.find(deadline))

    def _found(self, frame: Frame, label: str, reply: dict[str, Any]) -> Found:
        return Found(frame, self._hold, label, reply["role"], reply["name"])

    def _by_ref(self, number: int, deadline: Deadline) -> Found:
        label = f"@e{number}"
        document, element_id = self.refs.address(number)
        if document.tab != self.page.id:
            raise LsearchError(
                "stale_ref",
                f"{label} is from another tab, {document.tab}.",
                "Take a snapshot of this tab, or go back to that one with `tabs use`.",
            )
        main = self.page.main
        every = [main] if document.frame == main.id else self.page.frames(deadline)
        frame = next((each for each in every if each.id == document.frame), None)
        if frame is None:
            raise LsearchError("stale_ref", f"{label} was in a frame that is gone.")
        address = {"book": self.refs.book, "token": document.token, "id": element_id}
        reply = frame.call("targets.byRef", self._hold, address, label, deadline=deadline)
        return self._found(frame, label, reply)

    def _focused(self, deadline: Deadline) -> Found:
        every, frame = self.page.frames(deadline), self.page.main
        while True:
            frame.reveal(deadline, listeners=False)
            children = {each.id: each for each in every if each.parent is frame}
            for child in children.values():
                with suppress(DocumentGone):
                    frame.introduce(child, deadline)
            inner = children and children.get(frame.call("owners.focusedFrame", deadline=deadline))
            if not inner:
                reply = frame.call("targets.byFocus", self._hold, deadline=deadline)
                return self._found(frame, "the focused element", reply)
            frame = inner

    def _by_selector(self, selector: str, deadline: Deadline) -> Found:
        """The top document has the first say; closed roots and frames are searched after it."""
        _check_selector(selector)
        label = f"`{one_line(selector, 200)}`"

        def search(frame: Frame, deadline: Deadline) -> dict[str, Any]:
            return dict(
                frame.call("targets.bySelector", self._hold, selector, label, deadline=deadline)
            )

        main = self.page.main
        matches = [(main, search(main, deadline))]
        if not matches[0][1]["shown"]:
            main.reveal(deadline, listeners=False)
            matches = [(main, search(main, deadline))]
        if not matches[0][1]["shown"]:
            for frame in readable_frames(self.page, self.rules, deadline):
                with skipping_faults(deadline) as share:
                    frame.reveal(share, listeners=False)
                    reply = search(frame, share)
                    reply["shown"] = reply["shown"] and frames.is_shown(frame, share)
                    matches.append((frame, reply))
        shown = [(frame, reply) for frame, reply in matches if reply["shown"]]
        matches = shown or [(frame, reply) for frame, reply in matches if reply["count"]]
        count = sum(reply["count"] for _, reply in matches)
        if count == 1:
            return self._found(matches[0][0], label, matches[0][1])
        if not count:
            raise not_yet("element_not_found", f"Nothing matches {label}.")
        if not shown:
            raise not_yet("element_not_visible", f"{label} matches {count} elements, none visible.")
        raise self._ambiguity(selector, label, count, [frame for frame, _ in shown], deadline)

    def _ambiguity(
        self, selector: str, label: str, count: int, where: list[Frame], deadline: Deadline
    ) -> LsearchError:
        listed: list[dict[str, str]] = []
        for frame in where[:MAX_CANDIDATES]:
            room = MAX_CANDIDATES - len(listed)
            reply = frame.call(
                "snapshot.candidates", self.refs.book, selector, room, deadline=deadline
            )
            document = Document(self.page.id, frame.id, reply["token"])
            ref = self.refs.numbering(document, reply["last"])
            listed += [{"ref": ref(entry.pop("id")), **entry} for entry in reply["entries"]]
        words = "; ".join(
            f'{one["ref"]} {one["role"]} "{one_line(one["name"], 60)}"'
            + (f' in "{one_line(one["context"], 60)}"' if one["context"] else "")
            for one in listed
        )
        more = f"; and {count - len(listed)} more" if count > len(listed) else ""
        return LsearchError(
            "element_ambiguous",
            f"{label} matches {count} visible elements: {words}{more}.",
            details={"candidates": listed},
        )


def _check_selector(selector: str) -> None:
    if len(selector) > MAX_SELECTOR_CHARS:
        raise LsearchError("too_large", f"A selector may have {MAX_SELECTOR_CHARS:,} characters.")
    if re.fullmatch(r"e[0-9]+", selector):
        raise LsearchError("invalid_argument", "A ref starts with @.", f"Write @{selector}.")


def readable_frames(page: Page, rules: SiteRules | None, deadline: Deadline) -> list[Frame]:
    """The frames below the top one that the rules allow."""
    inner = [frame for frame in page.frames(deadline) if frame.parent]
    return [frame for frame in inner if not frames.refusal(frame, rules)][: frames.MAX_FRAMES]


@contextmanager
def skipping_faults(deadline: Deadline) -> Iterator[Deadline]:
    """For work in one of many frames, which may go, crash or hang without failing the rest."""
    try:
        yield frames.share_of(deadline)
    except LsearchError as error:
        if error.code not in (*frames.FRAME_FAULTS, "stale_ref"):
            raise


def locate(page: Page, refs: Refs, target: str | None, deadline: Deadline) -> Found:
    """Wait for the one element that a ref or selector means. None means the focused one."""
    return Target(page, refs, target).wait(deadline)
