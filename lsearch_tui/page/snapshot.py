"""The elements of a tab, across its frames, each with its ref."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, TypedDict, cast

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import DocumentGone, Frame, Page, is_error_page
from lsearch_tui.page import frames, steps
from lsearch_tui.page.frames import Matrix
from lsearch_tui.page.refs import DocumentId, Refs
from lsearch_tui.page.retrying import patiently
from lsearch_tui.page.targets import ElementTarget, HeldElement


class Bounds(TypedDict):
    x: int
    y: int
    width: int
    height: int


class Element(TypedDict):
    ref: str
    role: str
    name: str
    text: str
    tag: str
    href: str | None
    value: str | None
    bounds: Bounds
    guessedName: NotRequired[str]
    context: NotRequired[str]
    frame: NotRequired[str]
    type: NotRequired[str]
    checked: NotRequired[bool | str]
    pressed: NotRequired[bool | str]
    expanded: NotRequired[bool]
    selected: NotRequired[bool]
    disabled: NotRequired[bool]
    readonly: NotRequired[bool]
    required: NotRequired[bool]
    invalid: NotRequired[bool]
    error: NotRequired[str]
    description: NotRequired[str]
    placeholder: NotRequired[str]
    popup: NotRequired[str]
    current: NotRequired[str | bool]
    sort: NotRequired[str]
    level: NotRequired[int]
    min: NotRequired[float]
    max: NotRequired[float]
    busy: NotRequired[bool]
    focused: NotRequired[bool]
    inert: NotRequired[bool]
    options: NotRequired[list[str]]
    optionCount: NotRequired[int]
    multiple: NotRequired[bool]
    clickable: NotRequired[bool]
    hoverable: NotRequired[bool]
    draggable: NotRequired[bool]
    dropZone: NotRequired[bool]
    scrollable: NotRequired[bool]
    selector: NotRequired[str | None]
    change: NotRequired[str]


class UnreadFrame(TypedDict):
    url: str
    name: str
    reason: str


Part = str | Mapping[str, Any]  # text, or an element
FOR_A_LOOK = frozenset(("hasLines", "isUnnamed", "isDescribedInSight"))


class Line(NamedTuple):
    parts: list[Part]
    seen: list[float] | None  # from where to where it is on screen, as shares
    rank: int


class Place(TypedDict):
    screens: list[float]  # above and below
    status: int | None
    isBlocked: bool


def as_listed(element: Element) -> Element:
    """Without what only says how a look prints it."""
    for key in FOR_A_LOOK.intersection(element):
        del cast(dict[str, object], element)[key]
    return element


@dataclass
class PageElements:
    url: str = ""
    title: str = ""
    elements: list[Element] = field(default_factory=list)
    outside: set[str] = field(default_factory=set)  # the refs that are not `within` the scope
    extras: set[str] = field(default_factory=set)  # the refs that only `everything` lists
    unread_frames: list[UnreadFrame] = field(default_factory=list)
    cut: str | None = None  # the limit that ended the search early
    # Only with text:
    lines: list[Line] = field(default_factory=list)
    place: Place = field(default_factory=lambda: Place(screens=[], status=None, isBlocked=False))
    passed: list[str] = field(default_factory=list)  # messages that came and went unseen
    is_busy: bool = False
    secrets: list[str] = field(default_factory=list)  # what secret fields have held


@dataclass
class _Survey:
    page: Page
    refs: Refs
    options: dict[str, bool]
    with_text: bool
    scope: HeldElement | None
    rules: SiteRules | None
    every: list[Frame]
    snapshot: PageElements = field(default_factory=PageElements)
    frames_read: int = 0

    def read(self, frame: Frame, deadline: Deadline, band: object = None) -> dict[str, Any]:
        frame.reveal(deadline, listeners=True)
        for child in self.every:
            if child.parent is frame:
                with suppress(DocumentGone):
                    frame.introduce(child, deadline)
        within = self.scope.hold if self.scope and self.scope.frame is frame else None
        options = {**self.options, "within": within, "band": band}
        take = "look.take" if self.with_text else "snapshot.take"
        if within:  # The scope may be lost by now, which is worth another try.
            return dict(steps.run(frame, self.refs.book, (take, options), deadline=deadline).last())
        return dict(frame.call(take, self.refs.book, options, deadline=deadline))

    def add(
        self,
        frame: Frame,
        part: dict[str, Any],
        deadline: Deadline,
        matrix: Matrix,
        name: str,
        is_outside: bool,
    ) -> list[Line]:
        """Add its elements, and return its lines."""
        snapshot = self.snapshot
        ref = self.refs.numbering(DocumentId(self.page.id, frame.id, part["token"]), part["last"])
        snapshot.cut = snapshot.cut or part["cut"]
        is_outside = is_outside and not (self.scope and self.scope.frame is frame)
        framed: dict[int, list[Line]] = {}
        part["entries"] = [_unpacked(it, ref) if type(it) is list else it for it in part["entries"]]
        for number, entry in enumerate(part["entries"]):
            outside = entry.pop("isOutside", False) or is_outside
            if "isFrame" in entry:
                framed[number] = self._add_frame(entry, deadline, matrix, outside)
                continue
            if outside:
                snapshot.outside.add(entry["ref"])
            if entry.pop("isExtra", False):
                snapshot.extras.add(entry["ref"])
            if frame.parent:
                entry["frame"] = name
                box = matrix.box(**entry["bounds"])
                entry["bounds"] = {side: round(size) for side, size in vars(box).items()}
            snapshot.elements.append(entry if self.with_text else as_listed(entry))
        if not self.with_text:
            return []
        snapshot.secrets += part["secrets"]
        if not is_outside:
            snapshot.is_busy |= part["isBusy"]
            snapshot.passed += part["passed"]
        return _lines(part, framed, is_outside)

    def _add_frame(
        self, marker: dict[str, Any], deadline: Deadline, matrix: Matrix, is_outside: bool
    ) -> list[Line]:
        frame = next((each for each in self.every if each.id == marker["frame"]), None)
        url = frame.url if frame else marker["url"]
        part = self._read_frame(frame, marker, deadline) if frame else "It has not loaded yet."
        if isinstance(part, str):
            self.snapshot.unread_frames.append({"url": url, "name": marker["name"], "reason": part})
            unread = f"(a frame of {urls.site_of(url)} was not read. {part})"
            return [] if is_outside else [Line([unread], None, 0)]
        assert frame
        name = marker["name"] or part["title"][:80] or urls.site_of(url)
        lines = self.add(frame, part, deadline, matrix.around(marker["matrix"]), name, is_outside)
        if not lines:
            return []
        opening, closing = f"(frame: {name})", "(end of frame)"
        return [Line([opening], lines[0].seen, 0), *lines, Line([closing], lines[-1].seen, 0)]

    def _read_frame(
        self, frame: Frame, marker: dict[str, Any], deadline: Deadline
    ) -> dict[str, Any] | str:
        """The frame's part, or the reason why there is none."""
        self.frames_read += 1
        if self.frames_read > frames.MAX_FRAMES:
            return f"Only {frames.MAX_FRAMES} frames are read."
        if reason := frames.refusal(frame, self.rules):
            return reason
        try:
            part = self.read(frame, frames.share_of(deadline), marker.get("band"))
        except LsearchError as error:
            if error.code not in frames.FRAME_FAULTS:
                raise
            return "It does not answer." if error.code == "timeout" else error.message
        if is_error_page(part["url"]):
            return "It failed to load, or refuses to be framed."
        return "It has not loaded yet." if part["isPending"] else part


