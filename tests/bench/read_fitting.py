"""Fitting the model of reading/chances.py to labelled runs of text."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import lightgbm
import numpy as np
from scipy import optimize, sparse, special

from lsearch_tui.reading.chances import Model

FOLDS = 5
# The pages of each kind in WCXB's test split, as its authors publish them.
KIND_WEIGHTS = {
    "article": 257,
    "service": 59,
    "forum": 51,
    "documentation": 42,
    "listing": 40,
    "collection": 34,
    "product": 28,
}
TREES_SHARE = 0.6  # of the log-odds; the linear model has the rest
REPEATABLE = {"objective": "cross_entropy", "num_threads": 1, "force_col_wise": True, "verbose": -1}
KIND_TREES = {"num_leaves": 5, "learning_rate": 0.2, "min_data_in_leaf": 8, "num_iterations": 40}
RUN_TREES = {
    "num_leaves": 40,
    "learning_rate": 0.09,
    "min_sum_hessian_in_leaf": 12,
    "lambda_l2": 50,
    "num_iterations": 120,
}
RIDGE = 6
# A term is learnt only if so many sites use it, which keeps any one site's names out.
NAME_SITES, WORD_SITES = 10, 20
SIGNAL_SCALE, NAME_SCALE, WORD_SCALE = 0.15, 0.7, 1.3  # the larger, the less the ridge holds them


@dataclass
class Example:
    kind: str
    site: str
    page: dict
    signals: list = field(default_factory=list)  # these five have an entry for each run
    names: list = field(default_factory=list)
    words: list = field(default_factory=list)
    labels: list = field(default_factory=list)
    weights: list = field(default_factory=list)

    def add(self, run, words, label, weight):
        self.signals.append(run.signals)
        self.names.append(run.names)
        self.words.append(words)
        self.labels.append(label)
        self.weights.append(weight)


def table(rows):
    names = sorted(set().union(*rows))
    column = {name: number for number, name in enumerate(names)}
    x = np.zeros((len(rows), len(names)), np.float32)
    for line, row in zip(x, rows, strict=True):
        line[list(map(column.get, row))] = list(row.values())
    return names, x


def boosted(x, y, settings, weights=None):
    settings = REPEATABLE | {"feature_fraction": 0.15, "max_bin": 31} | settings
    return lightgbm.train(settings, lightgbm.Dataset(x, y, weight=weights))


def trees_of(booster, names, share=1.0):
    def plain(node):
        if "leaf_value" in node:
            return round(share * node["leaf_value"], 3)
        limit = float(f"{round(node['threshold'], 6):.4g}")
        sides = plain(node["left_child"]), plain(node["right_child"])
        return [names[node["split_feature"]], limit, *sides]

    return [plain(one["tree_structure"]) for one in booster.dump_model()["tree_info"]]


def fit_kinds(examples):
    """Trees for each kind, and each page's chances as trees that never saw its site give them."""
    names, x = table([example.page for example in examples])
    sites = sorted({example.site for example in examples})
    folds = np.array([sites.index(example.site) % FOLDS for example in examples])
    trees, unseen = {}, np.zeros((len(examples), len(KIND_WEIGHTS)), np.float32)
    for column, kind in enumerate(KIND_WEIGHTS):
        y = np.array([example.kind == kind for example in examples], float)
        trees[kind] = trees_of(boosted(x, y, KIND_TREES), names)
        for out in (folds == fold for fold in range(FOLDS)):
            booster = boosted(x[~out], y[~out], KIND_TREES)
            unseen[out, column] = booster.predict(x[out], num_threads=1)
    return trees, unseen


def vocabulary(examples, name, least_sites):
    """The terms that enough sites use, and a row of them for each run."""
    used = defaultdict(set)
    for example in examples:
        used[example.site].update(*getattr(example, name))
    sites = Counter(term for terms in used.values() for term in terms)
    terms = sorted(term for term in sites if sites[term] >= least_sites and not term.isdigit())
    column = {term: number for number, term in enumerate(terms)}
    runs = (run for example in examples for run in getattr(example, name))
    rows = [sorted(map(column.get, column.keys() & run)) for run in runs]
    sizes = np.array([len(row) for row in rows])
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
    columns = [number for row in rows for number in row]
    shape = len(rows), len(terms)
    return terms, sparse.csr_matrix((values, columns, np.r_[0, sizes.cumsum()]), shape)


def fit_linear(examples, signals, x, y, weights):
    """Logistic regression with a ridge. Returns the bias, then weights by signal, name and word."""
    x = np.sign(x) * np.log1p(abs(x))
    mean, scale = x.mean(0), SIGNAL_SCALE / np.maximum(x.std(0), 0.3)
    dense = np.c_[np.ones(len(x), np.float32), (x - mean) * scale]
    names, name_rows = vocabulary(examples, "names", NAME_SITES)
    words, word_rows = vocabulary(examples, "words", WORD_SITES)
    terms = sparse.hstack([name_rows * NAME_SCALE, word_rows * WORD_SCALE]).tocsr()
    width = dense.shape[1]

    def loss(v):
        odds = dense @ v[:width].astype(np.float32) + terms @ v[width:]
        errors = weights * (special.expit(odds) - y)
        slope = np.r_[errors.astype(np.float32) @ dense, terms.T @ errors] + RIDGE * v
        return weights @ (np.logaddexp(0, odds) - y * odds) + RIDGE / 2 * v @ v, slope

    start = np.zeros(width + terms.shape[1])
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    bias, by_signal, by_name, by_word = np.split(
        found * (1 - TREES_SHARE), [1, width, width + len(names)]
    )
    by_signal = by_signal * scale
    parts = (signals, by_signal), (names, by_name * NAME_SCALE), (words, by_word * WORD_SCALE)
    tables = [dict(zip(keys, values.round(3).tolist(), strict=True)) for keys, values in parts]
    return round(float(bias[0] - by_signal @ mean), 3), *tables


def fit(examples):
    kind_trees, kinds = fit_kinds(examples)
    signals, x = table([row for example in examples for row in example.signals])
    y = np.concatenate([example.labels for example in examples])
    counts = Counter(example.kind for example in examples)
    weights = np.concatenate(
        [
            np.array(one.weights) * (KIND_WEIGHTS[one.kind] / counts[one.kind]) ** 0.8
            for one in examples
        ]
    )
    weights *= 90 * len(examples) / weights.sum()  # the scale that the penalties were chosen at
    with_kinds = np.c_[x, kinds.repeat([len(example.labels) for example in examples], 0)]
    booster = boosted(with_kinds, y, RUN_TREES, weights)
    trees = trees_of(booster, [*signals, *KIND_WEIGHTS], TREES_SHARE)
    return Model(kind_trees, trees, *fit_linear(examples, signals, x, y, weights))
