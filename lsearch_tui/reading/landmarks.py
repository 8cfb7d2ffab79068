"""Where a page's title, its body of prose and its declared content are."""

from collections import defaultdict
from dataclasses import dataclass

from lsearch_tui.reading.parts import Part, words_of

_NOT_THE_BODY = frozenset(("comment", "answer", "footer", "popup", "review"))
_LONG_RUN = 80


@dataclass(frozen=True)
class Landmarks:
    parts: list[Part]
    runs: list[Part]
    topic: set[str]  # the words of the document's title
    title: Part | None
    body: Part  # the container with the most prose directly in it
    declared: set[Part]


def landmarks_of(parts: list[Part], title: str) -> Landmarks:
    topic = keywords(title)
    runs = [part for part in parts if part.words]
    headings = [part for part in parts if part.tag == "h1" and part.total] or [
        run for run in runs if run.headings and 2 * len(topic.intersection(run.words)) > len(topic)
    ]
    heading = max(headings, key=lambda part: len(topic.intersection(part.words)), default=None)
    return Landmarks(parts, runs, topic, heading, _body(parts), declared_content(parts))


def keywords(text: str) -> set[str]:
    return {word for word in words_of(text) if len(word) > 3 or not word.isascii()}


def _body(parts: list[Part]) -> Part:
    root = parts[0]
    scores: defaultdict[Part, float] = defaultdict(float)
    unlikely: set[Part] = set()
    for part in parts:
        if part.parent in unlikely or (
            part.kinds & _NOT_THE_BODY and part.total < 0.9 * root.total
        ):
            unlikely.add(part)
        if not part.prose_words:
            continue
        if part.prose_words > _LONG_RUN and part.tag != "p":  # paragraphs made with <br>
            scores[part] += 1.01 * part.prose_words
        holder = part
        for share in (1, 0.5, 0.25):
            size = holder.total
            while holder.parent and holder.total == size:
                holder = holder.parent
            scores[holder] += share * part.prose_words * (holder.total > size)
    return max(scores, key=lambda one: scores[one] * (0.3 if one in unlikely else 1), default=root)


def declared_content(parts: list[Part]) -> set[Part]:
    """The parts of <main> and of frames; all parts if <main> lacks most of the prose."""
    root = parts[0]
    mains = (one for one in parts if "main" in (one.tag, one.element.get("role")))
    main = max(mains, key=lambda part: part.total, default=root)
    is_most = 2 * (main.total - main.total_links) > root.total - root.total_links
    inside = {main if is_most else root}
    for part in parts:
        if part.parent in inside or part.element.get("data-frame") is not None:
            inside.add(part)
    return inside
