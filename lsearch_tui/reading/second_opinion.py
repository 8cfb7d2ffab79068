"""Which of a page's runs of text trafilatura takes for its content."""

import copy
from statistics import fmean

import trafilatura
from lxml import html

from lsearch_tui.reading.landmarks import Landmarks
from lsearch_tui.reading.parts import Part, words_of

_SHINGLE = 4


def coverage(runs: list[Part], text: str) -> list[float]:
    """The share of each run's words that `text` has, in the same order or as a line."""
    words = words_of(text)
    shingles = set(zip(*(words[n:] for n in range(_SHINGLE)), strict=False))
    lines = {tuple(words_of(line)) for line in text.split("\n")}
    page = [word for run in runs for word in run.words]
    covered = [False] * len(page)
    for start, shingle in enumerate(zip(*(page[n:] for n in range(_SHINGLE)), strict=False)):
        if shingle in shingles:
            covered[start : start + _SHINGLE] = [True] * _SHINGLE
    return [
        1.0 if tuple(run.words) in lines else fmean(covered[run.start : run.start + len(run.words)])
        for run in runs
    ]


def extracted_shares(page: Landmarks) -> list[float]:
    """One for each of `page.runs`."""
    document = html.Element("html")
    document.append(copy.deepcopy(page.parts[0].element))
    text = trafilatura.extract(document, fast=True, include_comments=False)
    return coverage(page.runs, text or "")
