"""The JSON that a search gives, and what it announces on the way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict, cast

from lsearch_tui.search import chain
from lsearch_tui.search.answer import EngineAnswer, Hit, State, Wall
from lsearch_tui.search.merge import MergedHit

SCHEMA_VERSION = 1
Kind = Literal["web", "document", "video", "discussion", "reference"]
_KINDS: dict[Kind, str] = {
    "document": r"^[^?#]+/[^?#]*\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub)(?:[?#]|$)",
    "video": r"^([^/]+\.)?(?:youtube\.com/(?:watch|shorts|playlist)"
    r"|youtu\.be/|vimeo\.com/\d|bilibili\.com/video)",
    "discussion": r"^([^/]+\.)?(?:reddit|stackoverflow|stackexchange"
    r"|quora|zhihu|ycombinator|tieba\.baidu)\.com/",
    "reference": r"^([^/]+\.)?(?:wikipedia\.org|wiktionary\.org"
    r"|baike\.baidu\.com|britannica\.com|merriam-webster\.com)/",
}
_WALLS: dict[Wall, tuple[str, str]] = {
    "captcha": ("asks for a captcha", "Ask the person to solve it in the browser"),
    "consent": ("asks for consent to cookies", "Ask the person to answer it in the browser"),
    "rate_limit": ("is limiting requests", "Wait a while"),
    "denied": ("refused access", "Ask the person to open the page and sign in if need be"),
}
_SHORTFALLS = {
    "empty": "found nothing",
    "off_topic": "gave results that do not fit the query",
    "low_yield": "gave too few results",
}


class Result(TypedDict):
    rank: int
    title: str
    url: str
    domain: NotRequired[str]  # this and the snippet are left out by --compact
    snippet: NotRequired[str]
    engines: NotRequired[list[str]]  # --merge
    isAd: NotRequired[bool]  # --ads
    # --details:
    https: NotRequired[bool]
    publishedAt: NotRequired[str | None]
    kind: NotRequired[Kind]
    urlResolved: NotRequired[bool]
    ranks: NotRequired[dict[str, int]]  # with --merge: its rank at each engine


class PassedOver(TypedDict):
    engine: str
    reason: chain.Shortfall
    message: str
    kind: NotRequired[Wall]  # blocked
    url: NotRequired[str]  # blocked: the page to show to the person
    code: NotRequired[str]  # failed


class Meta(TypedDict):
    """The optional keys are there only when they have something to say."""

    schemaVersion: int
    enginesTried: list[str]
    cached: bool
    elapsedMs: int
    retries: int
    pages: int
    lowYield: bool
    passedOver: NotRequired[list[PassedOver]]
    ignoredFilters: NotRequired[dict[str, list[str]]]  # by engine
    fallbackReader: NotRequired[list[str]]  # engines whose layout was not known
    offTopic: NotRequired[list[str]]  # engines whose answers were used although they seem to be
    pagingStopped: NotRequired[dict[str, str]]  # by engine: a kind of wall, or an error's code
    unresolvedRanks: NotRequired[list[int]]  # results whose url is still the engine's redirect


class EngineNews(TypedDict):
    """An announcement of type "engine": one as an engine starts, and one as it ends."""

    engine: str
    state: Literal["started"] | State
    results: list[Result]  # the engine's own list, with its own ranks
    url: str  # its results page, or the page that blocks it
    cached: NotRequired[bool]
    reason: NotRequired[chain.Shortfall]
    message: NotRequired[str]
    kind: NotRequired[Wall]
    code: NotRequired[str]
    targetId: NotRequired[str]  # a tab that still shows `url` when the search is over


@dataclass(frozen=True)
class ResultFormat:
    limit: int
    snippet_chars: int = 120
    compact: bool = False
    details: bool = False
    ads: bool = False

    def chosen(self, entries: Sequence[MergedHit]) -> list[MergedHit]:
        """An ad for a page that is also a result is dropped, so that URLs stay unique."""
        organic = {entry.hit.url for entry in entries if not entry.hit.ad}
        wanted = [e for e in entries if not e.hit.ad or (self.ads and e.hit.url not in organic)]
        return wanted[: self.limit]

    def results(self, entries: Sequence[MergedHit]) -> list[Result]:
        return [self._result(rank, entry) for rank, entry in enumerate(self.chosen(entries), 1)]

    def _result(self, rank: int, entry: MergedHit) -> Result:
        hit = entry.hit
        result = Result(rank=rank, title=hit.title, url=hit.url)
        if self.ads:
            result["isAd"] = hit.ad
        if self.compact:
            return result
        result |= {"domain": hit.domain, "snippet": hit.snippet[: self.snippet_chars]}
        if entry.ranks:
            result["engines"] = list(entry.ranks)
        if self.details:
            result["https"] = hit.url.startswith("https:")
            result |= {
                "publishedAt": hit.published,
                "kind": _kind(hit),
                "urlResolved": hit.resolved,
            }
            if entry.ranks:
                result["ranks"] = entry.ranks
        return result


def _kind(hit: Hit) -> Kind:
    place = hit.url.partition("://")[2].lower()
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, place)), "web")


def unmerged(answer: EngineAnswer) -> list[MergedHit]:
    return [MergedHit(hit) for hit in answer.hits]


def wall_hint(wall: Wall) -> str:
    return f"{_WALLS[wall][1]}, then search again; or try another `engine`."


def passed_over(answer: EngineAnswer, limit: int) -> PassedOver | None:
    if not (reason := chain.shortfall(answer, limit)):
        return None
    name = answer.engine
    if answer.error:
        return PassedOver(
            engine=name, reason=reason, message=answer.error["message"], code=answer.error["code"]
        )
    if answer.wall:
        message = f"{name} {_WALLS[answer.wall][0]}."
        return PassedOver(
            engine=name, reason=reason, message=message, kind=answer.wall, url=answer.url
        )
    return PassedOver(engine=name, reason=reason, message=f"{name} {_SHORTFALLS[reason]}.")


def news(answer: EngineAnswer, style: ResultFormat) -> EngineNews:
    """The whole of an engine's list, since a merged result may come from far down it."""
    whole = ResultFormat(
        len(answer.hits), style.snippet_chars, details=style.details, ads=style.ads
    )
    results = whole.results(unmerged(answer))
    told = EngineNews(engine=answer.engine, state=answer.state, results=results, url=answer.url)
    return cast(EngineNews, {**told, **(passed_over(answer, style.limit) or {})})


