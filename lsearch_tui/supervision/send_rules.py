"""Which of a page's requests pass, and which wait for the person."""

import re
import time
from collections import deque
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from lsearch_tui.base import acting_links, urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.browser.request_hook import PausedRequest
from lsearch_tui.network.background import Background
from lsearch_tui.network.writes import Outgoing
from lsearch_tui.supervision import concerns
from lsearch_tui.supervision.approvals import ANY_INPUT
from lsearch_tui.supervision.concerns import Concern
from lsearch_tui.supervision.drafts import Drafts
from lsearch_tui.supervision.inputs import Input, Inputs, Typed
from lsearch_tui.supervision.private_text import PrivateText

OPENS_SOCKET = Concern("The page opened a WebSocket, and what it sends there cannot be shown.")
_ASSET = re.compile(r"\.(m?js|css|json|map|wasm|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf)$", re.I)


@dataclass(frozen=True)
class Sending(Outgoing):
    """A request, with what agents had done in its page."""

    cause: Input | None
    typed: list[Typed] = field(repr=False)
    suspects: list[Input]  # any of which may be its true cause
    first_saved_as: str | None = None  # the endpoint, if this saves a draft that has since moved

    def is_typed(self, value: str) -> bool:
        return any(it.is_in(value) for it in self.typed)

    @property
    def is_submission(self) -> bool:
        """A script may send a form in the browser's place."""
        cause = self.cause
        if self.request.kind == "document" or (cause and cause.submits and cause.is_running):
            return True
        values = (
            [it.value for it in cause.around.fields if it.value] if cause and cause.submits else []
        )
        has_its_values = any(value in it.value for it in self.fields for value in values)
        return has_its_values or any(it.submits for it in self.suspects)

    @property
    def standing_kind(self) -> str | None:
        """What a 30-minute approval of it would be for, if it may have one."""
        if self.is_submission:
            return None
        if self.request.kind == "websocket":
            return ANY_INPUT
        return self.endpoint if self.writes else None

    @property
    def creating_kind(self) -> str | None:
        """An autosave makes its draft with a POST, and then edits it at an address of its own."""
        if self.first_saved_as:
            return self.first_saved_as
        request = self.request
        is_edit = {self.method, request.method} <= {"PUT", "PATCH"}
        if not (is_edit and request.created_by and self.endpoint == f"{self.method} {self.path}"):
            return None
        creator, same_site = urlsplit(request.created_by), urls.origin_of(request.url)
        return f"POST {creator.path}" if urls.origin_of(request.created_by) == same_site else None

    @property
    def standing_url(self) -> str:
        is_socket = self.request.kind == "websocket"
        return self.request.sender.page_url if is_socket else self.request.url


@dataclass(frozen=True)
class Refusal:
    place: tuple[str, str]
    mark: int  # of its fields
    cause: Input | None
    error: LsearchError
    at: float = field(default_factory=time.monotonic)


