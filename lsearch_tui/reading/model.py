"""What goes into the reading worker and what comes out. Cheap to import."""

from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

CHARS_PER_TOKEN = 4
MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
FIELDS = (
    "title",
    "author",
    "published_at",
    "price",
    "currency",
    "rating",
    "rating_max",
    "reviews_count",
)


@dataclass
class Source:
    """A document as the browser gave it: `markup` for a rendered page, else `text` or `body`."""

    url: str
    title: str = ""
    content_type: str = "text/html"
    charset: str | None = None
    status: int | None = None
    markup: str | None = None
    text: str | None = None
    body: bytes | None = None
    # By the `data-frame` number of the element that holds each.
    frames: dict[int, "Source"] = field(default_factory=dict)
    is_loading: bool = False
    awaits_answer: bool = False  # to a request of its own, which may be a long poll
    is_cut_off: bool = False
    is_partly_scrolled: bool = False
    has_failed: bool = False  # of a frame that shows the browser's error page
    lost_script: str | None = None
    unread_frames: int = 0
    truncated: bool = False
    canonical: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    json_ld: list[str] = field(default_factory=list)
    # (the property that holds its scope, its own name, its value)
    microdata: list[tuple[str, str, str]] = field(default_factory=list)
    # Markdown that the site offers for this page. It is used only if the page bears it out.
    publisher_markdown: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    markdown: bool = False
    full: bool = False
    links: bool = True
    images: bool = False
    focus: str | None = None
    section: str | None = None
    outline: bool = False
    offset: int = 0
    max_chars: int | None = None
    budget: int | None = None  # characters, like `max_chars`, but cut between lines or words
    diff: bool = False
    baseline: str | None = None
    fields: tuple[str, ...] = ()


class PageHeading(TypedDict):
    level: str
    text: str


class PageLink(TypedDict):
    text: str
    url: str


class OutlineEntry(TypedDict):
    level: int
    text: str
    offset: int
    tokens: int


class Card(TypedDict, total=False):
    type: str
    site: str
    author: str
    published: str
    modified: str
    canonical: str


class PageContent(TypedDict):
    url: str
    finalUrl: str
    status: int | None
    title: str
    description: str | None
    text: NotRequired[str]
    markdown: NotRequired[str]
    headings: list[PageHeading]
    links: list[PageLink]
    tokens: int
    truncated: bool
    source: str
    card: Card
    omitted: NotRequired[list[str]]
    nextOffset: NotRequired[int]
    outline: NotRequired[list[OutlineEntry]]
    diff: NotRequired[str]
    fields: NotRequired[dict[str, str | float]]
    elements: NotRequired[list[dict[str, Any]]]
    notes: NotRequired[list[str]]


class Table(TypedDict):
    headers: list[str]
    rows: list[dict[str, str]]
    caption: NotRequired[str]
    totalRows: NotRequired[int]  # when a budget may have cut `rows`


class Data(TypedDict):
    url: str
    status: int | None
    title: str
    meta: dict[str, str]
    jsonLd: list[Any]
    tables: list[Table]
    headings: list[PageHeading]
    truncated: bool
    notes: NotRequired[list[str]]
    schema: NotRequired[Any]
    text: NotRequired[str]
