"""From a ref, words or a selector to the one element that it means."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NotRequired, TypedDict

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Frame, Page
from lsearch_tui.page import frames, steps, words
from lsearch_tui.page.refs import DocumentId, Refs
from lsearch_tui.page.retrying import NotYet, patiently
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.words import Words

MAX_CANDIDATES = 10
MAX_TARGET_CHARS = 10_000
AFTER_INPUT_SECONDS = 2.0  # in which a page may bring a control out with no sign of work
LONGEST_DOUBT_SECONDS = 5.0  # Some pages never stop showing work.


class Match(TypedDict):
    """What a lookup found in one frame. Only a ref is sure to match just one."""

    role: str
    name: str
    row: NotRequired[str | None]  # None for what no snapshot lists
    guess: NotRequired[str]
    hasTwin: NotRequired[bool]  # that the same words would fit
    count: NotRequired[int]
    shown: NotRequired[bool]
    rank: NotRequired[list[int]]  # of how well words fit, the best first
    isExact: NotRequired[bool]  # They would fit with `exact` too.
    part: NotRequired[Literal["name", "place"] | None]  # what the words are only some of
    near: NotRequired[list[dict[str, str]]]  # what has the name, but not the role or the place


@dataclass(frozen=True)
class HeldElement:
    """In a page script, `use("targets").element(hold)` is the element."""

    frame: Frame
    hold: str
    label: str  # as messages speak of it: the ref, or the words or selector in quotes
    role: str
    name: str
    row: str = ""
    said: Words | None = None  # what finds it, and nothing else, in its frame

    def run(self, *work: Step, deadline: Deadline) -> Answers:
        return steps.run(self.frame, self.hold, *work, deadline=deadline) if work else Answers([])

    def run_ahead(self, *work: Step) -> Callable[[Deadline], Answers]:
        return steps.run_ahead(self.frame, self.hold, *work)

    def call(self, function: str, *args: Any, deadline: Deadline) -> Any:
        return self.run((function, *args), deadline=deadline).last()

    def words_for_again(self, deadline: Deadline) -> str | None:
        """None if no words would tell it from others."""
        if not (self.said and (parent := self.frame.parent)):
            return words.written(self.said) if self.said else None
        frame = parent.call("words.frameName", self.frame.id, deadline=deadline)
        places = tuple(dict.fromkeys([*self.said.places, frame]))
        return words.written(replace(self.said, places=places)) if frame else None


_Checked = tuple[HeldElement, Answers | None]


@dataclass
class ElementTarget:
    """A ref, words, a selector or (None) the focused element, looked up afresh at each attempt."""

    page: Page
    refs: Refs
    text: str | None
    rules: SiteRules | None = None
    on_found: Callable[[HeldElement], None] = lambda found: None
    _hold: str = field(default_factory=lambda: os.urandom(8).hex())
    _doubted_until: float | None = None

    @property
    def is_found_in_one_call(self) -> bool:
        """As a ref or a selector mostly is."""
        if self.text is None or len(self.text) > MAX_TARGET_CHARS:
            return False
        return not (said := words.parse(self.text)) or said.ref is not None

    def find(self, deadline: Deadline) -> HeldElement:
        return self.find_and_check((), deadline)[0]

    def find_and_check(self, checks: Sequence[Step], deadline: Deadline) -> _Checked:
        """Also what `checks` answered, if the call that found the element could run them."""
        if self.text is None:
            found, checked = self._focused(checks, deadline)
        elif len(self.text) > MAX_TARGET_CHARS:
            raise LsearchError("too_large", f"A target may have {MAX_TARGET_CHARS:,} characters.")
        elif not (said := words.parse(self.text)):
            found, checked = self._by_selector(self.text, checks, deadline)
        elif said.ref is None:
            found, checked = self._by_words(said, f"`{one_line(self.text, 200)}`", deadline), None
        else:
            name = None if said.is_guess else said.name
            found, checked = self._by_ref(said.ref, name, checks, deadline)
        if reason := frames.refusal(found.frame, self.rules):
            raise LsearchError("site_blocked", reason)
        self.on_found(found)
        return found, checked

    def wait(self, deadline: Deadline) -> HeldElement:
        return patiently(self.page, deadline, lambda: self.find(deadline))

    def _held(self, frame: Frame, label: str, match: Match) -> HeldElement:
        role, name, row = match["role"], match["name"], match.get("row")
        guess, is_alone = match.get("guess", ""), row is not None and not match.get("hasTwin")
        said = (
            Words(None, role, name or guess, bool(guess), (row or "",), True) if is_alone else None
        )
        return HeldElement(frame, self._hold, label, role, name, row or "", said)

    def _look_up(
        self, frame: Frame, label: str, lookup: Step, checks: Sequence[Step], deadline: Deadline
    ) -> _Checked:
        """A frame is not touched before the rules and the frames above it have had their say."""
        work = [lookup] if frame.parent else [lookup, *checks]
        answers = steps.run(frame, self._hold, *work, deadline=deadline)
        match, *checked = answers.values or answers.last()
        found = self._held(frame, label, match)
        return found, None if frame.parent else Answers(checked, answers.failure)

    def _by_ref(
        self, number: int, name: str | None, checks: Sequence[Step], deadline: Deadline
    ) -> _Checked:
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
        lookup = ("targets.byRef", address, label, name)
        return self._look_up(frame, label, lookup, checks, deadline)

    def _by_words(self, said: Words, label: str, deadline: Deadline) -> HeldElement:
        """Every frame has its say, since a better fit or a second one may be in any."""
        sought: dict[Frame, dict[str, object]] = {}

        def search(frame: Frame, deadline: Deadline) -> Match:
            frame.reveal(deadline, listeners=True)
            name = frame.parent and frame.parent.call(
                "words.frameName", frame.id, deadline=deadline
            )
            sought[frame] = {**asdict(said), "frame": name}
            match: Match = frame.call(
                "words.find", self._hold, sought[frame], label, deadline=deadline
            )
            return match

        matches = {self.page.main: search(self.page.main, deadline)}
        for frame in readable_frames(self.page, self.rules, deadline):
            with skipping_faults(deadline) as share, suppress(DocumentGone):
                if frames.is_shown(frame, share):
                    matches[frame] = search(frame, share)
        rank = min((it["rank"] for it in matches.values() if it["count"]), default=None)
        if rank is None:
            near = "; ".join([_in_words(one) for it in matches.values() for one in it["near"]][:4])
            others = f" There is {near}." if near else ""
            raise NotYet("element_not_found", f"Nothing visible matches {label}.{others}")
        best = [frame for frame, match in matches.items() if match["rank"] == rank]
        best = best[:1] if said.is_exact and best[0] is self.page.main else best
        if self._may_be_bettered(best[0], matches[best[0]], deadline):
            problem = f"{label} matches only in part, and the page is still changing."
            raise NotYet("element_not_found", problem)
        if (count := sum(matches[frame]["count"] for frame in best)) == 1:
            found = self._held(best[0], label, match := matches[best[0]])
            if found.said and match["isExact"]:  # The agent has left out what may change.
                return replace(found, said=replace(said, is_exact=True))
            return found
        asked = {frame: sought[frame] for frame in best}
        raise self._ambiguity("words.candidates", asked, label, count, deadline)

    def _may_be_bettered(self, frame: Frame, match: Match, deadline: Deadline) -> bool:
        """A part of one name must not stand in for the whole of another that is on its way."""
        if not match["part"]:
            return False
        page, now = self.page, time.monotonic()
        if self._doubted_until is None:
            self._doubted_until = now + min(LONGEST_DOUBT_SECONDS, deadline.remaining() * 0.7)
        if now >= self._doubted_until:
            return False
        if page.is_requesting(lately=AFTER_INPUT_SECONDS if match["part"] == "name" else 0):
            return True
        return any(it.call("work.isWorking", deadline=deadline) for it in {page.main, frame})

    def _focused(self, checks: Sequence[Step], deadline: Deadline) -> _Checked:
        every, frame = self.page.frames(deadline), self.page.main
        while True:
            frame.reveal(deadline, listeners=False)
            children = {each.id: each for each in every if each.parent is frame}
            for child in children.values():
                with suppress(DocumentGone):
                    frame.introduce(child, deadline)
            inner = children and children.get(frame.call("owners.focusedFrame", deadline=deadline))
            if not inner:
                lookup = ("targets.byFocus",)
                return self._look_up(frame, "the focused element", lookup, checks, deadline)
            frame = inner

    def _by_selector(self, selector: str, checks: Sequence[Step], deadline: Deadline) -> _Checked:
        """The top document has the first say; closed roots and frames are searched after it."""
        label = f"`{one_line(selector, 200)}`"
        main, lookup = self.page.main, ("targets.bySelector", selector, label)

        def search(frame: Frame, deadline: Deadline) -> Match:
            match: Match = steps.run(frame, self._hold, lookup, deadline=deadline).last()
            return match

        # The text that is meant for another site's frame must not be shown to this page.
        work = [("targets.isOnlyMatch",), *checks] if self.page.isolates_scripts else []
        first = steps.run(main, self._hold, lookup, *work, deadline=deadline)
        match, *checked = first.values or first.last()
        if checked and checked.pop(0):
            return self._held(main, label, match), Answers(checked, first.failure)
        matches: list[tuple[Frame, Match]] = [(main, match)]
        if not match["shown"]:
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
            return self._held(matches[0][0], label, matches[0][1]), None
        if not count:
            raise NotYet("element_not_found", f"Nothing matches {label}.")
        if not shown:
            raise NotYet("element_not_visible", f"{label} matches {count} elements, none visible.")
        asked = {frame: selector for frame, _ in shown}
        raise self._ambiguity("snapshot.candidates", asked, label, count, deadline)

    def _ambiguity(
        self, lister: str, asked: Mapping[Frame, object], label: str, count: int, deadline: Deadline
    ) -> LsearchError:
        listed: list[dict[str, str]] = []
        for frame, sought in list(asked.items())[:MAX_CANDIDATES]:
            room = MAX_CANDIDATES - len(listed)
            reply = frame.call(lister, self.refs.book, sought, room, deadline=deadline)
            document = DocumentId(self.page.id, frame.id, reply["token"])
            ref = self.refs.numbering(document, reply["last"])
            listed += [{"ref": ref(entry.pop("id")), **entry} for entry in reply["entries"]]
        each = "; ".join(f"{one['ref']} {_in_words(one)}" for one in listed)
        more = f"; and {count - len(listed)} more" if count > len(listed) else ""
        return LsearchError(
            "element_ambiguous",
            f"{label} matches {count} visible elements: {each}{more}.",
            details={"candidates": listed},
        )


class WholePage(ElementTarget):
    """For a gesture that needs no element."""

    def find_and_check(self, checks: Sequence[Step], deadline: Deadline) -> _Checked:
        return HeldElement(self.page.main, "", "the page", "", ""), Answers([])


def _in_words(one: Mapping[str, str]) -> str:
    name, place = (
        json.dumps(one_line(one[it], 60), ensure_ascii=False) for it in ("name", "context")
    )
    return f"{one['role']} {name}" + (f" in {place}" if one["context"] else "")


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


def locate(page: Page, refs: Refs, target: str | None, deadline: Deadline) -> HeldElement:
    """Wait for the one element that a target means. None means the focused one."""
    return ElementTarget(page, refs, target).wait(deadline)
