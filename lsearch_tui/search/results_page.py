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
class Reading:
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
    after: Reading | None = None,
) -> Reading:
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
        final = _is_refusal(status) or waited >= last_call
        try:
            look = page.main.call("serp.read", signs, deadline=deadline)
            reading = _reading(engine, look, page.url)
            if not look["loading"] and (after is None or reading.version != after.version):
                if reading.wall or any(not hit.ad for hit in reading.hits):
                    return reading
                overdue = final or waited > RESTLESS_SECONDS
                if settled or overdue or look["empty"]:
                    look |= page.main.call("serp-general.read", _general(engine), deadline=deadline)
                    if _judge_generally(engine, reading, look, query, status, overdue):
                        return reading
            if final:
                raise _unrecognised(engine, reading, status)
            settled = not page.main.call("serp.changes", QUIET_MS, deadline=deadline)
        except DocumentGone:  # A script sent the tab on, perhaps to a verification page.
            settled, status = False, None


def _is_refusal(status: int | None) -> bool:
    return (status or 200) >= 400


def _hits(engine: Engine, seen: list[links.Seen]) -> list[Hit]:
    return [hit for one in seen if (hit := links.hit_from(engine, one))]


def _reading(engine: Engine, look: dict[str, Any], tab_url: str) -> Reading:
    # An error page of the browser's own knows no web address.
    url = look["url"] if look["url"].startswith("http") else tab_url
    reading = Reading(url, look["title"], next=look["next"], more=look["more"])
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
    reading: Reading,
    look: dict[str, Any],
    query: str,
    status: int | None,
    overdue: bool,
) -> bool:
    """Complete a reading in which the layouts found nothing, if the page is plain enough."""
    # The page repeats the query, which may itself speak of captchas or of no results.
    words = f"{reading.title} {look['text']}"
    words = words.replace(query, "") if len(query) > 3 else words
    if not _is_refusal(status):
        says_none = not look["challenge"] and _EMPTY_WORDS.search(words)
        hits = _hits(engine, look["hits"])
        organic = [hit for hit in hits if not hit.ad]
        # One or two blocks are results only if they fit the query, and nothing speaks against it.
        doubtful = (
            look["empty"]
            or says_none
            or look["challenge"]
            or relevance.is_off_topic(query, organic)
        )
        if organic and (look["repeated"] or not doubtful):
            reading.hits, reading.fallback = hits, True
            return True
        # Where scripts run, "0 results" may only be holding the place.
        if look["empty"] or (says_none and (overdue or not look["scripted"])):
            return True
    if look["consent"]:  # Such a dialog is no wall where it lies over an answer, as above.
        reading.wall = "consent"
    elif look["challenge"] or _CHALLENGE_WORDS.search(words):
        reading.wall = "captcha"
    else:
        reading.wall = _WALLS.get(status)
    return reading.wall is not None


def _unrecognised(engine: Engine, reading: Reading, status: int | None) -> LsearchError:
    if _is_refusal(status):
        message = f"{engine.name} answered with HTTP {status}."
        return LsearchError(
            "protocol_error", message, "Try again, or another --engine.", {"status": status}
        )
    return LsearchError(
        "timeout",
        f"{engine.name}'s page was not recognised: "
        "it shows no results, and does not say that there are none.",
        "Try another --engine, or look at the page with `lsearch read URL`.",
        {"url": reading.url},
    )
