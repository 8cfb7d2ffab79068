"""Fit reading/region_weights.npz to the reading corpus, with its `more/` if it has one.

It prints the score of pages whose sites were held out of the fit, five folds in turn, then fits
them all.
"""

import argparse
import json
import pickle
import zlib
from collections import Counter
from pathlib import Path
from statistics import fmean
from urllib.parse import urlsplit

import numpy as np
from publicsuffixlist import PublicSuffixList

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.core.documents import source_of
from lsearch_tui.reading import chances, region, tree
from lsearch_tui.reading.furniture import drop_furniture
from lsearch_tui.reading.landmarks import landmarks_of
from lsearch_tui.reading.model import ReadOptions
from lsearch_tui.reading.page_kind import page_signals
from lsearch_tui.reading.parts import parts_of, words_of
from lsearch_tui.reading.render import join, render
from lsearch_tui.reading.second_opinion import coverage
from lsearch_tui.reading.signals import BAGS, runs_of
from tests.bench.read_fitting import KIND_WEIGHTS, Example, fit
from tests.bench.read_support import browser, corpus, driven, load_script

FOLDS = 5
SITES = PublicSuffixList()


def capture(scorer, roots):
    """Each page as the browser gives it."""
    sources = {}
    with browser() as chrome, driven(chrome, Deadline(60)) as tab:
        for root in roots:
            with corpus(root, scorer) as (_, urls):
                for page, url in urls.items():
                    deadline = Deadline(120)
                    tab.navigate(url, deadline)
                    sources[page.id] = source_of(
                        tab.main.call("reading.capture", deadline=deadline)
                    )
    return sources


def labels_of(runs, content):
    """How much of each run is content. Text that the page has twice and the label once is half."""
    matched = {
        run for run, share in zip(runs, coverage(runs, content), strict=True) if share >= 0.5
    }
    wanted = Counter(words_of(content))
    present = Counter(word for run in matched for word in run.words)
    shares = {word: min(1, wanted[word] / count) for word, count in present.items()}
    return np.array([fmean(map(shares.get, run.words)) if run in matched else 0 for run in runs])


def example_of(source, truth):
    root = tree.parse(source)
    drop_furniture(root)
    page = landmarks_of(parts_of(root), source.title)
    site = SITES.privatesuffix(urlsplit(truth["url"]).hostname)
    runs = list(runs_of(page, source).values()) if page.runs else []
    content = truth["main_content"].replace("\\n", "\n")
    labels = labels_of(page.runs, content)
    sizes = np.array([len(run.words) for run in page.runs])
    # Roughly what a run does to its page's F1. A label that is not on the page teaches nothing.
    weights = sizes / (sizes @ labels + 0.3 * sizes.sum())
    weights *= min(1, sizes @ labels / max(1, len(words_of(content)))) ** 2
    return Example(truth["type"], site, page_signals(page, source), runs, labels, weights)


def text_of(source, model):
    root = tree.parse(source)
    region.keep_content(root, source, model=model)
    return join(render(root, ReadOptions()))


def folds_of(examples):
    """A site's pages are in one fold, and the folds have like shares of each kind."""
    kinds = {example.site: example.kind for example in examples}
    sites = sorted(kinds, key=lambda site: (kinds[site], zlib.crc32(site.encode())))
    fold = {site: number % FOLDS for number, site in enumerate(sites)}
    return [fold[example.site] for example in examples]


def report(scorer, pages, texts):
    scorer.report(pages, texts)
    scores = [scorer.score(text, page.content) for page, text in zip(pages, texts, strict=True)]
    counts = Counter(page.type for page in pages)
    weights = [KIND_WEIGHTS[page.type] / counts[page.type] for page in pages]
    print("weighted precision, recall and F1:", np.average(scores, 0, weights).round(4))


def write(model):
    arrays = {
        f"*{name}": np.float16([network[name] for network in model.networks])
        for name in model.networks[0]
    }
    for name, scale in (("pages", model.page_scale), ("runs", model.run_scale)):
        arrays |= {name: scale.measures, f"{name} signals": scale.names}
    arrays |= {f"bag of {bag}": list(it) for bag, it in zip(BAGS, model.vocabularies, strict=True)}
    np.savez_compressed(chances.WEIGHTS_FILE, **arrays)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder with score.py, pages/ and truth/")
    parser.add_argument("--captures", type=Path, help="a file that keeps the pages between runs")
    arguments = parser.parse_args()
    scorer = load_script(arguments.corpus / "score.py")
    roots = [arguments.corpus, arguments.corpus / "more"]
    truths = {
        page: json.loads((root / "truth" / f"{page.id}.json").read_bytes())
        for root in roots
        for page in scorer.load(root)
    }
    truths = dict(sorted(truths.items()))
    if arguments.captures and arguments.captures.exists():
        sources = pickle.loads(arguments.captures.read_bytes())
    else:
        sources = capture(scorer, roots)
        if arguments.captures:
            arguments.captures.write_bytes(pickle.dumps(sources))
    examples = [example_of(sources[page.id], truth) for page, truth in truths.items()]
    folds = folds_of(examples)
    models = [
        fit([one for one, own in zip(examples, folds, strict=True) if own != fold])
        for fold in range(FOLDS)
    ]
    held_out = zip(truths, folds, strict=True)
    report(scorer, list(truths), [text_of(sources[page.id], models[n]) for page, n in held_out])
    write(fit(examples))


if __name__ == "__main__":
    main()
