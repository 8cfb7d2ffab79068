"""Whether results are about the query. An engine may answer only its first word, or none."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

from lsearch_tui.base.text import WORD
from lsearch_tui.search.answer import PAGE_SIZE, Hit

_WORD = re.compile(WORD)
_NOT_ASKED_FOR = re.compile(
    r'(?:^|\s)(?:-"[^"]*"|-\S+|(?:site|filetype|ext|before|after|lang|loc):\S+)|\b(?:intitle|inurl|intext):'
)
_FILLER = re.compile(
    r"an?|and|are|at|best|by|can|do|does|for|from|how|i|in|is|it|my|of|on|or|the|to|vs|was|what|when"
    r"|where|which|who|why|with|de|la|le|el|der|die|das|und"
)
_CHINESE_FILLER = re.compile("为什么|是什么|什么是|怎么样|怎么|如何|哪些|什么|的|吗")
STEM = 5
BEST = 3
ENOUGH = 0.5


def _folded(text: str) -> str:
    """Lower case, without Latin accents or full-width forms."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)


def _terms(query: str) -> list[list[str]]:
    """Each term as the pieces to look for: a word's stem, or the pairs of an unspaced run."""
    text = _CHINESE_FILLER.sub(" ", _NOT_ASKED_FOR.sub(" ", _folded(query)))
    terms = []
    for found in _WORD.finditer(text):
        word = found[0]
        if found["run"]:
            terms.append([word[start : start + 2] for start in range(max(1, len(word) - 1))])
        elif not _FILLER.fullmatch(word):
            terms.append([(word.removesuffix("s") if len(word) > 3 else word)[:STEM]])
    return terms


def coverage(query: str, hits: Sequence[Hit]) -> float:
    """How much of the query the best few results hold, on average, from 0 to 1."""
    terms = _terms(query)
    if not terms or not hits:
        return 1.0
    scores = []
    for hit in hits[:PAGE_SIZE]:
        text = _folded(f"{hit.title} {hit.snippet} {unquote(hit.url) if hit.resolved else ''}")
        scores.append(
            sum(sum(piece in text for piece in term) / len(term) for term in terms) / len(terms)
        )
    best = sorted(scores)[-BEST:]
    return sum(best) / len(best)


def is_off_topic(query: str, hits: Sequence[Hit]) -> bool:
    return coverage(query, hits) < ENOUGH