def meta(
    tried: Sequence[EngineAnswer],
    used: Sequence[EngineAnswer],
    listed: Sequence[MergedHit],
    limit: int,
    *,
    cached: bool,
    seconds: float,
) -> Meta:
    found = Meta(
        schemaVersion=SCHEMA_VERSION,
        enginesTried=[answer.engine for answer in tried],
        cached=cached,
        elapsedMs=round(seconds * 1000),
        retries=0 if cached else sum(answer.retries for answer in tried),
        pages=max(answer.pages for answer in used),
        lowYield=chain.is_low_yield(len(listed), limit),
    )
    passed = (
        passed_over(answer, limit) for answer in tried if answer not in used or not answer.organic
    )
    if reasons := [reason for reason in passed if reason and len(tried) > 1]:
        found["passedOver"] = reasons
    if ignored := {answer.engine: answer.ignored for answer in tried if answer.ignored}:
        found["ignoredFilters"] = ignored
    if guessed := [answer.engine for answer in used if answer.fallback]:
        found["fallbackReader"] = guessed
    if astray := [answer.engine for answer in used if answer.off_topic]:
        found["offTopic"] = astray
    if stopped := {answer.engine: answer.cut_short for answer in used if answer.cut_short}:
        found["pagingStopped"] = stopped
    if unresolved := [rank for rank, entry in enumerate(listed, 1) if not entry.hit.resolved]:
        found["unresolvedRanks"] = unresolved
    return found
