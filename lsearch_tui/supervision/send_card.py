"""A held request as a question for the person."""

from lsearch_tui.base import urls
from lsearch_tui.network.sent_fields import SentField
from lsearch_tui.page.describing import Surroundings
from lsearch_tui.storage.entries import CardField
from lsearch_tui.supervision.approvals import Question, shown_endpoint
from lsearch_tui.supervision.card_fields import as_on_page, card_fields
from lsearch_tui.supervision.concerns import ACTS, Concern
from lsearch_tui.supervision.send_rules import OPENS_SOCKET, Sending


def request_line(sending: Sending) -> str:
    return shown_endpoint(sending.endpoint)


def _summary(sending: Sending) -> str:
    request, site = sending.request, urls.site_of(sending.request.url)
    if request.kind == "websocket":
        return f"send over a WebSocket to {site}"
    if not sending.writes:
        return f"{'open' if request.kind == 'document' else 'request'} an address on {site}"
    if sending.method == "DELETE":
        return f"delete something on {site}"
    is_form = sending.is_submission and request.kind != "ping"
    return f"{'submit a form' if is_form else 'send this'} to {site}"


def _readable(sending: Sending, around: Surroundings) -> list[SentField]:
    fields = sending.fields
    if sending.operations:  # Its variables say more than its text.
        fields = sorted(fields, key=lambda it: it.short_name in ("query", "operationName"))
    is_hidden = sending.request.body is None or any(
        it.is_opaque and it.name == "body" for it in fields
    )
    here = [it for it in sending.typed if it.page_url == sending.request.sender.page_url]
    return [*as_on_page(around, here), *fields] if is_hidden else fields


def fields_of(sending: Sending) -> list[CardField]:
    around = sending.cause.around if sending.cause else Surroundings()
    return card_fields(_readable(sending, around), around, sending.typed)


def _control(sending: Sending) -> str | None:
    """A late request does not say which input it comes from."""
    if not (cause := sending.cause):
        return None
    is_autosave = cause.is_edit and any(sending.is_typed(it.value) for it in sending.fields)
    is_certain = is_autosave or (cause.is_running and not cause.is_edit)
    earlier = (it.control for it in reversed(sending.suspects) if not is_certain)
    others = [it for it in dict.fromkeys(earlier) if it and it != cause.control]
    return ", or ".join(filter(None, [cause.control, *others])) or None


def question_for(sending: Sending, reasons: list[Concern], session: str, source: str) -> Question:
    request, cause = sending.request, sending.cause
    around = cause.around if cause else Surroundings()
    words = [it.words for it in reasons]
    if sending.writes and not (cause and cause.is_running):
        words.append("The page sends this by itself" + (", after that input." if cause else "."))
    return Question(
        session,
        source,
        cause.action if cause else "open",
        _summary(sending),
        sending.standing_url,
        element=_control(sending),
        can_stand=bool(sending.standing_kind) and set(reasons) <= {OPENS_SOCKET},
        kind=sending.standing_kind,
        loads=request.url if ACTS in reasons else None,
        reason=" ".join(words) or None,
        request=request_line(sending),
        fields=fields_of(sending),
        prices=around.prices if sending.writes else (),
        page_url=request.sender.page_url if request.sender.page_url.startswith("http") else None,
        tab=request.sender.tabs[0],
    )
