"""What is known about each run of text on a page that bears on whether it is content."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache

from lsearch_tui.reading.landmarks import Landmarks, keywords
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.names import Names, names_of
from lsearch_tui.reading.parts import Part
from lsearch_tui.reading.second_opinion import extracted_shares
from lsearch_tui.reading.tree import HEADINGS, INLINE

Signals = dict[str, float]
BAGS = ("names", "near names", "words", "marks")  # of a run's terms

_ELSEWHERE = re.compile(
    r"\b(related|similar|recommended|also (like|bought|viewed|read)|you m(ay|ight)|recently|"
    r"more (from|like|in|articles|posts|stories)|popular|trending|latest|newsletter|subscribe|"
    r"sign up|follow us|share|reviews|leave a|about the author)\b",
    re.IGNORECASE,
)
_PUNCTUATION = re.compile(r"[^\w\s]")
_SERIAL = re.compile(r"\d{2,}")
_SCOPES = {"close": 12, "near": 40, "around": 250, "far": 1000}  # the least words in each
_LANDMARK_TAGS = frozenset(
    ("main", "article", "footer", "header", "aside", "table", "li", "figure", "section")
)
_TAG_RANKS = {tag: rank for rank, tag in enumerate(("td", "li", "blockquote", "pre", "p"), 1)}
_TAG_RANKS |= {tag: 6 + rank for rank, tag in enumerate(HEADINGS)}
_MOST_OF_THE_PAGE = 0.6  # A name on so much, such as `has-sidebar`, says nothing about one part.


@dataclass(frozen=True, slots=True)
class Run:
    signals: Signals
    terms: tuple[Names, ...]  # as in `BAGS`
    groups: tuple[Hashable, ...]  # Each is shared with the runs that are like it in one way.

    @property
    def names(self) -> Names:
        """Of the parts around it."""
        return self.terms[0]


@dataclass(slots=True)
class _Setting:
    """What a part inherits from those around it."""

    signals: Signals
    names: Names
    near_names: Names
    scopes: tuple[Part, ...]
    holder: Part  # the nearest with several runs
    shape: tuple[str, ...]  # the same for each post of a thread, or card of a listing


def _look(part: Part) -> str:
    return part.tag + _SERIAL.sub("", part.element.get("class", "").lstrip().partition(" ")[0])


def _settings(page: Landmarks) -> dict[Part, _Setting]:
    root = page.parts[0]
    top: Signals = {"shared with the body": 1, "shared with the title": 1, "depth": 0}
    top["in the body"] = page.body is root
    settings = {root: _Setting(top, frozenset(), frozenset(), (root,) * len(_SCOPES), root, ())}
    for parent in page.parts:
        children = {child: _look(child) for child in parent.children if child.total}
        if not children:
            continue
        outer = settings[parent]
        repeats = Counter(look for child, look in children.items() if child.runs > 1)
        for later, (part, look) in enumerate(reversed(children.items())):
            signals = outer.signals | _marks(part, page)
            signals["depth"] += part.total < parent.total
            if parent.holds(page.body) and not part.holds(page.body):
                signals |= _about(part, "branch") | {"later branches": later}
            # The outer repetition stands unless this one is of a like size.
            held = signals.get("repeats", 0) * signals.get("size, item", 0)
            if repeats[look] > 2 and part.runs > 1 and 2 * repeats[look] * part.total >= held:
                signals |= _about(part, "item")
                signals |= {"repeats": repeats[look], "list share": parent.total / root.total}
            is_most = part.total >= _MOST_OF_THE_PAGE * root.total
            is_near = parent.total <= max(_SCOPES["near"], part.total)
            scopes = zip(_SCOPES.values(), outer.scopes, strict=True)
            settings[part] = _Setting(
                signals,
                outer.names if is_most else outer.names | part.names,
                outer.near_names | part.names if is_near else part.names,
                tuple([part if part.total >= size else scope for size, scope in scopes]),
                part if part.runs > 1 else outer.holder,
                (*outer.shape[-3:], look),
            )
    return settings


def _marks(part: Part, page: Landmarks) -> Signals:
    share, get = part.total / page.parts[0].total, part.element.get
    marks: Signals = {f"in {kind}": 1 for kind in part.kinds if share < _MOST_OF_THE_PAGE}
    if (tag := "main" if get("role") == "main" else part.tag) in _LANDMARK_TAGS:
        marks[f"in <{tag}>"] = share
    if get("data-collapsed") is not None:
        marks["collapsed"] = 1
    if part is page.body:
        marks["in the body"] = 1
    if part.holds(page.body):
        marks["shared with the body"] = share
    if page.title and part.holds(page.title):
        marks["shared with the title"] = share
    return marks


def _about(scope: Part, name: str) -> Signals:
    size = scope.total
    values = (
        size,
        size / scope.runs,
        scope.total_links / size,
        scope.total_prose / size,
        scope.total_controls / size,
        scope.images / size,
        scope.headings / size,
        scope.prices / size,
        scope.dates / size,
    )
    return dict(zip(_measures(name), values, strict=True))


@cache
def _measures(scope: str) -> list[str]:
    names = "size,run length,links,prose,controls,images,headings,prices,dates"
    return [f"{name}, {scope}" for name in names.split(",")]


def _likeness(runs: list[Part], settings: dict[Part, _Setting]) -> dict[Part, Signals]:
    """About all the runs that stand in the same kind of place."""
    groups: defaultdict[tuple[str, ...], list[Part]] = defaultdict(list)
    for run in runs:
        groups[settings[run].shape].append(run)
    sizes = [sum(len(run.words) for run in group) for group in groups.values()]
    links = [sum(run.link_words for run in group) for group in groups.values()]
    total, most = sum(sizes), max(size - linked for size, linked in zip(sizes, links, strict=True))
    found: dict[Part, Signals] = {}
    for group, size, linked in zip(groups.values(), sizes, links, strict=True):
        signals = {
            "number alike": len(group),
            "page share alike": size / total,
            "links alike": linked / size,
            "length alike": size / len(group),
            "variety alike": len({run.text for run in group}) / len(group),
            "like the most text": (size - linked) / (most or 1),
        }
        found |= dict.fromkeys(group, signals)
    return found


def _wording(run: Part) -> Signals:
    text, size = run.text, len(run.words)
    opening = text.split(None, 20)[:20]
    return {
        "length": size,
        "links": run.link_words / size,
        "controls": run.control_words / size,
        "tag": _TAG_RANKS.get(run.tag, 0),
        "heading": run.tag in HEADINGS,
        "sentence": text.rstrip('"”’)')[-1:] in ".!?。",
        "cut short": text.rstrip("]").endswith(("...", "…")),
        "commas": text.count(",") / size,
        "word length": len(text) / size,
        "numbers": sum(map(str.isdigit, run.words)) / size,
        "capitals": sum([word[0].isupper() for word in opening]) / len(opening),
    }


def _spelling(run: Part) -> Names:
    """Its tags, its punctuation, and how it begins and ends."""
    ends = f"first {run.words[0]}", f"last {run.words[-1]}", f"end {run.text[-1]}"
    tags = f"tag {run.tag}", *(f"holds {child.tag!s}" for child in run.element)
    return frozenset((*ends, *tags, *_PUNCTUATION.findall(run.text)))


def _wrapping(run: Part) -> tuple[Names, Signals]:
    """From the inline elements that hold most of a run, such as a byline's <span>."""
    names: Names = frozenset()
    signals: Signals = {}
    holder = run.element
    while 0 < len(holder) < 4 and 2 * len(holder.text or "") < len(run.text):
        holder = max(holder, key=lambda one: len(one.text_content()) * (one.tag in INLINE))
        if holder.tag not in INLINE or 2 * len(holder.text_content()) < len(run.text):
            break
        own, kinds = names_of(holder)
        names |= own
        signals |= {f"in {kind}": 1 for kind in kinds}
        if holder.tag in ("i", "em"):
            signals["italic"] = 1
    return names, signals