class SendRules:
    """Its owner's lock guards it."""

    def __init__(self, private: PrivateText) -> None:
        self._private = private
        self.forget()

    def forget(self) -> None:
        self.inputs = Inputs()
        self._background, self._drafts = Background(), Drafts(self.inputs)
        self._refusals: deque[Refusal] = deque(maxlen=200)

    def read(self, request: PausedRequest) -> Sending:
        cause = self.inputs.cause_of(request)
        pages = {request.sender.page_url, cause.page_url if cause else request.url}
        typed = dict.fromkeys(it for page in sorted(pages) for it in self.inputs.typed_at(page))
        # A digit or two could be anything, except in the page where they were typed.
        here = request.sender.page_url
        telling = [it for it in typed if it.is_telling or it.page_url == here]
        sending = Sending(request, cause, telling, self.inputs.suspects_in(request))
        first = self._drafts.follow(sending, telling)
        return replace(sending, first_saved_as=first) if first else sending

    @property
    def has_refusals(self) -> bool:
        return bool(self._refusals)

    def carrying(self, sending: Sending) -> list[Concern]:
        """Private text that an agent gave to its own site must not go on to another."""
        request, to = sending.request, owner_of(sending.request.url)
        carried = self._private.passed_on(request.url, to)
        return concerns.carrying(self._private, carried, to)

    def commits(self, sending: Sending, *, is_commanded: bool) -> list[Concern] | None:
        """None if it may pass. A plain write needs no words: its card shows what it is."""
        request = sending.request
        if request.kind == "websocket":
            return [OPENS_SOCKET]
        if not sending.writes:
            return [concerns.ACTS] if self._acts(sending, is_commanded) else None
        if request.kind == "document":
            return []
        if self._background.explains(sending, sending.is_typed):
            if not sending.cause:
                self._background.learn(sending)
            return None
        if any(sending.is_typed(it.value) for it in sending.fields):
            return []
        if sending.only_measures:
            return None
        if sending.cause or self._is_doubtful(sending):
            return []
        self._background.learn(sending)
        return None

    def _reaches_a_login(self, request: PausedRequest) -> bool:
        site = owner_of(request.url)
        return site in self._private.sites and site != owner_of(request.sender.page_url)

    def _acts(self, sending: Sending, is_commanded: bool) -> bool:
        request, cause = sending.request, sending.cause
        if request.method == "OPTIONS":
            return False
        if not (request.is_top_document or is_commanded):
            is_own = owner_of(request.url) == owner_of(request.sender.page_url)
            is_page = request.kind == "document" and (is_own or request.from_shared_worker)
            is_prompted = cause or is_page or self._reaches_a_login(request)
            if not is_prompted or _ASSET.search(sending.path) or sending.only_measures:
                return False
        if concerns.address_acts(self._private, request.url, request.headers.get("cookie", "")):
            return True
        if not (cause and acting_links.label_acts(cause.label)) or cause.is_edit:
            return False
        is_linked = (cause.link or "").partition("#")[0] == request.url
        if not (is_linked or (request.is_top_document and cause.is_running and not cause.link)):
            return False
        return acting_links.link_acts(cause.label, request.url)

    def _is_doubtful(self, sending: Sending) -> bool:
        """No input came before it in this page, but merely opening the page may be the act."""
        request = sending.request
        if sending.method == "DELETE" or acting_links.address_acts(request.url):
            return True
        if self._reaches_a_login(request) or any(
            it.place == sending.place for it in self._refusals
        ):
            return True
        # Another page of the site may have left it to be sent.
        return bool(self.inputs.has_had_input(request.sender.page_url)) and (
            sending.method != "POST"
            or bool(sending.operations)
            or any(acting_links.label_acts(it.value) for it in sending.fields if len(it.value) < 20)
        )

    def refuse(self, sending: Sending, error: LsearchError) -> None:
        self._refusals.append(Refusal(sending.place, hash(sending.identity), sending.cause, error))

    def refusal_of(self, sending: Sending, since: float = 0.0) -> LsearchError | None:
        """The one that this retries. An agent that uses the same control again is asking anew."""
        cause = sending.cause
        for refusal in reversed(self._refusals):
            if refusal.place == sending.place and refusal.at > since:
                is_anew = cause and refusal.cause and cause.control == refusal.cause.control
                is_anew = is_anew or (cause and cause.is_running and not cause.covered_until)
                is_same = refusal.mark == hash(sending.identity)
                if refusal.cause is cause or (is_same and not is_anew):
                    return refusal.error
        return None

    def forget_refusals(self, sending: Sending) -> None:
        """The person has now allowed it."""
        kept = (it for it in self._refusals if it.mark != hash(sending.identity))
        self._refusals = deque(kept, self._refusals.maxlen)


def is_covered(sending: Sending) -> bool:
    """Allowing an edit does not cover what an earlier click may have put off."""
    cause = sending.cause
    if not cause or (cause.is_edit and any(not it.covered_until for it in sending.suspects)):
        return False
    return cause.covered_until > time.monotonic()


def follows_release(request: PausedRequest) -> bool:
    """Where a site redirects what the person allowed is its own affair, within its origin."""
    return urls.origin_of(request.redirected_from) == urls.origin_of(request.url)
