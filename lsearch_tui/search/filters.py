"""The filters of a search, in one spelling, so that equal searches share a cache entry."""

import re
from dataclasses import dataclass, fields

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line

OPERATORS = ("site", "filetype")
DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}
_TRADITIONAL = {"hant", "tw", "hk", "mo"}


@dataclass(frozen=True)
class Filters:
    lang: str = ""  # "en", "pt-BR", "zh-Hans"
    region: str = ""  # "US"
    freshness: str = ""
    safesearch: str = ""
    site: str = ""
    filetype: str = ""

    @classmethod
    def parse(cls, **typed: str | None) -> "Filters":
        return cls(
            **{
                name: _READERS.get(name, str)(text.strip())
                for name, text in typed.items()
                if text is not None
            }
        )

    def given(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}

    @property
    def language(self) -> str:
        return self.lang.partition("-")[0]

    @property
    def traditional_chinese(self) -> bool:
        return self.language == "zh" and bool(_TRADITIONAL & set(self.lang.lower().split("-")))


NAMES = tuple(field.name for field in fields(Filters))


def _match(name: str, pattern: str, text: str, example: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text, re.IGNORECASE):
        return found
    raise LsearchError(
        "invalid_argument",
        f"Not a value for `{name}`: {one_line(text, 80)!r}.",
        f"Write {example}.",
    )


def _lang(text: str) -> str:
    pattern = r"(?a:[a-z]{2,3}(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3})){0,2})"
    _match("lang", pattern, text, "a language code, such as en, pt-BR or zh-Hans")
    language, *rest = re.split("[-_]", text)
    return "-".join(
        [language.lower(), *(part.title() if len(part) == 4 else part.upper() for part in rest)]
    )


def _region(text: str) -> str:
    """A country, alone or as part of a locale: DE, de-DE, or DuckDuckGo's us-en."""
    pattern = r"(?a:([a-z]{2})(?:[-_]en)?|[a-z]{2,3}[-_]([a-z]{2}))"
    found = _match("region", pattern, text, "a country code, such as US or DE")
    country = (found[1] or found[2]).upper()
    return "GB" if country == "UK" else country


def _site(text: str) -> str:
    pattern = r"(?:site:)?(?:https?://)?([^\s\"/]+)(/[^\s\"]*)?"
    found = _match(
        "site", pattern, text, "one host, such as docs.python.org, with or without a path"
    )
    return found[1].lower() + (found[2] or "").rstrip("/")


def _filetype(text: str) -> str:
    return _match("filetype", r"(?a:\.?([a-z0-9]{1,10}))", text, "an extension, such as pdf")[
        1
    ].lower()


_READERS = {"lang": _lang, "region": _region, "site": _site, "filetype": _filetype}
