"""Secrets: kept in the system keyring, and scrubbed from whatever leaves the helper."""

import base64
import hashlib
import html
import json
import re
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import REDACTED
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Page

T = TypeVar("T")
SHORTEST_SCRUBBED = 4  # Hiding shorter values would garble ordinary text, and point them out.


class Keyring:
    """Entries are apart for each config folder. A backend may fail, hang or drop a write."""

    def __init__(self, folder: Path) -> None:
        self._service = "lsearch-" + hashlib.sha256(bytes(folder)).hexdigest()[:12]

    def _use(self, work: Callable[[Any], T], deadline: Deadline) -> T:
        def attempt() -> T:
            import keyring

            backend = keyring.get_keyring()
            usable = getattr(backend, "backends", [backend])
            # keyrings.alt's backends keep values in ordinary files.
            if any(type(one).__module__.startswith("keyrings.alt") for one in usable[:1]):
                raise LsearchError("keyring_unavailable", "This keyring would use a plain file.")
            return work(usable[0] if usable else backend)

        try:
            return deadline.run(attempt, "waiting for the keyring")
        except LsearchError as error:
            if error.code != "timeout":
                raise
            raise LsearchError("keyring_unavailable", "The keyring did not answer.") from None
        except Exception as error:
            # Only the type: a backend's message could quote the value.
            reason = type(error).__name__
            raise LsearchError("keyring_unavailable", f"No usable keyring ({reason}).") from None

    def get(self, key: str, deadline: Deadline) -> Any:
        stored = self._use(lambda backend: backend.get_password(self._service, key), deadline)
        with suppress(TypeError, ValueError):
            return json.loads(stored)

    def set(self, key: str, value: Any, deadline: Deadline) -> None:
        text = json.dumps(value)
        self._use(lambda backend: backend.set_password(self._service, key, text), deadline)
        if self.get(key, deadline) != value:
            raise LsearchError("keyring_unavailable", "The keyring did not keep the value.")

    def delete(self, key: str, deadline: Deadline) -> None:
        if self.get(key, deadline) is not None:
            self._use(lambda backend: backend.delete_password(self._service, key), deadline)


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
    def __init__(self, folder: Path) -> None:
        self.keyring = Keyring(folder)
        self._secrets: set[str] = set()
        self._private: deque[str] = deque(maxlen=64)
        self._scrubbed: list[str] = []
        self._unrecorded: list[str] = []

    def get(self, name: str, deadline: Deadline) -> Secret:
        stored = self.keyring.get(f"secret:{name}", deadline)
        if not stored:
            raise LsearchError("secret_not_found", f"There is no secret {one_line(name, 64)!r}.")
        value = one_time_code(stored["value"]) if stored["totp"] else stored["value"]
        return Secret(name, stored["origin"], value)

    def conceal(self, value: str) -> None:
        """Scrub this from every later result, as well as from the records."""
        self._secrets.add(value)
        self._scrubbed = _longest_first(set(self._secrets))

    def keep_off_record(self, value: str) -> None:
        """A password or cookie value that the caller gave, and so may be shown back to it."""
        if value not in self._private:
            self._private.append(value)
            self._unrecorded = _longest_first(list(self._private))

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
        return self._scrub(value) if self._scrubbed else value

    def _scrub(self, value: Any) -> Any:
        if isinstance(value, str):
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
        return _replace(_replace(text, self._scrubbed), self._unrecorded)