def runs_of(page: Landmarks, source: Source) -> dict[Part, Run]:
    """For each part that has words of its own."""
    root, body, runs = page.parts[0], page.body, page.runs
    settings = _settings(page)
    likeness, about = _likeness(runs, settings), cache(_about)
    summary = keywords(source.meta.get("description") or source.meta.get("og:description", ""))
    copies = Counter(run.text for run in runs)
    spread = Counter(word for run in runs if body.holds(run) for word in set(run.words))
    recurring = {word for word, count in spread.items() if count > 1}
    extracted = extracted_shares(page)
    found: dict[Part, Run] = {}
    seen: set[str] = set()
    heading = away = None
    prose_before = since_heading = since_prose = 0
    for number, run in enumerate(runs):
        if run.tag in HEADINGS:
            heading, since_heading = run, 0
            if run.total < 8 and run is not page.title and _ELSEWHERE.search(run.text):
                away = run
            elif away and run.tag <= away.tag:
                away = None
        setting, words, into_body = settings[run], frozenset(run.words), run.start - body.start
        names, wrapping = _wrapping(run)
        signals = {
            **setting.signals,
            **wrapping,
            **likeness[run],
            **_wording(run),
            "extracted": extracted[number],
            "on topic": len(page.topic & words) / (len(page.topic) or 1),
            "in the summary": len(summary & words) / (len(summary) or 1),
            "like the body": len(recurring & words) / len(words),
            "copies": copies[run.text],
            "is a copy": run.text in seen,
            "position": run.start / root.total,
            "from the end": root.total - run.start,
            "from the title": run.start - (page.title.start if page.title else 0),
            "from the body": min(into_body, 0) or max(0, into_body - body.total + 1),
            "place in the body": into_body / body.total,
            "prose before": prose_before / (root.total_prose or 1),
            "since prose": since_prose,
            "since a heading": since_heading,
            "since a heading that leads away": run.start - away.start + 1 if away else 0,
        }
        if heading:
            signals["heading's level"] = int(heading.tag[1])
            signals["heading's links"] = heading.total_links / heading.total
            signals["heading's topic"] = len(page.topic.intersection(heading.words))
        for side, index in (("before", number - 1), ("after", number + 1)):
            if 0 <= index < len(runs):
                other = runs[index]
                signals[f"extracted {side}"] = extracted[index]
                signals[f"length {side}"] = len(other.words)
                signals[f"links {side}"] = other.link_words / len(other.words)
                signals[f"tag {side}"] = _TAG_RANKS.get(other.tag, 0)
                signals[f"sibling {side}"] = other.parent is run.parent
        for name, scope in zip(_SCOPES, setting.scopes, strict=True):
            signals |= about(scope, name)
        terms = setting.names | names, setting.near_names | names, words, _spelling(run)
        groups = *setting.scopes, setting.holder, setting.shape, heading, run.text
        found[run] = Run(signals, terms, groups)
        seen.add(run.text)
        prose_before += run.prose_words
        since_heading += 1
        since_prose = 0 if run.prose_words else since_prose + 1
    return found
