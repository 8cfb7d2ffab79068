"""What would be sent, as a card lists it: under the page's labels, the weightiest first."""

import re
from collections.abc import Sequence

from lsearch_tui.base.credential_names import is_sensitive, is_typed_secret, words_of
from lsearch_tui.base.known_values import KnownValues
from lsearch_tui.base.redact import REDACTED, hide_credentials
from lsearch_tui.base.text import one_line, printable
from lsearch_tui.network.sent_fields import SentField
from lsearch_tui.page.describing import PageField, Surroundings
from lsearch_tui.storage.entries import CardField
from lsearch_tui.supervision.inputs import Typed
from lsearch_tui.supervision.secrets import unmasked

MAX_FIELDS, MAX_CHARS = 500, 50_000
_AMOUNT = re.compile(
    r"\b(amount|price|cost|fee|charge|quantity|qty|currency|cents|(total|sum)(?! [a-z]))\b"
)
_RECIPIENT = re.compile(
    r"\b(to|b?cc|recipients?|payee|beneficiary|receiver|iban|forward\w*|destination|invitees?)\b"
)
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+")


def _shown_by(around: Surroundings, sent: SentField) -> PageField | None:
    named = [it for it in around.fields if it.name in (sent.name, sent.short_name)]
    same = [it for it in named or around.fields if it.value == sent.value]
    # A name that the page gave to something else must not lend this value its label.
    is_certain = named or (len(same) == 1 and len(sent.value) > 2)
    return same[0] if same and is_certain else next((it for it in named if it.is_secret), None)


def _is_credential(sent: SentField) -> bool:
    """`tokenAmount` and `recipientCode` only sound like one, and are what the card is for."""
    words = words_of(sent.short_name[-100:])
    if is_typed_secret(sent.name):
        return True
    is_amount = _AMOUNT.search(words) and re.fullmatch(r"[\d.,]{1,20}", sent.value)
    is_recipient = _RECIPIENT.search(words) and not re.search("token|secret|key", words)
    return is_sensitive(sent.short_name, sent.value) and not (is_amount or is_recipient)


def _weight(field: CardField) -> int:
    words = f"{words_of(field['name'][-60:])}, {words_of(field['label'])}"
    if field["value"] in ("", REDACTED):
        return 0
    if _RECIPIENT.search(words) or _ADDRESS.fullmatch(field["value"][:300]):
        return 3
    return 2 if _AMOUNT.search(words) else 1


def _in_order(fields: list[CardField]) -> list[CardField]:
    """By turns, so that a page's many decoys of one kind cannot bury another kind."""
    kinds = [
        sorted((it for it in fields if _weight(it) == 3), key=lambda it: not it["typed"]),
        sorted((it for it in fields if _weight(it) == 2), key=lambda it: not it["typed"]),
        [it for it in fields if _weight(it) == 1 and it["typed"]],
    ]
    places: dict[int, tuple[int, int]] = {}
    for kind, those in enumerate(kinds):
        firsts = {it["value"]: it for it in reversed(those)}
        distinct = (it for it in those if firsts[it["value"]] is it)
        places |= {id(it): (turn, kind) for turn, it in enumerate(distinct)}
    return sorted(fields, key=lambda it: places.get(id(it), (len(fields), -min(_weight(it), 1))))


def card_fields(
    sent: Sequence[SentField], around: Surroundings, typed: Sequence[Typed]
) -> list[CardField]:
    secrets = {it.value for it in around.fields if it.is_secret}
    secrets |= {it.text for it in typed if it.is_secret}
    known, plain = KnownValues(secrets - {""}), [it for it in typed if not it.is_secret]
    bare_secrets = {unmasked(it[:200]) for it in secrets}
    fields: list[CardField] = []
    for one in sent:
        shown = _shown_by(around, one)
        found = [it for it in reversed(plain) if it.is_in(one.value[:MAX_CHARS])]
        whole = next((it for it in found if one.value.split() == it.text.split()), None)
        is_secret = unmasked(one.value[:200]) in bare_secrets or (shown and shown.is_secret)
        if one.value and (is_secret or (not whole and _is_credential(one))):
            value = REDACTED
        elif shown and shown.option not in ("", one.value):
            value = f"{shown.option} ({one.value})"
        else:
            value = known.hide(hide_credentials(one.value[:MAX_CHARS]))
            if over := len(one.value[MAX_CHARS:]):
                value += f"… and {over:,} more characters"
        label = (shown and shown.label) or (whole and whole.label) or one.name
        fields.append(
            {
                "label": one_line(label, 100),
                "name": one_line(one.name, 100),
                "value": printable(value),
                "typed": bool(found),
            }
        )
    ordered, room = _in_order(fields), 2 * MAX_CHARS
    for count, field in enumerate(ordered):
        if count == MAX_FIELDS or room < 0:
            rest = f"{len(ordered) - count:,} more fields, too many to show"
            return [*ordered[:count], {"label": "…", "name": "", "value": rest, "typed": False}]
        room -= len(field["value"])
    return ordered


def as_on_page(around: Surroundings, typed: Sequence[Typed]) -> list[SentField]:
    """For when the request itself cannot be read, or has yet to be made."""
    filled = [it for it in around.fields if it.value and (it.name or it.label)]
    loose = {it.label: it for it in typed if not any(it.is_in(one.value) for one in filled)}
    labels = {it.label for it in around.fields}  # What was typed in those is gone.
    return [
        *(SentField(it.name or it.label, it.value) for it in filled),
        *(
            SentField(label or "text", it.text)
            for label, it in loose.items()
            if label not in labels
        ),
    ]
