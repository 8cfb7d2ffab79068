"""Asking engines within one call: in turn or at once, from the cache or in a tab."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lsearch_tui.base import places
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.registered_sites import owner_of
from lsearch_tui.base.sites import Site
from lsearch_tui.core.call import Call
from lsearch_tui.core.tab_pool import TabPool
from lsearch_tui.search import chain, registry, report
from lsearch_tui.search.answer import EngineAnswer, Query
from lsearch_tui.search.ask import EngineRequest
from lsearch_tui.search.cache import Cache
from lsearch_tui.search.engine import Engine
from lsearch_tui.search.failures import costs_only_this_page


@dataclass
class SearchOutcome:
    tried: list[EngineAnswer]
    cached: bool = False
    tab: str | None = None  # one that --new-tab opened


@dataclass
class SearchRun:
    call: Call
    question: Query
    style: report.ResultFormat
    deadline: Deadline
    cache_ttl: int = 0

    def in_turn(self, engines: Sequence[Engine], *, new_tab: bool = False) -> SearchOutcome:
        """Ask each until an answer will do, giving each an equal share of the time left."""
        self._exempt(engines)
        if cached := self._recall(engines):
            return SearchOutcome(cached, cached=True)
        if not any(self._may_ask(engine) for engine in engines):
            self.call.rules.check(engines[0].address(self.question.query, self.question.filters))
        outcome = SearchOutcome([])
        with ExitStack() as stack:
            if new_tab:
                page = stack.enter_context(self.call.tabs.kept_on_success())
                outcome.tab = page.id
            else:
                page = stack.enter_context(self.call.tabs.work(leaving=True))
            for place, engine in enumerate(engines):
                left = len(engines) - place
                share = self.deadline.within(self.deadline.remaining() / left)
                asking = EngineRequest(engine, self.question, self.call.rules, share)
                self._begin(asking)
                self._finish(asking, partial(asking.run, page, patient=left == 1))
                outcome.tried.append(asking.answer)
                done = left == 1 or not chain.shortfall(asking.answer, self.question.limit)
                self._tell(asking.answer, tab=page.id if done else None)
                if done:
                    break
            raise_if_all_failed(outcome.tried)
        self._remember(engines, outcome.tried)
        return outcome

    def at_once(self, engines: Sequence[Engine]) -> SearchOutcome:
        """Each engine has a cache entry of its own, so asking again asks only those that failed."""
        self._exempt(engines)
        answers = {engine.name: found[0] for engine in engines if (found := self._recall([engine]))}
        askings = [
            EngineRequest(engine, self.question, self.call.rules, self.deadline)
            for engine in engines
            if engine.name not in answers
        ]

        def ask(asking: EngineRequest) -> EngineAnswer:
            self._begin(asking)
            self._finish(asking, lambda: pool.submit(partial(asking.run, patient=False)).result())
            self._tell(asking.answer)
            self._remember([asking.engine], [asking.answer])
            return asking.answer

        if askings:
            with (
                ThreadPoolExecutor(len(askings)) as waiters,
                TabPool(self.call, len(askings)) as pool,
            ):
                answers |= {answer.engine: answer for answer in waiters.map(ask, askings)}
        return SearchOutcome([answers[engine.name] for engine in engines], cached=not askings)

    def _exempt(self, engines: Sequence[Engine]) -> None:
        """Only a block stops a built-in engine. A project's file could point its own anywhere."""
        if self.call.rules.allow:
            built_in = (it for it in engines if it is registry.BUILT_IN.get(it.name))
            self.call.admission.exempt = tuple(Site(owner_of(it.url)) for it in built_in)

    def _may_ask(self, engine: Engine) -> bool:
        return not self.call.rules.refusal(
            engine.address(self.question.query, self.question.filters)
        )

    def _begin(self, asking: EngineRequest) -> None:
        name = asking.engine.name
        self.call.progress(f"Searching {name}")
        news = report.EngineNews(engine=name, state="started", results=[], url=asking.address)
        self.call.announce({"type": "engine", **news})

    def _finish(self, asking: EngineRequest, run: Callable[[], object]) -> None:
        try:
            run()
        except LsearchError as error:
            if not costs_only_this_page(error, self.deadline):
                raise
            asking.answer.error = error.to_json()

    def _tell(self, answer: EngineAnswer, *, tab: str | None = None, cached: bool = False) -> None:
        news = report.news(answer, self.style)
        if tab:
            news["targetId"] = tab
        if cached:
            news["cached"] = True
        self.call.announce({"type": "engine", **news})

    def _cache(self, engines: Sequence[Engine]) -> Cache:
        # Which engines the rules now allow is part of the key.
        allowed = [self._may_ask(engine) for engine in engines]
        scope = f"{self.call.tabs.link.scope(self.call.session)} {allowed}"
        folder = Path(self.call.caller.cwd, places.cache_folder(self.call.caller.env))
        return Cache(folder, scope, engines, self.question)

    def _recall(self, engines: Sequence[Engine]) -> list[EngineAnswer] | None:
        answers = self._cache(engines).get(self.cache_ttl) if self.cache_ttl else None
        if not answers or any(self.call.rules.refusal(one.url) for one in answers if one.hits):
            return None
        self.call.tabs.link.browser.ping(self.deadline)
        for answer in answers:
            self._tell(answer, cached=True)
        return answers

    def _remember(self, engines: Sequence[Engine], answers: Sequence[EngineAnswer]) -> None:
        best = chain.best(answers, self.question.limit)
        query = self.question.query
        # A hit in the cache would tell an agent what the person searched for.
        is_private = self.call.caller.is_person or self.call.hub.vault.scrub_record(query) != query
        if self.cache_ttl and best.organic and not best.cut_short and not is_private:
            self._cache(engines).put(answers)


def raise_if_all_failed(answers: Sequence[EngineAnswer]) -> None:
    errors = [answer.error for answer in answers if answer.error]
    if len(errors) < len(answers):
        return
    error = LsearchError.from_json(errors[0])
    if len(answers) > 1:
        error.message = "No engine answered. " + " ".join(
            f"{a.engine}: {e['message']}" for a, e in zip(answers, errors, strict=True)
        )
        error.details["passedOver"] = [report.passed_over(answer, 1) for answer in answers]
    if retries := sum(answer.retries for answer in answers):
        error.details["retries"] = retries
    raise error
