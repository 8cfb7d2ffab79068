"""An endpoint's credentials: kept in the keyring, and out of everything else."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from lsearch_tui.base.redact import REDACTED


def tokens(address: str, headers: Mapping[str, str]) -> list[str]:
    """Every value that might be a credential. Services name them in too many ways to tell."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return []
    found = [value for _, value in parse_qsl(parts.query)]
    found += [unquote(parts.password or parts.username or "")]
    found += [value.rpartition(" ")[2] for value in headers.values()]
    return [token for token in found if token]


def without_tokens(address: str) -> str:
    base, _, query = address.partition("?")
    scheme, slashes, rest = base.partition("://")
    host, slash, path = rest.partition("/")
    base = scheme + slashes + host.rpartition("@")[2] + slash + path
    names = [pair.partition("=")[0] if "=" in pair else "" for pair in query.split("&") if pair]
    return base + "?" * bool(names) + "&".join(f"{name}={REDACTED}" for name in names)
