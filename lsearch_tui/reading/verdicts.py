"""What is kept or left out whatever the model says.

A score by words hardly feels the loss of a warning, a price or a reply's author. A reader does.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from lsearch_tui.reading.landmarks import Landmarks
from lsearch_tui.reading.model import Source
from lsearch_tui.reading.names import CLUTTER, Names, names_of
from lsearch_tui.reading.parts import Part
from lsearch_tui.reading.signals import Run, Signals
from lsearch_tui.reading.tree import HEADINGS, INLINE

Runs = Mapping[Part, Run]

_SMALL_PAGE_WORDS = 500
_SHORTEST_ARTICLE = 80
_LONGEST_NOTICE = 120
_LONGEST_BYLINE = 12
_PRICE_REACH = 150  # words from the title
_SHORTEST_REPEAT = 8
_SMALL_PRINT_WORDS = 500
_PLAINLY_CLUTTER = 0.08
_ENTRIES = frozenset(("pre", "li", "dd", "td", "th", *HEADINGS))
_MENUS = frozenset(("menu", "header", "aside", "footer"))
_GRAVE = frozenset(("warning", "caution", "danger", "correction", "admonition"))
_TEASER = re.compile(r"(read|related|also|more|watch)\b[\w ]{0,16}:", re.IGNORECASE)
_SUBJECTS = ("article", "product")
_REPLIES = frozenset(("comment", "answer"))
_AROUND_A_REPLY = frozenset(("in form", "in <aside>", "in <footer>", "in byline", "in social"))
_CLUTTER_SIGNALS = frozenset(f"in {kind}" for kind in CLUTTER)


def within(parts: Iterable[Part]) -> Iterator[Part]:
    """These parts and all inside them."""
    for part in parts:
        yield part
        yield from within(part.children)


def _outermost(top: Part, kinds: frozenset[str], title: Part | None) -> Iterator[Part]:
    for part in top.children:
        if part.kinds & kinds and not (title and part.holds(title)):
            yield part
        else:
            yield from _outermost(part, kinds, title)


def named_replies(page: Landmarks) -> list[Part]:
    return list(_outermost(page.parts[0], _REPLIES, page.title))


def comments_under_prose(page: Landmarks, named: list[Part]) -> list[Part] | None:
    """None if the page has too little else to be an article."""
    inside = set(within(named))
    article = [run for run in page.runs if run.prose_words and run not in inside]
    if sum(run.prose_words for run in article) < _SHORTEST_ARTICLE:
        return None
    end = max((run.start for run in article if page.body.holds(run)), default=article[0].start)
    return [part for part in named if part.start > end and "comment" in part.kinds]


def discussion(
    page: Landmarks, kinds: Signals, chances: Mapping[Part, float]
) -> tuple[list[Part], list[Part]]:
    """The replies that are the page's content, and the comments under an article, which are not."""
    named = named_replies(page)
    comments = comments_under_prose(page, named)
    said = [run for run in within(named) if run.prose_words]
    belief = sum(run.prose_words * chances[run] for run in said)
    belief /= sum(run.prose_words for run in said) or 1
    is_thread = kinds["article"] <= 0.5 and max(kinds["forum"], belief) > 0.45
    return (named, []) if is_thread or comments is None else ([], comments)


def captions(page: Landmarks) -> list[Part]:
    """Those of pictures. A table or a listing needs its caption."""
    return [
        part
        for part in _outermost(page.parts[0], frozenset(("caption",)), page.title)
        if part.parent
        and part.parent.images
        and part.total < _LONGEST_NOTICE
        and next(part.parent.element.iter("table", "pre"), None) is None
    ]


def teasers(page: Landmarks) -> set[Part]:
    return {run for run in page.runs if run.is_links and _TEASER.match(run.text)}


def repeats(runs: Runs, kept: set[Part], kinds: Signals) -> set[Part]:
    """Quotations of what was just read, and sentences that a layout shows twice.

    A manual, a table and the items of a list say the same of several things, and mean it.
    """
    found: set[Part] = set()
    if kinds["documentation"] > 0.3:
        return found
    has_one_subject = kinds["article"] + kinds["forum"] + kinds["product"] > 0.5
    places: dict[str, Names] = {}
    said = ""
    for part, run in runs.items():
        if part not in kept or part.tag in _ENTRIES:
            continue
        text = " ".join(part.text.split())
        if "in quote" in run.signals:
            is_repeat = len(part.words) >= _SHORTEST_REPEAT / 2 and text.strip('"“”') in said
        else:
            is_layout = places.get(text) != run.names or "in slides" in run.signals
            is_long = len(part.words) >= _SHORTEST_REPEAT and not part.prices
            is_repeat = is_long and text in places and (is_layout or has_one_subject)
        if is_repeat:
            found.add(part)
        else:
            places[text] = run.names
            said += f" {text}"
    return found


def cloned_slides(page: Landmarks, kept: set[Part]) -> Iterator[Part]:
    """A carousel copies its slides, so as to loop or to suit each size of screen."""
    for holder in page.parts:
        seen: set[tuple[str, ...]] = set()
        for slide in holder.children:
            if slide.runs > 1 and slide in kept and "slides" in slide.kinds:
                lines = tuple(part.text for part in within([slide]) if part.text)
                if lines in seen:
                    yield slide
                seen.add(lines)


