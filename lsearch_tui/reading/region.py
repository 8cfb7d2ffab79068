"""Choosing a page's content.

A model gives each run of text the chance that it is content, and a few verdicts overrule it. Whole
containers are then kept or dropped, so that prose never gets holes.
"""

import copy
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise

from lxml import etree, html
from lxml.html import HtmlElement

from lsearch_tui.reading import verdicts
from lsearch_tui.reading.chances import Model, fitted
from lsearch_tui.reading.furniture import drop_furniture, taken
from lsearch_tui.reading.landmarks import Landmarks, landmarks_of
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.names import CLUTTER
from lsearch_tui.reading.page_kind import page_signals
from lsearch_tui.reading.parts import Part, parts_of
from lsearch_tui.reading.signals import Signals, runs_of
from lsearch_tui.reading.tree import HEADINGS, line_of

_WORDS_WORTH_A_NOTE = 250
# An article's content is the plainest to see, so a doubtful run there is likelier to be clutter.
_STRICTNESS = 0.7
_BELOW_THE_BEST = 0.85  # so that a page where all is doubtful keeps its likeliest text
_SWITCH_WORDS = 0.05  # what must be gained to treat a container unlike the one around it
_VITAL_WORDS = 10_000.0
_BOOK_WORDS = 25_000  # beside so much text, clutter is not worth the time to find
_LONGEST_STRAY = 20  # words outside <main> that need no second look
_SHORTEST_DISCUSSION = 12  # fewer words are an invitation to comment
_LINES = frozenset(("p", "pre", "blockquote", "li", "dt", "dd", "thead", "tbody", *HEADINGS))
_PROSE_PARTS = frozenset(("ul", "ol", "dl", "table", "figure", "details", "section"))
_DOUBTFUL = CLUTTER | {"comment", "caption", "byline"}


def keep_content(
    root: HtmlElement,
    source: Source,
    *,
    with_rest: bool = False,
    with_captions: bool = False,
    model: Model | None = None,
) -> list[str]:
    """Remove all that is not the page's content, and return notes on what is missing.

    `with_rest` moves it to the end instead, where a search can find it.
    """
    rest = html.Element("div")
    rest.extend(drop_furniture(root))
    page = landmarks_of(parts_of(root), source.title)
    kept, comments = _plain_content(page), list[Part]()
    if kept is None:
        runs, model = runs_of(page, source), model or fitted()
        kinds, chances = model.judge(runs, about := page_signals(page, source))
        if not (kinds["article"] > 0.5 or about["states forum"] or about["forum address"]):
            kinds = _kinds_if_commented_article(page, source, model) or kinds
        kept, comments = _choose(page, source, runs, kinds, chances, with_captions)
    _prune(page.parts[0], kept, rest)
    if with_rest:
        _append_rest(root, rest, source.url)
        return []
    return _notes([run for run in page.runs if run not in kept], set(verdicts.within(comments)))


def _kinds_if_commented_article(page: Landmarks, source: Source, model: Model) -> Signals | None:
    """Under enough comments any page looks like a thread, so it is judged again without them."""
    if not (comments := verdicts.comments_under_prose(page, verdicts.named_replies(page))):
        return None
    root = page.parts[0].element
    twins = dict(zip(root.iter(), copy.deepcopy(root).iter(), strict=True))
    for part in comments:
        twins[part.element].clear(keep_tail=True)
    bare = landmarks_of(parts_of(twins[root]), source.title)
    kinds, _ = model.judge(runs_of(bare, source), page_signals(bare, source))
    return kinds if kinds["article"] > 0.5 else None


def _notes(dropped: list[Part], comments: set[Part]) -> list[str]:
    notes = []
    said = sum(len(run.words) - run.link_words for run in dropped if run in comments)
    if said >= _SHORTEST_DISCUSSION:
        notes.append(f"The comments ({said} words) are left out. A `full` read has them.")
    around = sum(len(run.words) - run.link_words for run in dropped if run not in comments)
    if around >= _WORDS_WORTH_A_NOTE:
        notes.append(f"{around} words around the content are only in a `full` read.")
    return notes


def _append_rest(root: HtmlElement, rest: HtmlElement, url: str) -> None:
    this_page = url.partition("#")[0] + "#"
    headings = {line_of(heading) for heading in root.iter(*HEADINGS)}
    for link in list(rest.iter("a")):  # A table of contents would match as well as its sections.
        if link.get("href", "").startswith(this_page) and line_of(link) in headings:
            link.drop_tree()
    if line_of(rest):
        etree.SubElement(root, "h1").text = "Around the content"
        root.append(rest)


def _plain_content(page: Landmarks) -> set[Part] | None:
    """The content of a page with no clutter to choose among, such as a plain article."""
    is_book = page.parts[0].total > _BOOK_WORDS
    for part in page.parts:
        if part in page.declared:
            is_links = part.is_links and part.tag not in HEADINGS
            if not is_book and (is_links or part.kinds & _DOUBTFUL):
                return None
        elif len(part.words) > _LONGEST_STRAY or _may_be_vital(part):
            return None
    return page.declared | {part for part in page.parts if part.tag == "h1"}


def _may_be_vital(part: Part) -> bool:
    is_named = bool(part.kinds & {"comment", "answer"})
    return is_named or part.tag == "table" or verdicts.is_vital_in_itself(part)


