"""Choosing the passages that answer a query, by BM25, to fit a number of characters."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import snowballstemmer

from lsearch_tui.base.text import WORD, one_line
from lsearch_tui.reading import excerpt
from lsearch_tui.reading.render import TERM, Block

GAP = "[…]"
PASSAGE_CHARS = 900
_LONGEST_PATH = 12
_WEAKEST_MATCH = 0.25  # of the best passage's score
_SATURATION, _LENGTH_BIAS = 1.2, 0.6  # BM25's k1 and b
_HEADING_WEIGHT, _PARENT_WEIGHT, _PHRASE_WEIGHT, _SECTION_WEIGHT = 2.0, 0.5, 0.5, 0.3

_TOKEN = re.compile(WORD)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_FUNCTION_WORDS = (
    "a an and are as at be by can do does for from how i if in is it its my of on or that the "
    "their they this to was what when where which who why will with"
)
_STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
_ENGLISH, _RUSSIAN = snowballstemmer.stemmer("english"), snowballstemmer.stemmer("russian")


@dataclass(eq=False)
class _Passage:
    blocks: list[Block]
    path: tuple[int, ...]  # the headings and terms that it stands under, as indexes of blocks
    start: int  # the index of its first block
    score: float = 0.0


@dataclass(frozen=True)
class Focused:
    text: str
    omitted: list[str]
    is_partial: bool


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if word.isascii():
        return str(_ENGLISH.stemWord(word))
    if "а" <= word[0] <= "я":
        return str(_RUSSIAN.stemWord(word))
    return str(_ENGLISH.stemWord(_ACCENT.sub("", unicodedata.normalize("NFD", word))))


def _terms(text: str, initials: frozenset[str] | None = None) -> list[str]:
    """Stems, and pairs of characters for scripts without spaces.

    Stemming is slow and keeps a word's first letter, so only words with `initials` get it.
    """
    terms = []
    for token in _TOKEN.finditer(unicodedata.normalize("NFKC", text)):
        if run := token[1]:
            terms += [*run, *(first + second for first, second in pairwise(run))]
            continue
        parts = [] if token[0].islower() else _CAMEL_HUMP.split(token[0])
        for word in map(str.casefold, [token[0], *parts] if len(parts) > 1 else [token[0]]):
            if word not in _STOP_WORDS:
                may_match = initials is None or word[0] in initials or not word.isascii()
                terms.append(_stem(word) if may_match and len(word) < 40 else word)
    return terms


def _pieces(block: Block, size: int, markdown: bool) -> Iterator[Block]:
    """A long table, list or listing in parts that each stand alone."""
    if len(block.text) <= size * 2 or block.level:
        yield block
        return
    head_lines = (2 if markdown else 1) if block.tag == "table" else 0
    *head, text = block.text.split("\n", head_lines)
    for part in excerpt.parts_of(text, size, markdown=markdown):
        whole = "\n".join([*head, part.strip("\n")])
        yield replace(block, text=whole, plain=excerpt.without_addresses(whole))


def _stands_over(above: Block, heading: Block) -> bool:
    is_its_term = above.level >= TERM and above.depth < heading.depth
    return above.level < heading.level or is_its_term


def _passages(blocks: list[Block], size: int) -> list[_Passage]:
    passages: list[_Passage] = []
    path: list[int] = []
    length = 0
    for index, block in enumerate(blocks):
        if block.level:
            is_alias = index > 0 and block.level >= TERM and blocks[index - 1].level == block.level
            if not is_alias:
                path = [above for above in path if _stands_over(blocks[above], block)]
            path = [*path[: _LONGEST_PATH - 1], index]
            passages.append(_Passage([], tuple(path), index + 1))
            length = 0
            continue
        path = [above for above in path if blocks[above].level < TERM + block.depth]
        path = [above for above in path if blocks[above].depth <= block.depth]
        # An example belongs with the sentence that introduces it.
        limit = size * 2 if block.tag in ("pre", "ul", "ol", "table") else size
        is_full = length > 0 and length + len(block.text) > limit
        if not passages or passages[-1].path != tuple(path) or is_full:
            passages.append(_Passage([], tuple(path), index))
            length = 0
        passages[-1].blocks.append(block)
        length += len(block.text)
    return passages


def _score(passages: list[_Passage], blocks: list[Block], query: str) -> None:
    asked = _terms(query)
    initials = frozenset(term[0] for term in asked)
    weights: dict[object, float] = dict.fromkeys(pairwise(asked), _PHRASE_WEIGHT)
    # One character of an unspaced script says little unless it is all that was asked.
    weights |= {term: 0.2 if len(term) == 1 and not term.isascii() else 1.0 for term in asked}

    def count(text: str) -> tuple[Counter[object], int]:
        terms = _terms(text, initials)
        return Counter(term for term in (*terms, *pairwise(terms)) if term in weights), len(terms)

    titles = {index: count(block.plain)[0] for index, block in enumerate(blocks) if block.level}
    counted = [count("\n".join(block.plain for block in one.blocks)) for one in passages]
    usual_length = sum(length for _, length in counted) / len(counted) or 1
    spread = Counter(
        term for found in (*titles.values(), *(c for c, _ in counted)) for term in found
    )
    for term in weights:
        weights[term] *= math.log(1 + len(passages) / (spread[term] + 0.5))

    best_in_section: dict[tuple[int, ...], float] = {}
    for passage, (found, length) in zip(passages, counted, strict=True):
        norm = 1 - _LENGTH_BIAS + _LENGTH_BIAS * length / usual_length
        frequency = {term: times / norm for term, times in found.items()}
        for above in passage.path:
            is_own = blocks[above].level == blocks[passage.path[-1]].level
            for term in titles[above]:
                frequency[term] = frequency.get(term, 0) + (
                    _HEADING_WEIGHT if is_own else _PARENT_WEIGHT
                )
        passage.score = sum(weights[t] * f / (f + _SATURATION) for t, f in frequency.items())
        best_in_section[passage.path] = max(best_in_section.get(passage.path, 0), passage.score)
    for passage in passages:
        if passage.path:
            passage.score += _SECTION_WEIGHT * best_in_section[passage.path]


def focus(blocks: list[Block], query: str, room: int, *, markdown: bool) -> Focused | None:
    """The best passages that fit, in page order under their headings. None if nothing matches."""
    size = max(80, min(PASSAGE_CHARS, room // 5))
    blocks = [piece for block in blocks for piece in _pieces(block, size, markdown)]
    passages = _passages(blocks, size)
    if passages:
        _score(passages, blocks, query[:1000])
    ranked = sorted((one for one in passages if one.score), key=lambda one: -one.score)
    if not ranked:
        return None
    chosen: set[int] = set()
    left = room
    for passage in ranked:
        if passage.score < ranked[0].score * _WEAKEST_MATCH:
            break
        body = range(passage.start, passage.start + len(passage.blocks))
        added = {*passage.path, *body} - chosen
        cost = sum(len(blocks[index].text) + 2 for index in added) + len(GAP) + 2
        if cost <= left or not chosen:
            chosen |= added
            left -= cost
    lines: list[str] = []
    for before, index in pairwise([-1, *sorted(chosen)]):
        if lines and index > before + 1 and not blocks[index].level:
            lines.append(GAP)
        lines.append(blocks[index].text)
    text, _ = excerpt.cut("\n\n".join(lines), 0, room, markdown=markdown)
    omitted = [
        one_line(block.plain, 120)
        for index, block in enumerate(blocks)
        if 0 < block.level < TERM and index not in chosen
    ]
    return Focused(text.rstrip(), omitted, len(chosen) < len(blocks) or left < 0)