def _unpacked(packed: list[Any], ref: Callable[[int], str]) -> dict[str, Any]:
    number, role, name, text, tag, href, value, x, y, width, height, rest = packed
    return {
        "ref": ref(number),
        "role": role,
        "name": name,
        "text": name if text is None else text,
        "tag": tag,
        "href": href,
        "value": value,
        "bounds": {"x": x, "y": y, "width": width, "height": height},
        **rest,
    }


def _lines(part: dict[str, Any], framed: dict[int, list[Line]], is_outside: bool) -> list[Line]:
    """A document's lines, with each frame's where the frame is."""
    entries, lines = part["entries"], []
    for parts, seen, rank in part["lines"]:
        if (inner := framed.get(parts[-1])) is not None:
            lines += inner
        elif not is_outside:
            lines.append(
                Line([it if isinstance(it, str) else entries[it] for it in parts], seen, rank)
            )
    return lines


def _tell_frames_apart(elements: list[Element]) -> None:
    """Each frame gives context only among its own elements."""

    def key(element: Element) -> tuple[str, str, str]:
        return element["role"], element["name"], element.get("context", "")

    counts = Counter(map(key, elements))
    for element in elements:
        if "frame" in element and counts[key(element)] > 1:
            element["context"] = f"{element['frame']} {element.get('context', '')}".strip()


def take_snapshot(
    page: Page,
    refs: Refs,
    deadline: Deadline,
    *,
    everything: bool = False,
    within: str | None = None,
    selectors: bool = False,
    with_text: bool = False,
    rules: SiteRules | None = None,
) -> PageElements:
    """Every element that can be acted on. `selectors` adds a CSS selector, unique in its frame."""
    scope = None if within is None else ElementTarget(page, refs, within, rules)

    def attempt() -> PageElements:
        found = scope.find(deadline) if scope else None
        options = {"all": everything, "selectors": selectors}
        survey = _Survey(page, refs, options, with_text, found, rules, page.frames(deadline))
        part = survey.read(page.main, deadline)
        survey.snapshot.url, survey.snapshot.title = part["url"], part["title"]
        survey.snapshot.place = part.get("place", survey.snapshot.place)
        survey.snapshot.lines = survey.add(
            page.main, part, deadline, Matrix(), "", is_outside=found is not None
        )
        if survey.frames_read:
            _tell_frames_apart(survey.snapshot.elements)
        return survey.snapshot

    return patiently(page, deadline, attempt)
