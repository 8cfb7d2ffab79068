"""Whether a request may go on: the pause, the policy, the limits and the person's answer."""

import threading
from dataclasses import replace
from functools import cached_property

from lsearch_tui.base.cutting import shortened
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.catalogue.caller import DEFAULT_APPROVAL_TIMEOUT_MS
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.sessions import Session
from lsearch_tui.storage.config import PolicyMode
from lsearch_tui.supervision.approvals import Approval, Question, unanswered
from lsearch_tui.supervision.held import Terms
from lsearch_tui.supervision.journal import Record
from lsearch_tui.supervision.notices import WAITING, Notice
from lsearch_tui.supervision.settings import Settings
from lsearch_tui.supervision.tasks import Task

_counting = threading.Lock()


def announce(hub: Hub, request: ActionRequest, notice: Notice) -> None:
    request.caller.notify(shortened(notice, hub.vault.hide))


class Admission:
    def __init__(self, hub: Hub, request: ActionRequest, record: Record) -> None:
        self._hub, self._request, self._caller = hub, request, request.caller
        self._record = record
        self._has_person = False
        self.exempt: tuple[Site, ...] = ()  # from the allow lists, for this request

    @cached_property
    def settings(self) -> Settings:
        """As of the last `check`."""
        return self._hub.settings(self._caller.cwd)

    @cached_property
    def session(self) -> Session:
        return self._hub.sessions.for_caller(self._request.options.session, self._caller)

    @property
    def rules(self) -> SiteRules:
        """Where this caller may go. The person is held to nothing but the allowed schemes."""
        rules = replace(self.settings.policy.rules, exempt=self.exempt)
        return SiteRules(files=rules.files) if self._caller.is_person else rules

    @property
    def _has_logins(self) -> bool:
        return not (self._caller.throwaway or self.session.isolated)

    @property
    def mode(self) -> PolicyMode:
        return self.settings.policy.mode_for(self._caller.source, has_logins=self._has_logins)

    @property
    def task(self) -> Task | None:
        return self._hub.tasks.read().get(self.session.name)

    @property
    def approval_seconds(self) -> float:
        choices = (self._request.options.approval_timeout, self.settings["approval_timeout"])
        return next((ms for ms in choices if ms is not None), DEFAULT_APPROVAL_TIMEOUT_MS) / 1000

    @property
    def terms(self) -> Terms:
        caller = self._caller
        who = self.session.name, caller.source
        seconds = self.approval_seconds
        return Terms(*who, self.mode, seconds, caller.cwd, caller.env, self._has_logins)

    def require_supervisor(self) -> None:
        with self._request.clock_stopped():
            self._hub.supervisor.require_supervisor(self._caller)

    def require_person(self, question: str) -> None:
        if not self._has_person:
            with self._request.clock_stopped():
                self._hub.supervisor.require_person(self._caller, question)
            self._has_person = True

    def require_leave_to_loosen(self, summary: str) -> None:
        self.require_supervisor()
        reach, hub = self._request.action.reach, self._hub
        if (reach == "every browser" and hub.state.read().everyday) or (
            reach == "this browser" and hub.supervisor.guards_everyday
        ):
            self.require_person(f"This gives agents more in your everyday browser: {summary}?")

    def _wait_while_paused(self) -> None:
        request, supervisor = self._request, self._hub.supervisor
        session = request.session_name
        if not (
            request.action.hands_over and supervisor.handoff_to_take_up(session, request.params)
        ):
            if supervisor.holds(session):
                self._caller.notify(WAITING)
            supervisor.wait_while_paused(session, request.deadline)

    def check(self) -> None:
        """Wait out a pause, then judge by the rules as they now are. Again after every wait."""
        request = self._request
        if request.is_agent_in_browser:
            self._wait_while_paused()
            self.settings = self._hub.settings(self._caller.cwd)
        for parameter in request.action.parameters:
            if parameter.spec.url and (url := request.params[parameter.name]):
                self.rules.check(url)
        if not request.is_agent_in_browser or self.mode == "allow":
            return
        if request.effect.needs_consent and self.settings.policy.mode == "read-only":
            message = f"`{request.action.name}` is not allowed in read-only mode."
            raise LsearchError("read_only", message)
        # A write is asked about, and the person may have changed their mind.
        is_asked = request.effect is Effect.CHANGES
        if not is_asked and self._hub.approvals.is_refused(request.address_to_load):
            raise LsearchError("action_denied", "The person has refused that address.")

    def check_limits(self, *, count: bool) -> None:
        policy, database = self.settings.policy, self._hub.database
        with _counting:
            if policy.actions_per_day is not None or policy.tokens_per_day is not None:
                today = database.usage()
                for what, used, limit in (
                    ("actions", today["actions"], policy.actions_per_day),
                    ("tokens", today["tokens"], policy.tokens_per_day),
                ):
                    if limit is not None and used >= limit:
                        message = f"Today's {limit:,} {what} are used up."
                        raise LsearchError("limit_reached", message)
            if count:
                database.count_action()

    def question(self, summary: str, url: str | None, tab: str | None = None) -> Question:
        who, action = (self.session.name, self._caller.source), self._request.action.name
        return Question(*who, action, summary, url, why=self._record.why, tab=tab)

    def is_allowed_in_advance(self, question: Question) -> bool:
        if standing := self._hub.approvals.stands_for(question):
            self._record.decided(standing)
        return bool(standing)

    def check_can_be_asked(self) -> None:
        caller = self._caller
        if caller.source == "mcp" and not (
            self._hub.supervisor.workbench_is_open or caller.can_ask
        ):
            raise LsearchError(
                "approval_unavailable", "This needs approval, and nobody can give it."
            )

    def show(self, approval: Approval, seconds: float) -> None:
        """Tell the caller that a card waits. Thread-safe."""
        watched = self._hub.supervisor.workbench_is_open
        self._caller.expect(seconds + self._request.deadline.remaining())
        notice: Notice = {"type": "approval", "approval": approval, "workbench": watched}
        announce(self._hub, self._request, notice)

    def ask(self, question: Question) -> None:
        """Return once the person has allowed it, and the rules still do. Anything else raises."""
        self.check_can_be_asked()
        approvals, seconds = self._hub.approvals, self.approval_seconds
        self._hub.tasks.read()
        asked = approvals.put(question, seconds, None if self._caller.can_ask else self._caller.env)
        is_missed = False
        try:
            self._record.decided(asked.decision)
            with self._request.clock_stopped():
                self.show(asked.approval, seconds)
                Deadline(seconds, self._caller.cancellation).result(asked.answer, "waiting")
        except LsearchError as error:
            is_missed = error.code == "timeout"
            raise unanswered() if is_missed else error from None
        finally:
            approvals.withdraw(asked.approval["id"], is_missed=is_missed)
            self._record.refresh()
        self.check()
