"""One search as the Search pane knows it, while engines are answering and afterwards."""

from dataclasses import dataclass, field

from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.text import BAD, GOOD, MUTED, WARNING, Line, Span

FUSION_CONSTANT = 60


@dataclass
class Findings:
    query: str = ""
    engines: dict[str, Json] = field(default_factory=dict)  # the latest news of each
    results: list[Json] = field(default_factory=list)  # each with its `ranks` by engine
    ignored: dict[str, list[str]] = field(default_factory=dict)
    milliseconds: int | None = None

    def hear(self, news: Json) -> None:
        """Rank what has arrived so far. The finished search's own ranking replaces this."""
        self.engines[news["engine"]] = news
        by_url: dict[str, Json] = {}
        for name, engine in self.engines.items():
            for result in engine["results"]:
                entry = by_url.setdefault(result["url"], {**result, "ranks": {}})
                entry["ranks"][name] = result["rank"]
        self.results = sorted(
            by_url.values(),
            key=lambda entry: -sum(1 / (FUSION_CONSTANT + n) for n in entry["ranks"].values()),
        )

    def finish(self, searched: Json) -> None:
        """An agent's search comes with no news, so that is worked out from the result."""
        found, meta = searched["search"], searched["meta"]
        self.query, self.milliseconds = searched["query"], meta["elapsedMs"]
        self.ignored = meta.get("ignoredFilters", {})
        self.results = []
        for result in found["results"]:
            alone = {searched["engine"]: result["rank"]}
            ranks = dict.fromkeys(result["engines"]) if "engines" in result else alone
            self.results.append({"ranks": ranks, **result})
        passed = {one["engine"]: one for one in meta.get("passedOver", ())}
        if found["blocked"]:
            wall = {"reason": "blocked", "kind": found["blockedKind"], "url": found["url"]}
            passed.setdefault(searched["engine"], wall)
        for name in meta["enginesTried"]:
            own = [result for result in self.results if name in result["ranks"]]
            trouble = passed.get(name, {})
            news = {"state": trouble.get("reason", "answered"), "results": own, **trouble}
            self.engines.setdefault(name, {"engine": name, **news})

    @property
    def blocked(self) -> list[Json]:
        return [news for news in self.engines.values() if news["state"] == "blocked"]

    @property
    def answering(self) -> list[str]:
        return [name for name, news in self.engines.items() if news["results"]]


def engine_state(news: Json) -> Line:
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
