"""One request in the journal. The gate knows who allowed it, and the driver how it was answered."""

from dataclasses import dataclass, field

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import hide_credentials, without_userinfo
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.logs import SeenWrite
from lsearch_tui.network.sent import as_outgoing, never_left
from lsearch_tui.storage.entries import CardField, Decision, Fate, Send
from lsearch_tui.supervision.approvals import shown_endpoint
from lsearch_tui.supervision.open_entry import OpenEntry
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.send_card import fields_of
from lsearch_tui.supervision.send_rules import Sending

MOST_FIELDS, LONGEST_VALUE = 20, 500


@dataclass(eq=False)
class SendLine:
    method: str
    url: str
    vault: Vault
    entry: OpenEntry | None = None
    has_own_entry: bool = False
    # The driver's part.
    seen: SeenWrite | None = None
    is_gated: bool = False  # With no answer yet, it may be on its way to the gate.
    typed: dict[str, str] = field(default_factory=dict)  # as `OpenEntry.typed`
    # The gate's part.
    is_judged: bool = False
    sending: Sending | None = None  # until its fields have been read, since its body may be huge
    has_passed: bool = False
    decision: Decision | None = None
    error: LsearchError | None = None
    _fields: list[CardField] | None = None

    def is_for(self, method: str, url: str) -> bool:
        return (self.method, self.url[:2000]) == (method, url.partition("#")[0][:2000])

    def told(self) -> Send | None:
        """None if it is not worth a line."""
        if not (fate := self._fate()):
            return None
        exchange = self.seen.exchange if self.seen and fate in ("sent", "failed") else None
        is_message = bool(self.seen and self.seen.is_message)
        address = self.vault.scrub_record(without_userinfo(self.url).partition("?")[0])
        return {
            "method": "WebSocket" if is_message else one_line(self.method, 12),
            "url": shown_endpoint(address),
            "site": urls.site_of(self.url),
            "fate": fate,
            "status": exchange.status if exchange and not is_message else None,
            "note": self._note(fate),
            "fields": self._read_fields(),
            "times": 1,
            "approval": self.decision,
        }

    def _fate(self) -> Fate | None:
        answer = self.decision["answer"] if self.decision else None
        if answer in ("waiting", "refused", "unanswered"):
            return answer
        if self.error:
            return "failed" if answer == "allowed" else "stopped"
        if self.is_judged and not (answer or self.has_passed):
            return None
        if not self.seen:
            return "sent"
        exchange = self.seen.exchange
        if not (self.is_judged or self.seen.is_message):
            outgoing = as_outgoing(exchange)
            if not outgoing.writes or outgoing.only_measures:
                return None
            if never_left(exchange):
                return "stopped"
            if self.is_gated and not exchange.status:
                return None
        is_lost = exchange.error and not (exchange.status or never_left(exchange))
        return "failed" if is_lost else "sent"

    def _note(self, fate: Fate) -> str | None:
        if fate not in ("stopped", "failed"):
            return None
        if self.error:
            return one_line(self.vault.scrub_record(self.error.message), 300)
        why = self.seen and self.seen.exchange.error
        return f"No answer came ({why}), but it may have arrived." if fate == "failed" else None

    def _read_fields(self) -> list[CardField]:
        if sending := self.sending:
            self._fields, self.sending = self._short(fields_of(sending)), None
        if self._fields is None:
            self._fields = [] if self.is_judged else self._short(self._typed_fields())
        return self._fields

    def _typed_fields(self) -> list[CardField]:
        """Nothing here has seen which of the page's other fields are secret."""
        sent = as_outgoing(self.seen.exchange).fields if self.seen else []
        labels = {" ".join(text.split()): label for text, label in self.typed.items()}
        return [
            {
                "label": label or it.name,
                "name": it.name,
                "value": hide_credentials(it.value),
                "typed": True,
            }
            for it in sent
            if it.value and (label := labels.get(" ".join(it.value.split()))) is not None
        ]

    def _short(self, fields: list[CardField]) -> list[CardField]:
        def brief(text: str) -> str:
            return one_line(self.vault.scrub_record(text), LONGEST_VALUE)

        kept: list[CardField] = [
            it
            | {"label": brief(it["label"]), "name": brief(it["name"]), "value": brief(it["value"])}
            for it in fields[:MOST_FIELDS]
        ]
        if more := len(fields) - len(kept):
            kept.append({"label": "…", "name": "", "value": f"{more} more", "typed": False})
        return kept
