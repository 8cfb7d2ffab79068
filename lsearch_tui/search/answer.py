"""What one engine said to one query."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lsearch_tui.search.filters import Filters

PAGE_SIZE = 10
MAX_PAGES = 10

State = Literal["answered", "empty", "blocked", "failed"]
Wall = Literal["captcha", "consent", "rate_limit", "denied"]


@dataclass(frozen=True)
class Query:
    query: str
    filters: Filters = field(default_factory=Filters)
    limit: int = PAGE_SIZE
    pages: int | None = None
    retry: int = 0
    spacing: float = 0.0  # seconds between requests to one engine

    @property
    def page_budget(self) -> int:
        return self.pages or (MAX_PAGES if self.limit > PAGE_SIZE else 1)


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    domain: str
    snippet: str = ""
    published: str | None = None
    resolved: bool = True  # otherwise `url` is the engine's own redirect link
    ad: bool = False


@dataclass
class EngineAnswer:
    engine: str
    url: str
    state: State = "failed"
    title: str = ""
    hits: list[Hit] = field(default_factory=list)  # in the page's order, ads among them
    wall: Wall | None = None
    error: dict[str, Any] | None = None
    pages: int = 0
    retries: int = 0
    fallback: bool = False  # the general reader found the hits
    off_topic: bool = False
    ignored: list[str] = field(default_factory=list)  # filters
    cut_short: str | None = None  # why a further page, though wanted, was not read

    @property
    def organic(self) -> list[Hit]:
        return [hit for hit in self.hits if not hit.ad]
