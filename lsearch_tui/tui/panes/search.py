"""Search: one query, every engine's answer, merged or side by side."""

from __future__ import annotations

from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, ClassVar, cast

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.supervision.notices import Notice
from lsearch_tui.tui.dialogs.form import NO, YES, Form, FormField, as_given
from lsearch_tui.tui.dialogs.picker import Confirm, MenuItem, Picker
from lsearch_tui.tui.panes.pane import ListPane, ReadRequested, WorkPane
from lsearch_tui.tui.panes.search_results import SearchResults, engine_state
from lsearch_tui.tui.text import BOLD, GOOD, MUTED, WARNING, Line, Span, fit, hint, joined, spread
from lsearch_tui.tui.wording import count, duration, site

if TYPE_CHECKING:
    from lsearch_tui.actions.config import Values
    from lsearch_tui.actions.search import Engines, Searched
    from lsearch_tui.actions.tabs import NewTab
    from lsearch_tui.search.report import Result

Row = tuple["Result | None", ...]  # one result, or side by side each engine's at one rank
USUAL_ENGINES = "google,bing,brave,duckduckgo"
SNIPPET_CHARS, HISTORY = 240, 200
_SHORT_NAMES = {"duckduckgo": "ddg"}
_FILTERS = (
    FormField("site", "Site", placeholder="docs.python.org"),
    FormField("filetype", "File type", placeholder="pdf"),
    FormField("lang", "Language", placeholder="en, zh-Hans"),
    FormField("region", "Region", placeholder="US"),
    FormField("freshness", "Freshness", choices=("", "day", "week", "month", "year")),
    FormField("safesearch", "Safe search", choices=("", "off", "moderate", "strict")),
)


def _label(engine: str) -> str:
    return _SHORT_NAMES.get(engine, engine)[:7]


