"""One search as the Search pane knows it, while engines are answering and afterwards."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lsearch_tui.tui.text import BAD, GOOD, MUTED, WARNING, Line, Span

if TYPE_CHECKING:
    from lsearch_tui.actions.search import Searched
    from lsearch_tui.search.report import EngineNews, Result

FUSION_CONSTANT = 60


@dataclass
class SearchResults:
    query: str = ""
    engines: dict[str, EngineNews] = field(default_factory=dict)  # the latest news of each
    results: list[Result] = field(default_factory=list)  # with `ranks`, where 0 is an unknown one
    ignored: dict[str, list[str]] = field(default_factory=dict)
    milliseconds: int | None = None

    def hear(self, news: EngineNews) -> None:
        """Rank what has arrived so far. The finished search's own ranking replaces this."""
        self.engines[news["engine"]] = news
        by_url: dict[str, Result] = {}
        for name, engine in self.engines.items():
            for result in engine["results"]:
                entry = by_url.setdefault(result["url"], {**result, "ranks": {}})
                entry["ranks"][name] = result["rank"]
        self.results = sorted(
            by_url.values(),
            key=lambda entry: -sum(1 / (FUSION_CONSTANT + n) for n in entry["ranks"].values()),
        )

    def finish(self, searched: Searched) -> None:
        """An agent's search comes with no news, so that is worked out from the result."""
        found, meta = searched["search"], searched["meta"]
        self.query, self.milliseconds = searched["query"], meta["elapsedMs"]
        self.ignored = meta.get("ignoredFilters", {})
        self.results = [result.copy() for result in found["results"]]
        for result in self.results:
            alone = {searched["engine"]: result["rank"]}
            result.setdefault("ranks", dict.fromkeys(result.get("engines", ()), 0) or alone)
        passed = {one["engine"]: one for one in meta.get("passedOver", ())}
        for name in meta["enginesTried"]:
            own = [result for result in self.results if name in result["ranks"]]
            news: EngineNews = {"engine": name, "state": "answered", "results": own, "url": ""}
            if why := passed.get(name):
                news = {**news, **why}
                if why["reason"] == "blocked" or why["reason"] == "failed":
                    news["state"] = why["reason"]
            elif found["blocked"] and name == searched["engine"]:
                news |= {"state": "blocked", "kind": found["blockedKind"], "url": found["url"]}
            self.engines.setdefault(name, news)

    @property
    def blocked(self) -> list[EngineNews]:
        return [news for news in self.engines.values() if news["state"] == "blocked"]

    @property
    def answering(self) -> list[str]:
        return [name for name, news in self.engines.items() if news["results"]]


def engine_state(news: EngineNews) -> Line:
    state, name = news["state"], news["engine"]
    if state == "started":
        return [Span(f"◌ {name}", MUTED)]
    if state == "blocked":
        return [Span(f"⊘ {name} {news.get('kind', 'blocked').replace('_', ' ')}", WARNING)]
    if state == "failed":
        return [Span(f"✗ {name} {news.get('code', 'failed').replace('_', ' ')}", BAD)]
    if news.get("reason") == "off_topic":
        return [Span(f"? {name} off topic", WARNING)]
    sign = Span("✓ ", GOOD) if news["results"] else Span("○ ", MUTED)
    return [sign, Span(name), Span(f" {len(news['results'])}", MUTED)]
