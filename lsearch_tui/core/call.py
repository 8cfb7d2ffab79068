"""What an action is given: its request, with its admission, tabs, record and files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import Page, Point
from lsearch_tui.catalogue.caller import DEFAULT_TIMEOUT_MS, Caller, Options
from lsearch_tui.catalogue.declarations import Action
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core.admission import Admission, announce
from lsearch_tui.core.attendance import Attendance
from lsearch_tui.core.caller_files import CallerFiles
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.private_reading import PrivateReading
from lsearch_tui.core.sessions import Session
from lsearch_tui.core.tab_lease import TabLease
from lsearch_tui.page import points
from lsearch_tui.page.points import PointTarget
from lsearch_tui.page.targets import ElementTarget, HeldElement
from lsearch_tui.storage.keyring_access import Keyring
from lsearch_tui.supervision.journal import Record
from lsearch_tui.supervision.notices import Notice
from lsearch_tui.supervision.settings import Settings


class Call(ActionRequest):
    def __init__(
        self, hub: Hub, caller: Caller, action: Action, given: Mapping[str, Any], options: Options
    ) -> None:
        settings = cache(lambda: hub.settings(caller.cwd))
        params = action.check(given, lambda key: settings()[key])
        ms = options.timeout or action.timeout_ms
        with suppress(LsearchError):  # `status` and `disconnect` must work with a damaged config.
            ms = ms or settings()["timeout"]
        super().__init__(caller, action, params, options, ms or DEFAULT_TIMEOUT_MS)
        hub.vault.note_userinfo(self.destination or "")
        self.hub = hub
        self.record = Record(self, hub.vault, hub.database, hub.events)
        self.admission = Admission(hub, self, self.record)
        self.attendance = Attendance(hub, self, self.admission)
        self.private = PrivateReading(hub.private_text, self, self.admission)
        self.tabs = TabLease(hub, self, self.admission, self.record, self.attendance, self.private)
        self.files = CallerFiles(hub, caller)
        self._targets: dict[tuple[Page, str], ElementTarget] = {}

    @property
    def settings(self) -> Settings:
        return self.admission.settings

    @property
    def rules(self) -> SiteRules:
        return self.admission.rules

    @property
    def session(self) -> Session:
        return self.admission.session

    @property
    def keyring(self) -> Keyring:
        return Keyring(self.hub.folder, self.caller.env, self.deadline, self._unlocking)

    @contextmanager
    def _unlocking(self) -> Iterator[Deadline]:
        seconds = self.admission.approval_seconds
        with self.clock_stopped():
            self.caller.expect(seconds + self.deadline.remaining())
            self.progress("Waiting for the keyring, which may be asking to be unlocked")
            yield Deadline(seconds, self.caller.cancellation)

    def target(self, page: Page, parameter: str = "element") -> ElementTarget:
        """The element that a parameter names. The record learns which that turns out to be.

        The gate and the action get the same one, so a point stays with what the gate found there.
        """
        if (page, parameter) not in self._targets:
            self._targets[page, parameter] = self._new_target(page, parameter)
        return self._targets[page, parameter]

    def _new_target(self, page: Page, parameter: str) -> ElementTarget:
        def touched(found: HeldElement) -> None:
            self.record.touched(parameter, found.role, found.name)
            self.record.aimed(parameter, found.row, found.words_for_again(self.deadline))

        given = page, self.session.refs, self.params[parameter], self.rules, touched
        if parameter == "element" and (aimed := self._points):
            return PointTarget(*given, points=aimed, pictured=self.session.pictured)
        return ElementTarget(*given)

    @property
    def _points(self) -> list[Point]:
        named = (self.params[it.name] for it in self.action.parameters if it.spec.point)
        return next((points.read(text) for text in named if text is not None), [])

    @property
    def element_parameters(self) -> list[str]:
        """Those that stand for an element in this call."""
        return [
            it.name
            for it in self.action.parameters
            if it.spec.element
            and (
                it.spec.or_focused
                or self.params[it.name] is not None
                or (it.name == "element" and self._points)
            )
        ]

    def announce(self, notice: Notice) -> None:
        """Tell the caller about part of the work while the rest goes on. Thread-safe."""
        announce(self.hub, self, notice)

    def progress(self, message: str, done: int | None = None, total: int | None = None) -> None:
        self.announce({"type": "progress", "message": message, "done": done, "total": total})