class SearchPane(ListPane[Row], WorkPane):
    NAME, NUMBER, SHOWS = "Search", 4, ("search",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "read", "read", tooltip="Read the result"),
        Binding(
            "b",
            "unblock",
            "open blocked",
            tooltip="Bring a blocked engine's page forward, then search again",
        ),
        Binding("v", "compare", "side by side", tooltip="Show the engines side by side, or merged"),
        Binding("e", "engines", "engines", tooltip="Choose the engines"),
        Binding("f", "filters", "filters", tooltip="Filter by site, date, language and more"),
        Binding("h", "history", "history", tooltip="Repeat an earlier search"),
        Binding("r", "again", "again", tooltip="Search again"),
        Binding("c", "copy", "copy command"),
        Binding("left", "column(-1)", show=False),
        Binding("right", "column(1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.findings = SearchResults()
        self._engines = ""
        self._filters: dict[str, str] = {}
        self._history: dict[str, str] = {}  # who asked, by query
        self._side_by_side, self._column = False, 0
        self._is_spaced = False  # a blank line follows each result

    async def _chosen_engines(self) -> str:
        if not self._engines:
            setting = await self.app.call("config get", {"key": "search.engine"})
            self._engines = cast("Values", setting)["value"] or USUAL_ENGINES
        return self._engines

    async def _params(self, query: str) -> dict[str, object]:
        engines = await self._chosen_engines()
        return {"query": query, "engine": engines, "merge": "," in engines, **self._filters}

    @work(exclusive=True)
    async def search(self, query: str) -> None:
        self.state.following = False
        self.findings, self.owner = SearchResults(query), self.state.acting_as
        self._list(from_top=True)
        with self.working("Searching"):
            params = await self._params(query)
            params |= {"details": True, "snippet_chars": SNIPPET_CHARS}
            self._finish(await self.app.call("search", params, on_notice=self._hear))

    def _hear(self, notice: Notice) -> None:
        if notice["type"] == "engine":
            self.findings.hear(notice)
            self._list(from_top=not self.rows.index)

    def present(self, result: object, session: str) -> None:
        super().present(result, session)
        self.findings = SearchResults()
        self._finish(result)

    def _finish(self, searched: object) -> None:
        self.findings.finish(cast("Searched", searched))
        self._history.pop(self.findings.query, None)
        self._history[self.findings.query] = self.state.who(self.owner).text
        self._history = dict(list(self._history.items())[-HISTORY:])
        self._list(from_top=not self.rows.index)

    def _list(self, *, from_top: bool) -> None:
        findings = self.findings
        rows: list[Row] = [(result,) for result in findings.results]
        if self._side_by_side:
            rows = list(zip_longest(*(findings.engines[e]["results"] for e in findings.answering)))
        self._column = min(self._column, len(rows[0]) - 1) if rows else 0
        self._is_spaced = 3 * len(rows) <= self.room.height - len(self.heading())
        self.show(rows, from_top=from_top)

    def height_of(self, item: Row) -> int:
        return 2 + self._is_spaced

    def state_changed(self) -> None:
        self._list(from_top=False)

    def when_empty(self) -> list[Line]:
        if self.findings.blocked:
            words = "Press `b` to deal with it in the browser, or `e` for other engines."
            return [[Span("⊘ The engine wants to hear from a person.", WARNING)], hint(words)]
        if self.findings.query:
            return [[Span("No results.")], hint("`/` searches again, and `f` changes the filters.")]
        return [
            hint("Press `/` to search, or to open an address.", ""),
            hint("What an agent searches for shows here too."),
        ]

    def heading(self) -> list[Line]:
        findings, width = self.findings, self.room.width - 2
        if not findings.query:
            return []
        mine = self.owner == self.state.acting_as
        filters = [[Span(f"{k}: {v}", "$accent")] for k, v in self._filters.items() if mine]
        for engine, names in findings.ignored.items():
            filters.append([Span(f"{engine} ignores {', '.join(names)}", WARNING)])
        query = joined([[Span(findings.query, BOLD)], *filters])
        states = joined(map(engine_state, findings.engines.values()), Span("   "))
        return [spread(query, self.credit(), width), states, self._column_names(width)]

    def _column_names(self, width: int) -> Line:
        names = self.findings.answering
        if self._side_by_side:
            return self._beside([[Span(name, "bold $primary")] for name in names], width, "")
        labels = [Span(f" {_label(name)}", MUTED) for name in names]
        return spread([], labels if len(names) > 1 else [], width)

    def summary(self) -> Line:
        if (milliseconds := self.findings.milliseconds) is None:
            return []
        results = count(len(self.findings.results), "result")
        return hint(f"{results} · {duration(milliseconds)}")

    def identify(self, item: Row) -> object:
        return next(result["url"] for result in item if result)

    def _beside(self, cells: list[Line], width: int, rank: str) -> Line:
        each = (width - 3) // max(len(cells), 1)
        columns = (span for cell in cells for span in (*fit(cell, each - 2), Span("  ")))
        return [Span(f"{rank:>2} ", MUTED), *columns]

    def draw(self, item: Row, width: int) -> list[Line]:
        rank = str(next(n for n, row in enumerate(self.rows.items, 1) if row is item))
        if self._side_by_side:
            chosen = self._column if item is self.rows.selected and self.rows.active else None
            titles = [
                [Span(f"▸ {one['title']}", "bold $primary") if n == chosen else Span(one["title"])]
                if one
                else []
                for n, one in enumerate(item)
            ]
            sites = [[Span(site(one["url"]), MUTED)] if one else [] for one in item]
            return [self._beside(titles, width, rank), self._beside(sites, width, "")]
        (result,) = filter(None, item)
        names, ranks = self.findings.answering, []
        for name in names if len(names) > 1 else ():
            found = name in result["ranks"]
            mark = str(result["ranks"][name] or "✓") if found else "·"
            ranks.append(Span(mark.rjust(len(_label(name)) + 1), "$accent" if found else MUTED))
        title = [Span(f"{rank:>2} ", MUTED), Span(result["title"], BOLD)]
        domain = [Span("   "), Span(result.get("domain") or site(result["url"]), GOOD)]
        snippet = [Span(result["snippet"], MUTED)] if result.get("snippet") else []
        return [spread(title, ranks, width), joined([domain, snippet])]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        findings = self.findings
        needs = {
            "read": self.rows.items,
            "unblock": findings.blocked,
            "compare": len(findings.answering) > 1 or self._side_by_side,
            "again": findings.query,
            "copy": findings.query,
            "history": self._history,
        }
        return bool(needs.get(action, True))

    def action_read(self) -> None:
        if (row := self.rows.selected) and (result := row[self._column]):
            self.post_message(ReadRequested(result["url"]))

    def action_compare(self) -> None:
        self._side_by_side, self._column = not self._side_by_side, 0
        self._list(from_top=True)

    def action_column(self, step: int) -> None:
        if row := self.rows.selected:
            self._column = (self._column + step) % len(row)
            self.rows.refresh()

    def action_again(self) -> None:
        if self.findings.query:
            self.search(self.findings.query)

    @work
    async def action_copy(self) -> None:
        if self.state.status:
            self.app.copy_command("search", await self._params(self.findings.query))

    @work
    async def action_history(self) -> None:
        options = [MenuItem(query, query, who) for query, who in reversed(self._history.items())]
        if query := await Picker("Earlier searches", options).ask():
            self.search(query)

    @work
    async def action_filters(self) -> None:
        fields = [replace(one, value=self._filters.get(one.name, "")) for one in _FILTERS]
        if answers := await Form("Filters", fields, as_given).ask():
            self._filters = {name: text.strip() for name, text in answers.items() if text.strip()}
            self.action_again()

    @work
    async def action_engines(self) -> None:
        with self.app.reporting_errors():
            with self.app.keys.held():
                listed = cast("Engines", await self.app.call("engines"))
                chosen = (await self._chosen_engines()).replace(" ", "").split(",")
            await self._choose_engines(listed, chosen)

    async def _choose_engines(self, listed: Engines, chosen: list[str]) -> None:
        fields = [
            FormField(
                one["name"],
                one["name"],
                f"Filters: {', '.join(one['filters']) or 'none'}",
                YES if {one["name"], "all"} & set(chosen) else NO,
                choices=(NO, YES),
            )
            for one in listed["engines"]
        ]
        if answers := await Form("Engines to ask", fields, as_given).ask():
            self._engines = ",".join(name for name, answer in answers.items() if answer == YES)
            self.action_again()

    @work
    async def action_unblock(self) -> None:
        news = self.findings.blocked[0]
        with self.app.reporting_errors():
            if not (tab := self.state.tab(news.get("targetId"))):
                tab = cast("NewTab", await self.app.call("tabs new", {"url": news["url"]}))["tab"]
            await self.app.call("tabs focus", {"id": tab["targetId"]})
            words = f"{news['engine']}'s page is now in front in the browser. Answer it there."
            if await Confirm("Then search again?", [Span(words)]).ask():
                self.action_again()