def is_application(page: Landmarks, source: Source) -> bool:
    """It has little prose, and tells search engines nothing of itself."""
    is_published = source.canonical or source.json_ld or source.meta.get("og:type") in _SUBJECTS
    root = page.parts[0]
    return not is_published and root.total_prose < max(root.total, _SMALL_PAGE_WORDS) / 2


def is_vital_in_itself(part: Part) -> bool:
    is_alert = part.element.get("role") in ("alert", "alertdialog", "status")
    return bool(part.total) and (part.tag == "pre" or is_alert or "footnote" in part.kinds)


def vital(page: Landmarks, runs: Runs, kinds: Signals) -> set[Part]:
    """The title, code, alerts, footnotes, tables, notices, the price, a small page's text."""
    whole = [page.title] if page.title else []
    notes = _footnotes(page)
    for part in page.parts:
        if is_vital_in_itself(part) or (part.element.get("id") in notes and not part.headings):
            whole.append(part)
        elif part in page.declared and not part.is_links:
            is_special = _is_notice(part, page) or _is_data_table(part, page)
            if is_special and not _is_off_to_the_side(part, page):
                whole.append(part)
    if kinds["product"] + kinds["collection"] > 0.5:  # Pages of terms would bury what is sold.
        whole = list(set(whole) - set(within(filter(_is_small_print, whole))))
    found = {part for part in within(whole) if part.words}
    if kinds["article"] + kinds["forum"] > 0.5:
        return found
    if page.parts[0].total < _SMALL_PAGE_WORDS:
        found |= {part for part in page.declared if part in runs and _is_plain(runs[part].signals)}
    prices = (part for part in runs if part.prices and not part.children)
    found.update([p for p in prices if 0 < runs[p].signals["from the title"] < _PRICE_REACH][:2])
    return found


def _is_small_print(part: Part) -> bool:
    return "footnote" in part.kinds and part.total > _SMALL_PRINT_WORDS


def _is_plain(signals: Signals) -> bool:
    shares = signals["links"], signals["links, near"], signals["controls"]
    return max(shares) < 0.5 and _CLUTTER_SIGNALS.isdisjoint(signals)


def said_in(replies: list[Part], runs: Runs, chances: Mapping[Part, float]) -> set[Part]:
    """What their writers wrote, unlike the figures, buttons and invitations around it."""
    return {
        part
        for part in within(replies)
        if (part.prose_words or (part.tag == "p" and part.words and not part.is_links))
        and runs[part].signals["copies"] == 1
        and chances[part] > _PLAINLY_CLUTTER
        and _AROUND_A_REPLY.isdisjoint(runs[part].signals)
    }


def menus(page: Landmarks) -> set[Part]:
    """What is named as a menu and made of links. The rest of an application is its content."""
    named = (part for part in page.parts[1:] if part.kinds & _MENUS and part.is_links)
    return set(within(part for part in named if not (page.title and part.holds(page.title))))


def _footnotes(page: Landmarks) -> set[str]:
    """The ids that raised marks point to."""
    marks = page.parts[0].element.xpath(".//sup//a/@href | .//a[sup or @role='doc-noteref']/@href")
    return {address.partition("#")[2] for address in marks} - {""}


def _is_notice(part: Part, page: Landmarks) -> bool:
    is_named = "notice" in part.kinds and part.total < _LONGEST_NOTICE
    return is_named and (bool(part.names & _GRAVE) or page.body.holds(part))


def _is_data_table(part: Part, page: Landmarks) -> bool:
    table = part.element
    if part.tag != "table" or table.find(".//table") is not None:
        return False
    is_grid = part.runs > 3 and table.find(".//div") is None and page.body.holds(part)
    return is_grid or table.find(".//th") is not None


def _is_off_to_the_side(part: Part, page: Landmarks) -> bool:
    outer = part.parent
    while outer and not outer.holds(page.body):
        if outer.tag in ("aside", "footer") or outer.kinds & {"popup", "promo", "footer"}:
            return True
        outer = outer.parent
    return False


def attributions(page: Landmarks, runs: Runs, kept: set[Part]) -> set[Part]:
    """Who wrote each post that is kept, and when. Without them a thread is one voice."""
    found: set[Part] = set()
    first: dict[Part, dict[str, Part]] = {}
    has_content: set[Part | None] = set()
    for part in reversed(page.parts):
        first[part] = {}
        for child in reversed(part.children):
            first[part] |= first[child]
        if part in runs and len(part.words) <= _LONGEST_BYLINE and len(part.text) > 2:
            inline = list(part.element.iter(*INLINE)) if not part.children else []
            if any(one.tag == "time" for one in inline):
                first[part]["when"] = part
            if "in byline" in runs[part].signals or any("byline" in names_of(e)[1] for e in inline):
                first[part]["who"] = part
        if part in has_content or (part in kept and part.words):
            has_content.add(part.parent)
            if part.kinds & {"article", *_REPLIES} and "card" not in part.kinds:
                found.update(first[part].values())
    return found
