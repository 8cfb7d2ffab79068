"""An action's turn at a page, from before its input to the account of what that did."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar, cast

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import Followed, Page, Watch
from lsearch_tui.core import looking
from lsearch_tui.core.call import Call
from lsearch_tui.network.sent import as_sent
from lsearch_tui.page import changes_text, gestures
from lsearch_tui.page.changes import UNSEEN, Observer
from lsearch_tui.page.consequences import Consequences, consequences
from lsearch_tui.page.prompts import Prompts
from lsearch_tui.page.steps import Answers, Step
from lsearch_tui.page.targets import ElementTarget, HeldElement

T = TypeVar("T")
R = TypeVar("R", bound=Consequences)
_ANSWER_SECONDS = 0.4  # for a quick answer to what the input asked; a slower one is `busy`
_SEEING_SECONDS = 5.0
_MOST_SECRETS = 10  # so that no page crowds the agent's own out of the vault


class Acted(looking.WithLook, Generic[T]):
    result: T


class Act(gestures.Witness):
    def __init__(self, call: Call, page: Page) -> None:
        self._call, self.page, self._url = call, page, page.url
        self._observer = Observer(page, call.session.refs, call.rules)
        self._prompts = Prompts(page)
        self._has_begun = self._is_whole_action = False
        self._secrets: list[str] = []
        self.followed = Followed()

    def _for_seeing(self) -> Deadline:
        deadline = self._call.deadline
        return deadline.within(min(_SEEING_SECONDS, deadline.remaining() / 2))

    def perform(self, gesture: gestures.Gesture[T], target: ElementTarget | None = None) -> T:
        """On the call's `element`, unless another target is given."""
        call = self._call
        self._is_whole_action = target is None
        target = target or call.target(self.page)
        self.followed, result = gestures.perform(target, gesture, call.deadline, self)
        return result

    def opening(self) -> Sequence[Step]:
        return () if self._has_begun else (self._observer.opening,)

    def begin(self, opened: Answers) -> None:
        self._has_begun = True
        self._observer.begin(opened, self._for_seeing())

    def before(self, element: HeldElement) -> None:
        if self._is_whole_action:
            is_edit = self._call.action.gesture == "edit"
            self._observer.aim_at(element, self._for_seeing(), is_edit=is_edit)
            self._prepare_record()

    def after(self, watch: Watch) -> None:
        call, page = self._call, self.page
        waits = call.params.get("look") or page.is_requesting() or call.attendance.held
        if self._is_whole_action and not waits and looking.may_read(call, page.url):
            self._observer.report_ahead(watch)
            call.private.look_ahead(page, watch.is_quiet)

    def _prepare_record(self) -> None:
        """The page may send what it filled in itself, or have a worker send out of sight."""
        call, observer = self._call, self._observer
        for secret in observer.secrets[-_MOST_SECRETS:]:
            call.hub.vault.keep_off_record(secret)
        is_watched = call.admission.mode != "allow"
        if self.page.has_free_worker() or (observer.has_service_worker and not is_watched):
            call.record.sees_no_sends()

    def done(self, result: R) -> Acted[R]:
        """The action's own result, with all that followed."""
        call, page = self._call, self.page
        wants_look, seen = bool(call.params.get("look")), Consequences()
        if not (page.dialog or self.followed.navigation_error):
            self._let_page_answer(is_patient=wants_look)
            if not (wants_look and self._has_moved()):
                seen = self._changes()
        if self._has_moved() and wants_look:  # The look shows the new page, however late it came.
            seen = Consequences()
        told = consequences(page, self.followed) | seen
        looked = looking.look_if_asked(call, page)
        writes = page.take_writes()
        if sent := writes and as_sent(writes, looking.hiding(call, self._secrets)):
            told["sent"] = sent
        if "look" in looked and looked["look"].get("busy"):
            told["busy"] = True
        if notes := self._prompts.notes(call.deadline):
            told["notes"] = notes
        return {"result": cast(R, {**result, **told}), **looked}

    def _has_moved(self) -> bool:
        """An app may change its route well after the input."""
        if self.page.url != self._url:
            self.followed.navigated_to = self.page.url
        return bool(self.followed.navigated_to)

    def _let_page_answer(self, *, is_patient: bool) -> None:
        call, page = self._call, self.page
        call.attendance.wait()
        seconds = min(_ANSWER_SECONDS, call.deadline.remaining() / 4)
        page.wait_for_work(call.deadline.within(seconds))
        call.attendance.wait()
        if is_patient:
            seconds = looking.LOADING_SECONDS if self._has_moved() else looking.WORKING_SECONDS
            looking.let_work_finish(call, page, seconds)

    def _changes(self) -> Consequences:
        call, page, told = self._call, self.page, Consequences()
        if not looking.may_read(call, page.url):
            return told
        try:
            changes = self._observer.report(self._for_seeing())
        except LsearchError as error:
            if error.code not in UNSEEN:
                raise
            if error.code not in ("dialog_open", "target_not_found"):
                told["changes"] = [f"(not seen: {error.message})"]
            return told | {"busy": True} if error.code == "timeout" else told
        self._secrets = changes.secrets
        if changes.is_new and self._observer.has_missed_start and not self._has_moved():
            return {"changes": ["(not seen: The page did not answer before the input.)"]}
        if changes.has_moved or (changes.is_new and self._has_begun):
            self.followed.navigated_to = page.url
        if changes.differences and looking.may_read(call, changes.url):
            call.private.look_at(page, thoroughly=True)
            hide = looking.hiding(call, changes.secrets)
            told["changes"] = changes_text.as_lines(changes.differences, changes.untold, hide)
        if changes.is_busy or page.is_requesting():
            told["busy"] = True
        return told


@contextmanager
def acting(call: Call) -> Iterator[Act]:
    with call.tabs.awake() as page:
        yield Act(call, page)