def _choose(
    page: Landmarks,
    source: Source,
    runs: verdicts.Runs,
    kinds: Signals,
    chances: Mapping[Part, float],
    with_captions: bool,
) -> tuple[set[Part], list[Part]]:
    """The parts whose own text is kept, and the comments that are not."""
    needed = verdicts.vital(page, runs, kinds)
    replies, comments = verdicts.discussion(page, kinds, chances)
    unwanted = set(verdicts.within(comments))
    if verdicts.is_application(page, source):
        menus = verdicts.menus(page)
        needed |= (page.declared & runs.keys()) - menus
        comments, unwanted = [], menus - needed if needed else set()
    vital = needed | verdicts.said_in(replies, runs, chances)
    if is_article := kinds["article"] > 0.5:
        captions = set(verdicts.within(verdicts.captions(page)))
        if with_captions:
            vital |= {part for part in captions if page.body.holds(part)}
        unwanted |= (captions | verdicts.teasers(page)) - vital
    threshold = _threshold({**chances, **dict.fromkeys(vital & runs.keys(), 1)})
    threshold *= 1 + _STRICTNESS * kinds["article"]
    threshold = min(threshold, _BELOW_THE_BEST * _typical(chances))
    worth = {run: len(run.words) * (chance - threshold) for run, chance in chances.items()}
    worth |= dict.fromkeys(vital, _VITAL_WORDS) | dict.fromkeys(unwanted, 0)
    kept = _best_labelling(page.parts, worth, is_article)
    kept |= set(verdicts.within(one for part in kept if part.runs > 2 for one in _remarks(part)))
    kept -= unwanted
    kept -= set(verdicts.within(verdicts.cloned_slides(page, kept)))
    kept -= verdicts.repeats(runs, kept, kinds) - needed
    kept |= {run for run, then in pairwise(runs) if run.tag in HEADINGS and then in kept}
    if not is_article:
        kept |= verdicts.attributions(page, runs, kept)
    return kept, comments


def _threshold(chances: Mapping[Part, float]) -> float:
    """Half the F1 to be expected, which maximises it."""
    runs = [(len(part.words), chance) for part, chance in chances.items()]
    content = sum(size * chance for size, chance in runs)
    threshold = 0.0
    for _ in range(4):
        kept = [(size, chance) for size, chance in runs if chance > threshold]
        found = sum(size * chance for size, chance in kept)
        threshold = found / (content + sum(size for size, _ in kept))
    return threshold


def _typical(chances: Mapping[Part, float]) -> float:
    """The median chance of a word of content."""
    ranked = sorted((chance, len(part.words) * chance) for part, chance in chances.items())
    content = list(accumulate(size for _, size in ranked))
    return ranked[bisect_left(content, content[-1] / 2)][0]


def _is_grid_part(part: Part) -> bool:
    """A cell with only a line in it, or a row of those, unlike a table that lays out a page."""
    if part.tag == "tr":
        return not any(cell.children for cell in part.children)
    return part.tag in ("td", "th") and not part.children


def _paragraphs(parent: Part) -> list[Part]:
    return [child for child in parent.children if child.tag == "p" and child.total > 10]


def _inseparable(parent: Part, is_article: bool) -> Iterator[Part]:
    """The children that stay if their parent does."""
    is_prose = bool(_paragraphs(parent))
    for child in parent.children:
        tag = child.tag
        belongs = tag in _LINES or (is_prose and tag in _PROSE_PARTS) or _is_grid_part(child)
        is_teaser = is_article and child.is_links and tag in ("p", "ul")
        if belongs and not (is_teaser or child.kinds & _DOUBTFUL):
            yield child


def _remarks(parent: Part) -> Iterator[Part]:
    """Children too short for the model to judge: among paragraphs, or a post among its like."""
    paragraphs = _paragraphs(parent)
    classes = Counter(one.element.get("class") for one in parent.children if one.total_prose)
    for child in parent.children:
        if child.total_links or child.total_controls or child.images or child.kinds & _DOUBTFUL:
            continue
        name = child.element.get("class")
        is_among = paragraphs and paragraphs[0].start < child.start < paragraphs[-1].start
        if child.total <= _LONGEST_STRAY and (is_among or (name and classes[name] > 2)):
            yield child


def _best_labelling(parts: list[Part], worth: Mapping[Part, float], is_article: bool) -> set[Part]:
    """The parts to keep, so that their runs are worth the most, less the cost of each switch."""
    gain: dict[Part, float] = {}  # from keeping a part, with the best choice for those inside it
    to_drop = dict.fromkeys(parts, _SWITCH_WORDS)
    lines = _LINES.difference(HEADINGS)
    to_keep = {part: math.inf if part.tag in lines else _SWITCH_WORDS for part in parts}
    for part in reversed(parts):
        gain[part] = worth.get(part, 0)
        if part.children:
            to_drop |= dict.fromkeys(_inseparable(part, is_article), math.inf)
            gain[part] += sum(min(max(gain[c], -to_drop[c]), to_keep[c]) for c in part.children)
    kept = {parts[0]} if gain[parts[0]] >= 0 else set()
    for part in parts[1:]:
        if gain[part] >= -to_drop[part] if part.parent in kept else gain[part] > to_keep[part]:
            kept.add(part)
    return kept


def _prune(top: Part, kept: set[Part], rest: HtmlElement) -> None:
    """Leave only the kept parts' own text. What goes is added to `rest`."""
    holders: set[Part | None] = set()
    for kept_part in kept:
        up: Part | None = kept_part
        while up and up not in holders:
            holders.add(up)
            up = up.parent

    def visit(part: Part) -> None:
        if part not in kept and part.words:
            etree.SubElement(rest, "p").text = part.text
        for child in part.children:
            if child in holders:
                visit(child)
            else:
                rest.append(taken(child.element))
        if part not in kept:
            part.element.text = None
            part.element[:] = [child.element for child in part.children if child in holders]
            for element in part.element:
                element.tail = None

    visit(top)
