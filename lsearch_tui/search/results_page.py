"""Judging the page that a tab shows: results, no results, a wall, or not known yet."""

import re
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser.page import DocumentGone, Page
from lsearch_tui.search import links, relevance
from lsearch_tui.search.answer import Hit, Wall
from lsearch_tui.search.engine import Engine
from lsearch_tui.search.failures import http_error

QUIET_MS = 250
# Scripts may still be drawing results, so a busy page is given this long before the general reader.
RESTLESS_SECONDS = 2.0
_WALLS: dict[int | None, Wall] = {401: "denied", 403: "denied", 429: "rate_limit"}
_CHALLENGE_WORDS = re.compile(
    r"captcha|unusual traffic|not a (?:ro)?bot|(?:you(?:'|’| a)re|are you) (?:a )?(?:human|robot)"
    r"|(?:solve|complete) the (?:following )?challenge|checking your browser|安全验证|人机验证",
    re.IGNORECASE,
)
_EMPTY_WORDS = re.compile(
    r"\bno (?:more )?(?:results|matches)|did not match any|(?<![\d,.])0 results"
    r"|nothing (?:was )?found"
    r"|not many great matches|(?:n['’]t|not) find any|keine (?:such)?ergebnisse|aucun résultat"
    r"|no se (?:han )?encontra\w+ resultados|ничего не найдено|未找到|没有找到|没有与此相关的结果",
    re.IGNORECASE,
)


@dataclass
class ResultsPage:
    """With neither hits nor a wall, the page says that nothing matches."""

    url: str
    title: str
    hits: list[Hit] = field(default_factory=list)
    wall: Wall | None = None
    fallback: bool = False
    next: str | None = None  # the next page's address
    more: bool = False  # there is a link or button for more
    version: str = ""  # differs once the tab has another document, or more results


def read(
    engine: Engine,
    page: Page,
    query: str,
    deadline: Deadline,
    *,
    status: int | None = None,
    patience: float | None = None,
    after: ResultsPage | None = None,
) -> ResultsPage:
    """Wait until the page can be judged. One that never can is `timeout`, not an empty answer.

    patience: how long to stay with an unknown page, if not until the deadline.
    after: a reading whose page is about to be replaced or extended.
    """
    began = time.monotonic()
    last_call = min(patience or deadline.remaining(), deadline.remaining() - 2 * QUIET_MS / 1000)
    signs = {
        name: getattr(engine, name) for name in ("captcha", "consent", "empty", "next", "more")
    }
    signs["layouts"] = [asdict(layout) for layout in engine.layouts]
    settled = False
    while True:
        deadline.check(f"reading {engine.name}'s page")
        waited = time.monotonic() - began
        final = bool(http_error(status)) or waited >= last_call
        try:
            look = page.main.call("serp.read", signs, query, deadline=deadline)
            reading = _reading(engine, look, page.url)
            if not look["loading"] and (after is None or reading.version != after.version):
                if reading.wall or any(not hit.ad for hit in reading.hits):
                    return reading
                overdue = final or waited > RESTLESS_SECONDS
                if settled or overdue or look["empty"]:
                    look |= page.main.call(
                        "serp-general.read", _general(engine), query, deadline=deadline
                    )
                    if _judge_generally(engine, reading, look, query, status, overdue):
                        return reading
            if final:
                raise http_error(status, engine.name) or _unrecognised(engine, reading)
            settled = not page.main.call("serp.changes", QUIET_MS, deadline=deadline)
        except DocumentGone:  # A script sent the tab on, perhaps to a verification page.
            settled, status = False, None


def _hits(engine: Engine, seen: list[links.RawHit]) -> list[Hit]:
    return [hit for one in seen if (hit := links.hit_from(engine, one))]


def _reading(engine: Engine, look: dict[str, Any], tab_url: str) -> ResultsPage:
    # An error page of the browser's own knows no web address.
    url = look["url"] if look["url"].startswith("http") else tab_url
    reading = ResultsPage(url, look["title"], next=look["next"], more=look["more"])
    reading.version = f"{look['document']} {len(look['hits'])}"
    if engine.captcha_url and re.search(engine.captcha_url, reading.url):
        reading.wall = "captcha"
    elif engine.consent_url and re.search(engine.consent_url, reading.url):
        reading.wall = "consent"
    else:
        reading.hits = _hits(engine, look["hits"])
        if look["captcha"] and all(hit.ad for hit in reading.hits):
            reading.wall = "captcha"
    return reading


def _general(engine: Engine) -> dict[str, Any]:
    """What the general reader can still use of the engine's layouts."""
    return {
        "skip": ",".join(layout.skip for layout in engine.layouts if layout.skip),
        "ad": ",".join(layout.ad for layout in engine.layouts if layout.ad),
        "destination": next((one.destination for one in engine.layouts if one.destination), ""),
        "hosts": engine.hosts,
        "wrappers": engine.redirect_path,
        "internal": engine.internal,
    }


def _judge_generally(
    engine: Engine,
    reading: ResultsPage,
    look: dict[str, Any],
    query: str,
    status: int | None,
    overdue: bool,
) -> bool:
    """Complete a reading in which the layouts found nothing, if the page is plain enough."""
    # The page repeats the query, which may itself speak of captchas or of no results.
    words = f"{reading.title} {look['text']}"
    words = words.replace(query, "") if len(query) > 3 else words
    says_none = not look["challenge"] and _EMPTY_WORDS.search(words)
    wall = _WALLS.get(status)
    if look["consent"]:
        wall = "consent"
    elif look["challenge"] or _CHALLENGE_WORDS.search(words):
        wall = "captcha"
    if not http_error(status):
        hits = _hits(engine, look["hits"])
        # Notices have links too. Their titles, unlike those of results, do not fit the query.
        titles = [Hit(hit.title, "", "") for hit in hits if not hit.ad]
        fitting = not relevance.is_off_topic(query, titles)
        if look["repeated"]:
            plain = fitting or not (look["empty"] or look["consent"] or look["challenge"])
        else:
            plain = fitting and not (look["empty"] or look["challenge"] or says_none)
        if titles and plain:
            reading.hits, reading.fallback = hits, True
            return True
        # Where scripts run, "0 results" may only be holding the place.
        if look["empty"] or (says_none and (overdue or not look["scripted"])):
            return True
    reading.wall = wall
    return wall is not None


def _unrecognised(engine: Engine, reading: ResultsPage) -> LsearchError:
    return LsearchError(
        "timeout",
        f"{engine.name}'s page was not recognised: "
        "it shows no results, and does not say that there are none.",
        "Try another `engine`, or `read` the page.",
        {"url": reading.url},
    )
