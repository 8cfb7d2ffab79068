"""Secrets: kept in the system keyring, and scrubbed from whatever leaves the helper."""

import base64
import html
import json
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus, unquote_plus

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Page
from lsearch_tui.core.stored.keyring_access import Keyring

T = TypeVar("T")
SHORTEST_SCRUBBED = 4  # Hiding shorter values would garble ordinary text, and point them out.
_QUERY_FIELD = re.compile(r"[?&]([^=&#?]{1,100})=([^&#]+)")
_PASSWORD_NAME = re.compile(r"pass(word|wd|phrase|code)|^pwd?$", re.IGNORECASE)


@dataclass(frozen=True)
class Secret:
    name: str
    origin: str
    typed: str = field(repr=False)

    def text(self) -> str:
        """What to type: the value, or for a TOTP secret the code as of this request."""
        return self.typed


def one_time_code(seed: str) -> str:
    import pyotp

    try:
        if seed.startswith("otpauth:"):
            generator = pyotp.parse_uri(seed)
        else:
            generator = pyotp.TOTP(re.sub(r"[\s-]", "", seed))
        if isinstance(generator, pyotp.TOTP):
            return generator.now()
    except ValueError:
        pass
    raise LsearchError(
        "invalid_argument", "That is not a TOTP key.", "Give its base32 text or otpauth:// address."
    )


def fetch_secret(keyring: Keyring, name: str) -> Secret:
    if not (stored := keyring.get(f"secret:{name}")):
        raise LsearchError("secret_not_found", f"There is no secret {one_line(name, 64)!r}.")
    value = one_time_code(stored["value"]) if stored["totp"] else stored["value"]
    return Secret(name, stored["origin"], value)


def spellings(value: str) -> set[str]:
    """The ways in which a page commonly hands a value back."""
    return {
        value,
        quote(value, safe=""),
        quote(value, safe="!*'()"),
        quote_plus(value),
        html.escape(value),
        html.escape(value, quote=False),
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
        base64.b64encode(value.encode()).decode().rstrip("="),
    }


def _longest_first(values: Iterable[str]) -> list[str]:
    long_enough = (value for value in values if len(value) >= SHORTEST_SCRUBBED)
    return sorted({s for value in long_enough for s in spellings(value)}, key=len, reverse=True)


def _replace(text: str, values: list[str]) -> str:
    for value in values:
        text = text.replace(value, REDACTED)
    return text


class Vault:
    """The values that have passed through the helper and must not come out of it."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._private: deque[str] = deque(maxlen=64)
        self._passwords: deque[str] = deque(maxlen=64)
        self._sent_in_address: dict[str, str] = {}  # `name=value` → the same, redacted
        self._scrubbed: list[str] = []
        self._unrecorded: list[str] = []

    def conceal(self, value: str) -> None:
        """Scrub this from every later result, as well as from the records."""
        self._secrets.add(value)
        self._scrubbed = _longest_first(set(self._secrets))

    def keep_off_record(self, value: str) -> None:
        """A password or cookie value that the caller gave, and so may be shown back to it."""
        if value not in self._private:
            self._private.append(value)
            self._unrecorded = _longest_first(list(self._private))

    def note_password(self, value: str) -> None:
        if len(value) >= SHORTEST_SCRUBBED:
            self._passwords.append(value)

    def note_address(self, url: str) -> None:
        """A form that is sent by GET puts its password in the address, which results repeat."""
        for name, value in _QUERY_FIELD.findall(url):
            typed = any(password in unquote_plus(value) for password in list(self._passwords))
            if len(value) >= SHORTEST_SCRUBBED and (typed or _PASSWORD_NAME.search(name)):
                latest = dict(list(self._sent_in_address.items())[-64:])
                self._sent_in_address = latest | {f"{name}={value}": f"{name}={REDACTED}"}

    def mark_entered(self, page: Page, secret: Secret, deadline: Deadline) -> None:
        self.conceal(secret.typed)
        page.main.call("document-mark.markSecret", deadline=deadline)

    def is_held_by(self, page: Page, deadline: Deadline) -> bool:
        try:
            return bool(
                self._secrets and page.main.call("document-mark.holdsSecret", deadline=deadline)
            )
        except DocumentGone:
            return False

    def scrub(self, value: T) -> T:
        return self._scrub(value) if self._scrubbed or self._sent_in_address else value

    def _scrub(self, value: Any) -> Any:
        if isinstance(value, str):
            for field_sent, hidden in self._sent_in_address.items():
                value = value.replace(field_sent, hidden)
            return _replace(value, self._scrubbed)
        if isinstance(value, dict):
            return {key: self._scrub(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._scrub(item) for item in value]
        return value

    def scrub_bytes(self, data: bytes) -> bytes:
        """Text files only: changing bytes in a picture or an archive would break it."""
        if not self._scrubbed:
            return data
        try:
            return _replace(data.decode(), self._scrubbed).encode()
        except UnicodeDecodeError:
            return data

    def scrub_record(self, text: str) -> str:
        return _replace(self.scrub(text), self._unrecorded)
