"""One request in the journal. The gate knows who allowed it, and the driver how it was answered."""

from dataclasses import dataclass, field

from lsearch_tui.base import urls
from lsearch_tui.base.credential_names import looks_issued
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import KnownValues
from lsearch_tui.base.redact import hide_credentials, without_userinfo
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.logs import SeenWrite
from lsearch_tui.network.sent import as_outgoing, never_left
from lsearch_tui.storage.entries import CardField, Decision, Fate, Send
from lsearch_tui.supervision.approvals import shown_endpoint
from lsearch_tui.supervision.open_entry import OpenEntry, now
from lsearch_tui.supervision.secrets import Vault
from lsearch_tui.supervision.send_card import fields_of
from lsearch_tui.supervision.send_rules import Sending

MOST_FIELDS, LONGEST_VALUE = 20, 500


@dataclass(eq=False)
class SendLine:
    method: str
    url: str
    vault: Vault
    time: str = field(default_factory=now)
    entry: OpenEntry | None = None
    has_own_entry: bool = False
    # The driver's part.
    seen: SeenWrite | None = None
    is_gated: bool = False  # Then the gate speaks of each request that leaves.
    typed: dict[str, str] = field(default_factory=dict)  # as `OpenEntry.typed`
    # The gate's part.
    is_judged: bool = False
    sending: Sending | None = None  # until its fields have been read, since its body may be huge
    has_passed: bool = False
    decision: Decision | None = None
    error: LsearchError | None = None
    _fields: list[CardField] | None = None
    _cookies: KnownValues = field(default_factory=KnownValues)

    def _hide(self, text: str) -> str:
        return self.vault.for_journal(self._cookies.hide(text))

    def is_for(self, method: str, url: str) -> bool:
        return (self.method, self.url[:2000]) == (method, url.partition("#")[0][:2000])

    def told(self) -> Send | None:
        """None if it is not worth a line."""
        if not (fate := self._fate()):
            return None
        exchange = self.seen.exchange if self.seen and fate in ("sent", "failed") else None
        is_message = bool(self.seen and self.seen.is_message)
        fields = self._read_fields()
        address = without_userinfo(self.url).partition("?" if self.is_judged else "#")[0]
        return {
            "time": self.time,
            "method": "WebSocket" if is_message else one_line(self.method, 12),
            "url": shown_endpoint(self._hide(address)),
            "site": urls.site_of(self.url),
            "fate": fate,
            "status": exchange.status if exchange and not is_message else None,
            "note": self._note(fate),
            "fields": fields,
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
            # A page that follows no redirects is still said to have begun the next request.
            if self.is_gated or (self.seen.is_redirected and not exchange.status):
                return None
        is_lost = exchange.error and not (exchange.status or never_left(exchange))
        return "failed" if is_lost else "sent"

    def _note(self, fate: Fate) -> str | None:
        if fate not in ("stopped", "failed"):
            return None
        if self.error:
            return one_line(self._hide(self.error.message), 300)
        return "No answer came, but it may have arrived." if fate == "failed" else None

    def _read_fields(self) -> list[CardField]:
        if sending := self.sending:
            pairs = (
                it.partition("=") for it in sending.request.headers.get("cookie", "").split(";")
            )
            self._cookies = KnownValues(it for _, _, it in pairs if looks_issued(it))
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
            if it.value
            and (label := labels.get(" ".join(it.value.split()))) is not None
            # A digit or two could be anything.
            and (len(it.value) > 2 or it.short_name.casefold() in label.casefold())
        ]

    def _short(self, fields: list[CardField]) -> list[CardField]:
        def brief(text: str) -> str:
            return one_line(self._hide(text), LONGEST_VALUE)

        kept: list[CardField] = [
            it
            | {"label": brief(it["label"]), "name": brief(it["name"]), "value": brief(it["value"])}
            for it in fields[:MOST_FIELDS]
        ]
        if more := len(fields) - len(kept):
            kept.append({"label": "…", "name": "", "value": f"{more} more", "typed": False})
        return kept
