"""Fit reading/region_weights.json to the reading corpus.

It prints the score of pages that were held out of the fit, five folds in turn, then fits them all.
"""

import json
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.core.documents import source_of
from lsearch_tui.reading import region, signals, tree
from lsearch_tui.reading.furniture import drop_furniture
from lsearch_tui.reading.metadata import Statements
from lsearch_tui.reading.model import ReadOptions
from lsearch_tui.reading.parts import coverage, parts_of, words_of
from lsearch_tui.reading.render import join, render
from tests.bench.read_support import browser, corpus, corpus_folder, driven

FOLDS = 5
RIDGE = 0.2


@dataclass
class Example:
    signals: list  # for each run of text
    labels: list  # how much of it is content
    importance: list  # roughly, what it does to its page's F1


def prepared(source):
    root = tree.parse(source)
    drop_furniture(root)
    parts = parts_of(root)
    return root, parts, signals.signals_of(parts, source.title, Statements(source).is_product)


def example_of(source, content):
    _, parts, runs = prepared(source)
    covered = dict(zip(parts, coverage(parts, content), strict=True))
    matched = {run for run in runs if covered[run] >= 0.5}
    # Text that the page has twice and the label once is half content.
    wanted = Counter(words_of(content))
    present = Counter(word for run in matched for word in run.words)
    labels = [
        np.mean([min(1, wanted[w] / present[w]) for w in run.words]) if run in matched else 0
        for run in runs
    ]
    sizes = np.array([len(run.words) for run in runs])
    return Example(list(runs.values()), labels, sizes / (sizes @ labels + 0.3 * sizes.sum()))


def fit(examples):
    """Logistic regression, by Newton's method."""
    rows = [{**row, "bias": 1} for example in examples for row in example.signals]
    names = sorted({name for row in rows for name in row})
    x = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    y = np.concatenate([example.labels for example in examples])
    importance = np.concatenate([example.importance for example in examples])
    weights = np.zeros(len(names))
    for _ in range(8):
        chance = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (importance * (chance - y)) + RIDGE * weights
        curve = (x.T * (importance * chance * (1 - chance))) @ x + RIDGE * np.eye(len(names))
        weights -= np.linalg.solve(curve, slope)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def text_of(source, weights):
    root, parts, runs = prepared(source)
    region.prune(parts[0], region.plain_content(parts) or region.choose(parts, runs, weights))
    return join(render(root, ReadOptions()))


def main():
    deadline = Deadline(3600)
    folder = corpus_folder(__doc__)
    with corpus(folder) as (scorer, urls), browser() as chrome, driven(chrome, deadline) as tab:
        sources = {}
        for page, url in urls.items():
            tab.navigate(url, deadline)
            sources[page] = source_of(tab.main.call("reading.capture", deadline=deadline))
    examples = {page: example_of(source, page.content) for page, source in sources.items()}
    types = len({page.type for page in urls})  # they take turns, so each fold has all of them
    fold_of = {page: number // types % FOLDS for number, page in enumerate(urls)}
    held_out = [fit([examples[p] for p in urls if fold_of[p] != fold]) for fold in range(FOLDS)]
    scorer.report(list(urls), [text_of(sources[page], held_out[fold_of[page]]) for page in urls])
    region.WEIGHTS_FILE.write_text(json.dumps(fit(list(examples.values())), indent=2) + "\n")


if __name__ == "__main__":
    main()
