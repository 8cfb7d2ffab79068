"""Which addresses belong to one site, in the sense of one owner."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from lsearch_tui.base import urls

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


@lru_cache(maxsize=1024)
def _registered(host: str) -> str | None:
    return None if re.fullmatch(r"[\d.]+|\[.*", host) else _suffixes().privatesuffix(host)


def owner_of(url: str) -> str:
    """`example.co.uk` for its subdomains too. An IP address or `localhost` keeps its port."""
    address = urls.parse(url.removeprefix("blob:"))
    if not (address and address.host):
        return ""
    return _registered(address.host) or urls.site_of(address.href)
