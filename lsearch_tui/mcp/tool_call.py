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
from lsearch_tui.supervision.notices import Notice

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
    params = types.ElicitRequestFormParams(
        message=card_text.whole(approval),
        requested_schema=record(remember if approval["canStand"] else {}),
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
        self.not_sent: list[Json] = []
        self._questions_left = client.most_questions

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
            if notice["type"] == "progress":
                self.tell(notice["message"])
            elif notice["type"] == "approval":
                self.tell(f"Waiting for the person's approval ({notice['approval']['id']})")
                if not notice["workbench"]:
                    asked.append(self._put_to_person(notice["approval"], this_call))

        def pass_on() -> None:
            if error := self.cancellation.error:
                this_call.cancel(error)

        log.debug("calling %s", action)
        try:
            with self.cancellation.waking(pass_on):
                pass_on()
                result = self._route.helper.call(
                    action,
                    params,
                    {k: v for k, v in (("timeout", timeout), ("why", self.why)) if v is not None},
                    on_notice=hear,
                    cancellation=this_call,
                    can_ask=self._questions_left > 0 and self._may_elicit,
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
        # If this fails, the approval was answered from outside or a workbench now has the say.
        with suppress(LsearchError):
            if not isinstance(response, types.ElicitResult):
                pending = self.inspect("approvals list")["approvals"]
                if any(one["id"] == approval["id"] for one in pending):
                    message = "This needs approval, and the client could not ask for it."
                    waiting.cancel(LsearchError("approval_unavailable", message))
            elif response.action == "accept":
                remember = approval["canStand"] and (response.content or {}).get("remember") is True
                self.inspect("approvals allow", id=approval["id"], remember=remember)
            else:
                reason = "they closed the question." if response.action == "cancel" else ""
                self.inspect("approvals deny", id=approval["id"], reason=reason)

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
