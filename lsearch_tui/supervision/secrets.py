"""Secrets: kept in the system keyring, and scrubbed from whatever leaves the helper."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

from lsearch_tui.base import urls
from lsearch_tui.base.credential_names import is_typed_secret
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.known_values import SHORTEST, KnownValues, is_common, map_strings
from lsearch_tui.base.redact import REDACTED, hide_by_shape, redact_urls
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.page import DocumentGone, Page
from lsearch_tui.storage.keyring_access import Keyring

T = TypeVar("T")
_OTP_PARAMETERS = ("secret", "algorithm", "digits", "period", "encoder")
_QUERY_FIELD = re.compile(r"[?&]([^=&#?]{1,100})=([^&#]+)")
# In an address or a link's destination. Prose and code that show such an address stay whole.
_LINKS_USERINFO = re.compile(r"""((?:\A|\]\(<?)(?:https?|wss?|ftp)://)[^/?#\\\s"<>]*@""")
_USERINFO = re.compile(r"//[^/?#\\:]*:[^/?#\\]+@")


@dataclass(frozen=True)
class Secret:
    name: str
    origin: str
    typed: str = field(repr=False)  # for a TOTP secret, the code as of this request


def one_time_code(seed: str) -> str:
    import pyotp

    try:
        if seed.startswith("otpauth:"):
            # Its names play no part in the code, and pyotp refuses many that sites give.
            parts = urlsplit(seed)
            query = urlencode([it for it in parse_qsl(parts.query) if it[0] in _OTP_PARAMETERS])
            generator = pyotp.parse_uri(f"otpauth://{parts.netloc}/key?{query}")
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


def unmasked(value: str) -> str:
    """Without what a field's mask adds, as to a card's number."""
    return re.sub(r"[\s/-]", "", value)


class Vault:
    """The values that have passed through the helper and must not come out of it."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self.private: deque[str] = deque(maxlen=64)
        self._in_addresses: dict[str, tuple[str, str]] = {}  # a part → its pattern, and its mark
        self._scrubbed = self._unrecorded = KnownValues()

    @property
    def has_secrets(self) -> bool:
        return bool(self._scrubbed)

    def conceal(self, value: str) -> None:
        """Scrub this from every later result, as well as from the records."""
        self._secrets.add(value)
        self._scrubbed = KnownValues(it for it in set(self._secrets) if len(it) >= SHORTEST)

    def keep_off_record(self, value: str) -> None:
        """A password or cookie value that the caller gave, and so may be shown back to it."""
        if len(value) >= SHORTEST and value not in self.private:
            self.private.append(value)
            self._unrecorded = KnownValues(it for it in list(self.private) if not is_common(it))

    def note_userinfo(self, url: str) -> None:
        """A page repeats its address, which has the password as the browser spells it."""
        address = urls.parse(url) if "@" in url else None
        for userinfo in _USERINFO.findall(f"{url} {address.href}") if address else ():
            self._hide_in_addresses(userinfo, re.escape(userinfo), "//")

    def note_address(self, url: str) -> None:
        """A form that is sent by GET puts its password in the address, which results repeat."""
        for name, value in _QUERY_FIELD.findall(url):
            sent, known = unmasked(unquote_plus(value)), map(unmasked, list(self.private))
            typed = any(it == sent if is_common(it) else it in sent for it in known if it)
            if typed or is_typed_secret(unquote_plus(name)):
                part = f"{name}={value}"
                pattern = rf"(?<=[?&;]){re.escape(part)}(?![\w%+])"
                self._hide_in_addresses(part, pattern, f"{name}={REDACTED}")

    def _hide_in_addresses(self, part: str, pattern: str, mark: str) -> None:
        latest = dict(list(self._in_addresses.items())[-64:])
        self._in_addresses = latest | {part: (pattern, mark.replace("\\", r"\\"))}

    def mark_entered(self, page: Page, secret: Secret, deadline: Deadline) -> None:
        """Call before typing a secret: it is then scrubbed from results, and `eval` is refused."""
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
        scrubbed: T = map_strings(value, self.hide)
        return scrubbed

    def hide(self, text: str) -> str:
        for part, (pattern, mark) in self._in_addresses.items():
            if part in text:
                text = re.sub(pattern, mark, text)
        if "@" in text and "://" in text:
            text = _LINKS_USERINFO.sub(r"\1", text)
        return self._scrubbed.hide(text)

    def scrub_bytes(self, data: bytes) -> bytes:
        """Text files only: changing bytes in a picture or an archive would break it."""
        if not self._scrubbed:
            return data
        try:
            return self._scrubbed.hide(data.decode()).encode()
        except UnicodeDecodeError:
            return data

    def scrub_record(self, text: str) -> str:
        return self._unrecorded.hide(self.hide(text))

    def for_journal(self, text: str) -> str:
        return redact_urls(hide_by_shape(self.scrub_record(text)))
