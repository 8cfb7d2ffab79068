"""What in a command itself is a reason to ask: where it goes, and what text it takes there."""

from collections.abc import Callable
from urllib.parse import parse_qsl, urlsplit

from lsearch_tui.base.known_values import map_strings
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.catalogue.declarations import holds
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.page.describing import Described
from lsearch_tui.supervision import concerns
from lsearch_tui.supervision.concerns import ACTS, ANY_ENGINE, Concern


def _values(call: Call, wanted: Callable[[Param], bool]) -> list[str]:
    found: list[str] = []
    map_strings(
        [call.params[it.name] for it in call.action.parameters if wanted(it.spec)], found.append
    )
    return found


def typed_values(call: Call) -> list[str]:
    return _values(call, lambda it: it.typed)


def typed_texts(call: Call) -> list[str]:
    """A key with a name, such as Enter, types nothing of its own."""
    if call.action.gesture != "key":
        return typed_values(call)
    return [key for it in typed_values(call) if len(key := it.removeprefix("Shift+")) == 1]


def _given(call: Call) -> list[str]:
    """All that would reach a site."""
    return [*_values(call, lambda it: it.url or it.sent), *typed_texts(call)]


def _carrying(call: Call, to: str) -> list[Concern]:
    private = call.hub.private_text
    if call.admission.mode == "allow" or not (given := _given(call)):
        return []
    private.wait_for_index(call.deadline, wholly=True)
    carried = [it for text in given for it in private.carried(text, to)]
    return concerns.carrying(private, carried or private.completed_by(_pieces(call), to), to)


def _pieces(call: Call) -> str:
    """Text may be taken a little at a time."""
    address = urlsplit(call.destination or "")
    values = [it for _, it in parse_qsl(address.query)] or address.path.split("/")[-1:]
    return "".join([*values, *_values(call, lambda it: it.sent), *typed_texts(call)])


def of_address(call: Call, url: str | None) -> list[Concern]:
    if not url:
        return _carrying(call, ANY_ENGINE)
    found = concerns.outside_task(call.hub.tasks, call.session.name, url)
    is_judged = call.admission.mode != "allow" and call.address_to_load
    if is_judged and concerns.address_acts(call.hub.private_text, url):
        found.append(ACTS)
    return found + _carrying(call, owner_of(url))


def of_input(call: Call, frame_url: str, element: Described | None) -> list[Concern]:
    found = concerns.outside_task(call.hub.tasks, call.session.name, frame_url)
    may_paste = holds(call.action.pastes, call.params) and not (
        element and element.href and call.action.gesture == "click"
    )
    if may_paste and call.admission.mode != "allow":
        found.append(Concern("This may paste whatever you or an agent last copied."))
    return found + _carrying(call, owner_of(frame_url))


def note_given(call: Call, url: str | None) -> None:
    """The command is going ahead, to that address or else to search engines."""
    if call.admission.mode != "allow" and (given := _given(call)):
        call.hub.private_text.note_given(given, _pieces(call), owner_of(url) if url else ANY_ENGINE)
