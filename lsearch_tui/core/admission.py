"""Whether a request may go on: the pause, the policy, the limits and the person's answer."""

import threading
from functools import cached_property

from lsearch_tui.base.cutting import shortened
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.catalogue.caller import DEFAULT_APPROVAL_TIMEOUT_MS
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.catalogue.request import ActionRequest
from lsearch_tui.core.hub import Hub
from lsearch_tui.core.sessions import Session
from lsearch_tui.supervision.approvals import Question
from lsearch_tui.supervision.notices import Notice
from lsearch_tui.supervision.settings import Settings

_counting = threading.Lock()


def announce(hub: Hub, request: ActionRequest, notice: Notice) -> None:
    request.caller.notify(shortened(notice, hub.vault.hide))


class Admission:
    def __init__(self, hub: Hub, request: ActionRequest) -> None:
        self._hub, self._request, self._caller = hub, request, request.caller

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
        rules = self.settings.policy.rules
        return SiteRules(files=rules.files) if self._caller.is_person else rules

    @property
    def changes_need_leave(self) -> bool:
        policy = self.settings.policy
        if policy.chosen_mode is None and self._caller.source == "mcp":
            return not (self._caller.throwaway or self.session.isolated)
        return policy.mode != "allow"

    def require_supervisor(self) -> None:
        with self._request.clock_stopped():
            self._hub.supervisor.require_supervisor(self._caller)

    def check(self) -> None:
        """Wait out a pause, then judge by the rules as they now are. Again after every wait."""
        request = self._request
        if request.is_agent_in_browser:
            self._hub.supervisor.wait_while_paused(request.deadline)
            self.settings = self._hub.settings(self._caller.cwd)
        for parameter in request.action.parameters:
            if parameter.spec.url and (url := request.params[parameter.name]):
                self.rules.check(url)
        if not (request.is_agent_in_browser and self.changes_need_leave):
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

    def question(self, summary: str, url: str | None) -> Question:
        return Question(
            self.session.name, self._caller.source, self._request.action.name, summary, url
        )

    def ask(self, question: Question) -> None:
        """Return once the person has allowed it, and the rules still do. Anything else raises."""
        request, caller, approvals = self._request, self._caller, self._hub.approvals
        watched = self._hub.supervisor.workbench_is_open
        if caller.source == "mcp" and not watched and not caller.can_ask:
            message = "This needs approval, and nobody can give it."
            raise LsearchError("approval_unavailable", message)
        choices = (request.options.approval_timeout, self.settings["approval_timeout"])
        seconds = next((ms for ms in choices if ms is not None), DEFAULT_APPROVAL_TIMEOUT_MS) / 1000
        asked = approvals.put(question, seconds)
        try:
            with request.clock_stopped():
                caller.expect(seconds + request.deadline.remaining())
                notice: Notice = {
                    "type": "approval",
                    "approval": asked.approval,
                    "workbench": watched,
                }
                announce(self._hub, request, notice)
                Deadline(seconds, caller.cancellation).result(asked.answer, "waiting")
        except LsearchError as error:
            if error.code != "timeout":
                raise
            message = "Nobody approved this in time, so nothing was done."
            raise LsearchError("action_approval_timeout", message) from None
        finally:
            approvals.withdraw(asked.approval["id"])
        self.check()
