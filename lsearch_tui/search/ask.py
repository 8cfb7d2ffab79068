"""Putting one question to one engine: spacing, retries and further pages."""

from contextlib import suppress
from urllib.parse import unquote_plus

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.base.sites import SiteRules
from lsearch_tui.browser.page import DocumentGone, Page
from lsearch_tui.search import links, relevance, results_page
from lsearch_tui.search.answer import EngineAnswer, Hit, Query
from lsearch_tui.search.engine import Engine, parameters_of, with_parameters
from lsearch_tui.search.failures import costs_only_this_page, is_transient
from lsearch_tui.search.results_page import ResultsPage
from lsearch_tui.search.spacing import Spacing

FIRST_BACK_OFF = 0.25
LONGEST_BACK_OFF = 8.0
PATIENCE_SECONDS = 3.0
_spacing = Spacing()


class EngineRequest:
    def __init__(
        self, engine: Engine, question: Query, rules: SiteRules, deadline: Deadline
    ) -> None:
        self.engine, self.question, self.rules, self.deadline = engine, question, rules, deadline
        self.address = engine.address(question.query, question.filters)
        self.answer = EngineAnswer(
            engine.name, self.address, ignored=engine.ignored(question.filters)
        )

    def run(self, page: Page, *, patient: bool) -> None:
        """Fill in `answer`. Only the first page's failure is raised."""
        answer = self.answer
        self._check_length()
        reading = self._load(page, self.address, None if patient else PATIENCE_SECONDS)
        answer.url, answer.title, answer.wall = reading.url, reading.title, reading.wall
        if reading.wall:
            answer.state = "blocked"
            return
        try:
            while self._add(page, reading) and self._wants_more():
                if answer.pages == self.engine.max_pages:
                    answer.cut_short = "page_limit"
                    break
                if not (following := self._turn(page, reading)):
                    break
                reading = following
                answer.cut_short = reading.wall
        except LsearchError as error:
            if not answer.hits or not costs_only_this_page(error, self.deadline):
                raise
            answer.cut_short = error.code
        answer.state = "answered" if answer.organic else "empty"
        answer.off_topic = relevance.is_off_topic(self.question.query, answer.organic)

    def _check_length(self) -> None:
        most = self.engine.max_query_chars
        if most and len(self.engine.spelled(self.question.query, self.question.filters)) > most:
            raise LsearchError(
                "too_large",
                f"{self.engine.name} takes a query of {most:,} characters at most.",
                "Shorten it, or try another `engine`.",
            )

    def _wants_more(self) -> bool:
        answer, question = self.answer, self.question
        return answer.pages < question.page_budget and len(answer.organic) < question.limit

    def _add(self, page: Page, reading: ResultsPage) -> bool:
        """Keep a page's new hits, and say whether there were any."""
        if reading.wall:
            return False
        answer, before = self.answer, len(self.answer.organic)
        merged: dict[tuple[str, bool], Hit] = {}
        for hit in answer.hits + links.resolve(self.engine, page, reading.hits, self.deadline):
            merged.setdefault((hit.url, hit.ad), hit)
        answer.hits = list(merged.values())
        answer.pages += 1
        answer.fallback |= reading.fallback
        return len(answer.organic) > before

    def _turn(self, page: Page, reading: ResultsPage) -> ResultsPage | None:
        engine, question = self.engine, self.question
        if reading.next and urls.site_of(reading.next) == urls.site_of(reading.url):
            # A link to the next page does not always carry the filters on.
            address = with_parameters(reading.next, parameters_of(self.address))
        elif reading.more and engine.owns(reading.url):
            _spacing.wait(engine.name, question.spacing, self.deadline)
            with suppress(DocumentGone):
                page.main.call("serp.press", engine.more, deadline=self.deadline)
            return results_page.read(
                engine,
                page,
                question.query,
                self.deadline,
                patience=PATIENCE_SECONDS,
                after=reading,
            )
        elif engine.numbers_pages:
            address = engine.address(question.query, question.filters, self.answer.pages + 1)
        else:
            return None
        return self._load(page, address, PATIENCE_SECONDS)

    def _load(self, page: Page, address: str, patience: float | None) -> ResultsPage:
        self.rules.check(address)
        while True:
            _spacing.wait(self.engine.name, self.question.spacing, self.deadline)
            try:
                loaded = page.navigate(address, self.deadline, until_parsed=True)
                if loaded.is_download:  # The tab still shows whatever it showed before.
                    raise LsearchError(
                        "protocol_error", f"{self.engine.name} answered with a file."
                    )
                reading = results_page.read(
                    self.engine,
                    page,
                    self.question.query,
                    self.deadline,
                    status=loaded.status,
                    patience=patience,
                )
                if not reading.wall:
                    self._check_is_engines(reading.url)
                return reading
            except LsearchError as error:
                retries = self.answer.retries
                back_off = min(FIRST_BACK_OFF * 2**retries, LONGEST_BACK_OFF)
                fits = (
                    max(back_off, self.question.spacing) + FIRST_BACK_OFF
                    < self.deadline.remaining()
                )
                if retries >= self.question.retry or not is_transient(error) or not fits:
                    raise
            self.deadline.pause(back_off, "before trying again")
            self.answer.retries += 1

    def _check_is_engines(self, url: str) -> None:
        """An engine that has only moved passes the whole query on, and a shortcut does not."""
        is_own = self.engine.owns(url) or owner_of(url) == owner_of(self.address)
        if not is_own and self.question.query not in unquote_plus(url):
            raise LsearchError(
                "protocol_error",
                f"{self.engine.name} sent the query on to another site, {urls.site_of(url)}.",
                "Put a word such as !w in quotes, or try another `engine`.",
            )
