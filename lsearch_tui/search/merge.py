"""One list from several engines' lists, by reciprocal rank fusion."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from lsearch_tui.search.answer import EngineAnswer, Hit

RANK_OFFSET = 60  # the usual constant: a place on two lists beats first place on one
_TRACKING = re.compile(
    r"utm_\w+|gclid|dclid|fbclid|msclkid|msockid|yclid|srsltid|igshid|mc_[ce]id|spm|ref_src"
)


@dataclass
class MergedHit:
    hit: Hit
    ranks: dict[str, int] = field(default_factory=dict)  # by engine


def normalised(url: str) -> str:
    """The same for addresses that differ in scheme, `www.`, tracking, order or a trailing slash."""
    parts = urlsplit(url)
    host = parts.netloc.lower().removeprefix("www.")
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
    query = sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0].lower()))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""  # of a one-page app
    return f"{host}{unquote(parts.path, errors='backslashreplace').rstrip('/')}?{query}#{route}"


def _joined(kept: Hit, other: Hit) -> Hit:
    secure = other.url.startswith("https:") and not kept.url.startswith("https:")
    return replace(
        kept,
        url=other.url if secure else kept.url,
        snippet=kept.snippet or other.snippet,
        published=kept.published or other.published,
    )


def fuse(answers: Sequence[EngineAnswer]) -> list[MergedHit]:
    """Ties go to the engine named first. What only off-topic answers hold comes late, ads last."""
    found: dict[tuple[str, bool], MergedHit] = {}
    for answer in answers:
        for listed in (answer.organic, [hit for hit in answer.hits if hit.ad]):
            for rank, hit in enumerate(listed, 1):
                entry = found.setdefault((normalised(hit.url), hit.ad), MergedHit(hit))
                entry.hit = _joined(entry.hit, hit)
                entry.ranks.setdefault(answer.engine, rank)
    astray = {answer.engine for answer in answers if answer.off_topic}

    def place(entry: MergedHit) -> tuple[bool, bool, float]:
        score = sum(1 / (RANK_OFFSET + rank) for rank in sorted(entry.ranks.values()))
        return entry.hit.ad, entry.ranks.keys() <= astray, -score

    return sorted(found.values(), key=place)
