"""Site patterns, and the rules that say where lsearch's tabs may go."""

import re
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from lsearch_tui.base import acting_links, urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line

_PATTERN = re.compile(
    r"(?:(?:https?|wss?)://)?(?:[^/@\s]*@)?(?P<wild>\*\.)?(?P<host>\[[^\]]+\]|[^/:*?#@\s\\]+)"
    r"(?::(?P<port>[0-9]{1,5}|\*))?(?P<path>/[^?#\s]*)?",
    re.IGNORECASE,
)
_THIS_MACHINE = re.compile(r"(.+\.)?localhost6?(\.localdomain6?)?|(127|0)(\.\d+){3}|\[::1?\]")
_MAPPED_IPV4 = re.compile(r"\[::ffff:([0-9a-f]{1,4}):([0-9a-f]{1,4})\]")
DEBUGGING_IS_CLOSED = "That is the browser's own debugging address, which is closed to agents."


def _plain_host(host: str) -> str:
    if mapped := _MAPPED_IPV4.fullmatch(host):
        return ".".join(str(n) for half in mapped.groups() for n in divmod(int(half, 16), 256))
    return host


def _plain_path(path: str) -> str:
    """Servers differ on case, escapes and doubled slashes, so a rule ignores all three."""
    return re.sub("/+", "/", unquote(path).lower()).rstrip("/")


@dataclass(frozen=True)
class Site:
    """`host` (with its subdomains) or `*.host` (those alone), then `:port` and `/path`."""

    host: str
    subdomains_only: bool = False
    port: int | None = None
    path: str = ""

    @classmethod
    def parse(cls, text: str) -> "Site":
        found = _PATTERN.fullmatch(text.strip())
        path = (found["path"] or "").removesuffix("*") if found else ""
        address = found and urls.parse(f"http://{found['host']}{path}")
        port = int(found["port"]) if found and found["port"] not in (None, "*") else None
        if not found or not address or "*" in address.href or not 0 < (port or 1) < 65536:
            address = None
        if not found or not address or "" in address.host.split(".") or port == 0:
            raise LsearchError(
                "invalid_argument",
                f"Not a site: {one_line(text, 100)!r}.",
                "Write host, *.host, host:port, host:* or host/path.",
            )
        return cls(_plain_host(address.host), bool(found["wild"]), port, address.path.rstrip("/"))

    def __str__(self) -> str:
        wild, port = "*." * self.subdomains_only, f":{self.port}" if self.port else ""
        return f"{wild}{self.host}{port}{self.path}"

    def matches(self, address: urls.Address) -> bool:
        host = _plain_host(address.host)
        if not (host.endswith("." + self.host) or (host == self.host and not self.subdomains_only)):
            return False
        within = (_plain_path(address.path) + "/").startswith(_plain_path(self.path) + "/")
        return within and self.port in (None, address.port)


def _is_this_machine(host: str) -> bool:
    return bool(_THIS_MACHINE.fullmatch(_plain_host(host)))


@dataclass(frozen=True)
class DebuggingAddress:
    """Where a browser takes orders. It lists, opens and closes tabs for whoever asks there."""

    host: str
    port: int
    path: str = ""  # Behind a proxy, other paths of the host are ordinary pages.

    @classmethod
    def of(cls, endpoint: str) -> "DebuggingAddress | None":
        if not (address := urls.parse(endpoint)) or not address.port:
            return None
        path = address.path.partition("/devtools/")[0] if address.port in (80, 443) else ""
        return cls(address.host, address.port, path)

    def matches(self, address: urls.Address) -> bool:
        if address.port != self.port:
            return False
        path = _plain_path(address.path) + "/"
        if address.host == self.host or _is_this_machine(address.host):
            return path.startswith(_plain_path(self.path) + "/")
        # Any other name might lead to the same machine.
        return self.port not in (80, 443) and path.startswith(("/json/", "/devtools/"))


@dataclass(frozen=True)
class RefusedAddress:
    """Another scheme, fragment, order of parameters or one more of them is the same address."""

    host: str
    port: int | None
    path: str
    query: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, address: urls.Address) -> "RefusedAddress":
        host = _plain_host(address.host).removeprefix("www.")
        query = parse_qsl(urlsplit(address.href).query.lower(), keep_blank_values=True)
        port = None if address.port in (80, 443) else address.port
        return cls(host, port, _plain_path(address.path), tuple(sorted(query)))

    def matches(self, address: urls.Address) -> bool:
        other = self.of(address)
        return replace(other, query=self.query) == self and set(self.query) <= set(other.query)


@dataclass(frozen=True)
class SiteRules:
    """Blocks bind every request. Allow lists bind documents, so allowed pages keep their assets.

    There can be several allow lists (the person's and a project's); a page must be on each.
    """

    block: tuple[Site, ...] = ()
    allow: tuple[tuple[Site, ...], ...] = ()
    files: bool = False
    debugging: tuple[DebuggingAddress, ...] = ()  # `restrictive` leaves these to the driver.
    refused: tuple[RefusedAddress, ...] = ()  # as documents, and to any GET
    only_reading: bool = False  # no document whose address deletes or signs out
    exempt: tuple[Site, ...] = ()  # from every allow list, though not from blocks

    @property
    def restrictive(self) -> bool:
        """Whether a tab's requests must be intercepted."""
        return bool(self.block or self.allow or self.refused or self.only_reading)

    def tightened_by(self, other: "SiteRules") -> "SiteRules":
        return SiteRules(
            tuple(dict.fromkeys(self.block + other.block)),
            tuple(dict.fromkeys(self.allow + other.allow)),
            self.files,
            self.debugging + other.debugging,
            self.refused + other.refused,
            self.only_reading or other.only_reading,
            self.exempt,
        )

    def allows_request(self, url: str, method: str = "GET") -> bool:
        address, refused = urls.parse(url), self.refused if method == "GET" else ()
        closed: list[Site | DebuggingAddress | RefusedAddress] = [*self.block, *self.debugging]
        closed += refused
        return address is not None and not any(it.matches(address) for it in closed)

    def refusal(self, url: str) -> str | None:
        """Why a tab may not show this document, or None if it may."""
        address = urls.parse(url.removeprefix("blob:") or "about:blank")
        if address is None:
            return "That address cannot be checked against the site policy."
        if address.scheme == "about" and address.path in ("blank", "srcdoc"):
            return None
        if address.scheme == "file":
            return None if self.files else "Local files may not be opened."
        if address.scheme not in ("http", "https"):
            return f"Only http and https pages may be opened, not {address.scheme}: ones."
        if any(it.matches(address) for it in self.debugging):
            return DEBUGGING_IS_CLOSED
        if any(it.matches(address) for it in self.refused):
            return "The person refused that address."
        if self.only_reading and acting_links.address_acts(address.href):
            return "That address deletes something or signs out."
        if rule := next((site for site in self.block if site.matches(address)), None):
            return f"{urls.site_of(address.href)} is blocked by the rule {rule}."
        if not all(any(it.matches(address) for it in sites + self.exempt) for sites in self.allow):
            return f"{urls.site_of(address.href)} is not among the allowed sites."
        return None

    def check(self, url: str) -> None:
        if reason := self.refusal(url):
            raise LsearchError("site_blocked", reason)
