"""What an action changed in a tab's documents."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import DocumentGone, Frame, Page, Watch
from lsearch_tui.page import frames, steps
from lsearch_tui.page.changes_text import ALERT, Difference
from lsearch_tui.page.refs import DocumentId, Refs
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import HeldElement, readable_frames

MOST_FRAMES = 6
_FRAME_SECONDS = 1.0
_REVEAL = "reveal"  # The page must be told which of its new elements listen, and be asked again.
# The page cannot be asked just now. That is the action's to find out, or comes after its success.
UNSEEN = (*frames.FRAME_FAULTS, "dialog_open", "target_not_found", "javascript_error", "too_large")


@dataclass
class Changes:
    url: str = ""
    differences: list[Difference] = field(default_factory=list)
    untold: int = 0
    is_busy: bool = False
    secrets: list[str] = field(default_factory=list)  # what secret fields have held
    is_new: bool = False  # Nothing was known of the top document, so its lines are all news.
    has_moved: bool = False  # to another address, since it was last seen


@contextmanager
def unless_unseen() -> Iterator[None]:
    try:
        yield
    except LsearchError as error:
        if error.code not in UNSEEN:
            raise


def prepare(page: Page, refs: Refs) -> None:
    """Just after the top document was revealed. Nothing waits for this."""
    steps.run_ahead(page.main, "", ("changes.prepare", refs.book))


class Observer:
    """It follows the top document, that site's frames, and the frame that is acted in."""

    def __init__(self, page: Page, refs: Refs, rules: SiteRules) -> None:
        self._page, self._refs, self._rules = page, refs, rules
        self._begun: set[str] = set()
        self.has_missed_start = self.has_service_worker = False
        self.secrets: list[str] = []  # what its secret fields held before the input
        self._edited: HeldElement | None = None
        self._ahead: tuple[Callable[[Deadline], Any], Watch] | None = None

    def _frames(self, deadline: Deadline) -> list[Frame]:
        site = owner_of(self._page.url)

        def is_followed(frame: Frame) -> bool:
            return not frame.url.startswith("http") or owner_of(frame.url) == site

        every = readable_frames(self._page, self._rules, deadline)
        acted_in = [it for it in every if it.id in self._begun]
        return list(dict.fromkeys([*acted_in, *filter(is_followed, every)]))[: MOST_FRAMES + 1]

    def _ask(
        self, frame: Frame, function: str, deadline: Deadline, *more: object, answer: Any = None
    ) -> Any:
        """`answer` is the page's first, if it has been asked already."""
        answer = answer or frame.call(function, self._refs.book, False, *more, deadline=deadline)
        if answer == _REVEAL:
            frame.reveal(deadline, listeners=True)
            answer = frame.call(function, self._refs.book, True, *more, deadline=deadline)
        return answer

    def _begin(self, frame: Frame, deadline: Deadline, answer: Any = None) -> bool:
        self._begun.add(frame.id)
        with unless_unseen():
            share = deadline.within(_FRAME_SECONDS) if frame.parent else deadline
            found = self._ask(frame, "changes.begin", share, answer=answer)
            self.secrets += found["secrets"]
            self.has_service_worker |= found["hasWorker"]
            return True
        return False

    @property
    def opening(self) -> Step:
        return "changes.open", self._refs.book

    def begin(self, opened: Answers, deadline: Deadline) -> None:
        """Before input, with what `opening` answered if it has run."""
        answer = (opened.values[0] or _REVEAL) if opened.values else None
        self.has_missed_start = not self._begin(self._page.main, deadline, answer)
        with unless_unseen():
            for frame in self._frames(deadline)[:MOST_FRAMES]:
                self._begin(frame, deadline)

    def aim_at(self, element: HeldElement, deadline: Deadline, *, is_edit: bool) -> None:
        """An edit's result gives its element's value, so that is no news."""
        self._edited = element if is_edit else None
        self._ahead = None  # An earlier try's report says nothing of this one.
        if element.frame.id not in self._begun:
            self._begin(element.frame, deadline)

    def report_ahead(self, watch: Watch) -> None:
        """The answer stands for as long as the watch stays quiet."""
        main, book = self._page.main, self._refs.book
        answer = main.ask_ahead("changes.report", book, False, self._hold_in(main), True)
        self._ahead = answer, watch

    def _answer_from_ahead(self, deadline: Deadline) -> Any:
        ahead, self._ahead = self._ahead, None
        answer = ahead and ahead[0](deadline)
        if not (ahead and ahead[1].is_quiet()):
            return None
        self._page.main.ask_ahead("changes.keep", self._refs.book)
        return answer

    def report(self, deadline: Deadline) -> Changes:
        while True:
            with suppress(DocumentGone):
                top = self._report(self._page.main, deadline, self._answer_from_ahead(deadline))
                break
            deadline.check("waiting for the page to stay put")
        changes = Changes(top["url"], is_new=top["isNew"], has_moved=top["hasMoved"])
        self._add(changes, self._page.main, top)
        for frame in () if changes.is_new else self._frames(deadline):
            with unless_unseen():
                share = deadline.within(_FRAME_SECONDS)
                part = self._report(frame, share)
                is_news = part["differences"] or part["passed"] or part["isBusy"]
                if (
                    is_news
                    and not frames.refusal(frame, self._rules)
                    and frames.is_shown(frame, share)
                ):
                    self._add(changes, frame, part)
        return changes

    def _hold_in(self, frame: Frame) -> str | None:
        return self._edited.hold if self._edited and self._edited.frame is frame else None

    def _report(self, frame: Frame, deadline: Deadline, answer: Any = None) -> Any:
        return self._ask(frame, "changes.report", deadline, self._hold_in(frame), answer=answer)

    def _add(self, changes: Changes, frame: Frame, part: dict[str, Any]) -> None:
        ref = self._refs.numbering(DocumentId(self._page.id, frame.id, part["token"]), part["last"])
        changes.untold += part["untold"]
        changes.secrets += part["secrets"]
        changes.is_busy |= part["isBusy"]
        changes.differences += (
            Difference("passed", ALERT, [text], None) for text in part["passed"]
        )
        for told in part["differences"]:
            now, was = (_with_refs(told.get(when), ref) for when in ("now", "was"))
            changes.differences.append(Difference(told["sign"], told["rank"], now, was))


def _with_refs(parts: list[Any] | None, ref: Callable[[int], str]) -> list[Any] | None:
    return parts and [
        it if isinstance(it, str) else it | {"ref": ref(it["id"]) if "id" in it else ""}
        for it in parts
    ]
