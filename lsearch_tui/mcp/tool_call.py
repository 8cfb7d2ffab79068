"""One call of a tool. It runs on a thread of its own, and may outlive the request that began it."""

import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mcp import types

from lsearch_tui.base.deadline import Cancellation, Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.catalogue import declarations
from lsearch_tui.mcp.schemas import Json, check, record
from lsearch_tui.mcp.schemas import field as schema_field
from lsearch_tui.mcp.workspace import Route, Workspace
from lsearch_tui.supervision import card_text
from lsearch_tui.supervision.approvals import Approval
from lsearch_tui.supervision.notices import WAITING, Notice

SAMPLING_SECONDS = 120.0
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClientFacts:
    name: str
    can_elicit: bool
    can_sample: bool
    most_questions: int  # in one call


@dataclass
class ClientRequest:
    """`answer` gets None if the client fails, and is cancelled once it no longer matters."""

    request: types.ElicitRequest | types.CreateMessageRequest
    answer: Future[Any] = field(default_factory=Future)

    def settle(self, response: object) -> None:
        with suppress(InvalidStateError):
            self.answer.set_result(response)


# Text is progress, and a result is the end.
Event = str | ClientRequest | types.CallToolResult


def _approval_request(approval: Approval) -> types.ElicitRequest:
    title = f"Also allow, for 30 minutes, {approval['covers']}"
    remember = {"remember": schema_field("boolean", title=title, default=False)}
    # Some clients accept by themselves a form that requires nothing.
    allow = {"allow": schema_field("boolean", title="Allow this", default=False)}
    params = types.ElicitRequestFormParams(
        message=card_text.whole(approval),
        requested_schema=record(allow | (remember if approval["canStand"] else {}), "allow"),
    )
    return types.ElicitRequest(method="elicitation/create", params=params)


class ToolCall:
    def __init__(
        self, workspace: Workspace, client: ClientFacts, tell: Callable[[Event], None]
    ) -> None:
        self.workspace, self.client, self.tell = workspace, client, tell
        self.cancellation = Cancellation()
        self.timeout: int | None = None
        self.why: str | None = None
        self.from_person: list[str] = []
        self.note: str | None = None
        self.only_reads = False
        self.side_tab: str | None = None  # where it reads, since the work tab holds input
        self.has_waited = False  # for the person
        self.not_sent: list[Json] = []
        self._questions_left = client.most_questions

    @property
    def notes(self) -> str:
        aside = self.side_tab and (
            f"The current tab holds unsent input, so this used tab {self.side_tab}: "
            "switch to it with `tabs` to act there, or give the `url` again to read on."
        )
        return " ".join(filter(None, (self.note, aside)))

    def inspect(self, action: str, **params: Any) -> Json:
        """Run an action that needs no browser."""
        return self.workspace.helper(self.client.name).call(action, params)

    @cached_property
    def _route(self) -> Route:
        route = self.workspace.route(self.client.name)
        self.note = route.note
        return route

    @cached_property
    def _may_elicit(self) -> bool:
        """A locked policy takes the passphrase to approve, which is not for a client to hold."""
        return self.client.can_elicit and not self.inspect("policy show")["policy"]["locked"]

    def run(
        self, action: str, params: Mapping[str, Any] | None = None, *, timeout: int | None = None
    ) -> Json:
        """Run an action through the gate, and return its result without `ok`."""
        timeout = self.timeout if timeout is None else timeout
        check(declarations.find(action), params or {}, {})
        asked: list[ClientRequest] = []
        this_call = Cancellation()

        def hear(notice: Notice) -> None:
            self.has_waited |= notice == WAITING or notice["type"] == "approval"
            if notice["type"] == "progress":
                self.tell(notice["message"])
            elif notice["type"] == "aside":
                self.side_tab = notice["targetId"]
            elif notice["type"] == "approval":
                self.tell(f"Waiting for the person's approval ({notice['approval']['id']})")
                if not notice["workbench"]:
                    asked.append(self._put_to_person(notice["approval"], this_call))

        def pass_on() -> None:
            if error := self.cancellation.error:
                this_call.cancel(error)

        log.debug("calling %s", action)
        options = {"timeout": timeout, "why": self.why, "target": self.side_tab}
        try:
            with self.cancellation.waking(pass_on):
                pass_on()
                result = self._route.helper.call(
                    action,
                    params,
                    {name: value for name, value in options.items() if value is not None},
                    on_notice=hear,
                    cancellation=this_call,
                    can_ask=self._questions_left > 0 and self._may_elicit,
                    keeps_input=self.only_reads,
                )
        except LsearchError as error:
            self.from_person += error.details.pop("fromPerson", ())
            if error.code == "approval_unavailable" and self._questions_left <= 0:
                error.hint = "One call can ask no more questions. Send the remaining steps again."
            raise
        finally:
            for question in asked:
                question.answer.cancel()
        del result["ok"]
        self.from_person += result.pop("fromPerson", ())
        settled = [it for it in self.not_sent if it["code"] != "approval_pending"]
        self.not_sent = settled + result.pop("notSent", [])
        return result

    def _put_to_person(self, approval: Approval, waiting: Cancellation) -> ClientRequest:
        def answered(answer: Future[Any]) -> None:
            if not answer.cancelled():
                arguments = (approval, answer.result(), waiting)
                threading.Thread(target=self._pass_verdict, args=arguments, daemon=True).start()

        question = ClientRequest(_approval_request(approval))
        question.answer.add_done_callback(answered)
        self._questions_left -= 1
        self.tell(question)
        return question

    def _pass_verdict(self, approval: Approval, response: object, waiting: Cancellation) -> None:
        verdict = response if isinstance(response, types.ElicitResult) else None
        form = (verdict and verdict.content) or {}
        # If this fails, the approval was answered from outside or a workbench now has the say.
        with suppress(LsearchError):
            if verdict and verdict.action != "accept":
                reason = "they closed the question." if verdict.action == "cancel" else ""
                self.inspect("approvals deny", id=approval["id"], reason=reason)
            elif form.get("allow") is True:
                remember = approval["canStand"] and form.get("remember") is True
                self.inspect("approvals allow", id=approval["id"], remember=remember)
            elif form.get("allow") is False:
                self.inspect("approvals deny", id=approval["id"], reason="they did not tick Allow.")
            elif any(
                it["id"] == approval["id"] for it in self.inspect("approvals list")["approvals"]
            ):
                message = "This needs approval, and the client brought no answer from the person."
                waiting.cancel(LsearchError("approval_unavailable", message))

    def sample(self, system: str, prompt: str, max_tokens: int) -> str | None:
        """The words of the client's own model, or None if it gave none."""
        message = types.SamplingMessage(
            role="user", content=types.TextContent(type="text", text=prompt)
        )
        params = types.CreateMessageRequestParams(
            messages=[message], system_prompt=system, max_tokens=max_tokens
        )
        question = ClientRequest(
            types.CreateMessageRequest(method="sampling/createMessage", params=params)
        )
        self.tell(question)
        deadline = Deadline(SAMPLING_SECONDS, self.cancellation)
        try:
            response = deadline.result(question.answer, "waiting for the client's model")
        except LsearchError:
            question.answer.cancel()
            deadline.check_cancelled()
            return None
        content = getattr(response, "content", None)
        blocks = content if isinstance(content, list) else [content]
        return "".join(b.text for b in blocks if isinstance(b, types.TextContent)) or None
