"""The fitted model: what kind a page is, and the chance that each run of its text is content.

A few small networks are averaged. tests/bench/fit_region.py fits them.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lsearch_tui.reading.network import Array, Inputs, forward
from lsearch_tui.reading.parts import Part
from lsearch_tui.reading.signals import BAGS, Run, Signals

WEIGHTS_FILE = Path(__file__).with_name("region_weights.npz")
KINDS = ("article", "service", "forum", "documentation", "listing", "collection", "product")
_FURTHEST = 5  # deviations from the usual, so that no odd page is judged by one signal


def table(rows: Iterable[Signals], names: Sequence[str]) -> Array:
    zeros = [0] * len(names)
    return np.array([list(map(row.get, names, zeros)) for row in rows], np.float32)


def squashed(values: Array) -> Array:
    return np.sign(values) * np.log1p(abs(values))


@dataclass(frozen=True)
class Scale:
    """Brings signals to a like size."""

    names: list[str]
    measures: Array  # three rows: each one's unit, and its mean and deviation once squashed

    def apply(self, rows: Iterable[Signals]) -> Array:
        unit, mean, deviation = self.measures
        usual = squashed(table(rows, self.names) / unit) - mean
        return (usual / deviation).clip(-_FURTHEST, _FURTHEST)


@dataclass(frozen=True)
class Model:
    page_scale: Scale
    run_scale: Scale
    vocabularies: list[dict[str, int]]  # one for each bag of terms, numbered throughout
    networks: list[dict[str, Array]]

    def inputs(self, runs: Sequence[Run], page: Signals) -> Inputs:
        bags = [
            sorted(known[term] for term in terms if term in known)
            for run in runs
            for terms, known in zip(run.terms, self.vocabularies, strict=True)
        ]
        filled, places = np.array(list(map(len, bags))), np.arange(len(runs))
        groupings = zip(*(run.groups for run in runs), strict=True)
        return Inputs(
            self.page_scale.apply([page]),
            self.run_scale.apply(run.signals for run in runs),
            np.sqrt(table((run.signals for run in runs), ["length"])),
            np.array([[0] * len(runs), *map(_numbered, groupings)]),
            np.array([places - 1, places + 1]).clip(0, len(runs) - 1),
            np.array([term for bag in bags for term in bag], int),
            np.arange(len(bags)).repeat(filled),
            filled.repeat(filled).astype(np.float32)[:, None] ** -0.5,
        )

    def judge(self, runs: Mapping[Part, Run], page: Signals) -> tuple[Signals, dict[Part, float]]:
        given = self.inputs(list(runs.values()), page)
        answers = [forward(network, given, np, _sums) for network in self.networks]
        odds, says = (np.mean(each, 0, float) for each in zip(*answers, strict=True))
        chances = 0.5 + 0.5 * np.tanh(odds / 2)
        # The content has the say, or an article with many comments would pass for a thread.
        said = np.average(says, 0, given.sizes[:, 0] * (chances + 1e-3))
        shares = np.exp(said - said.max())
        kinds = dict(zip(KINDS, (shares / shares.sum()).tolist(), strict=True))
        return kinds, dict(zip(runs, chances.tolist(), strict=True))


def numbered_throughout(bags: Iterable[Iterable[str]]) -> list[dict[str, int]]:
    vocabularies: list[dict[str, int]] = []
    for terms in bags:
        before = sum(map(len, vocabularies))
        vocabularies.append({term: number for number, term in enumerate(terms, before)})
    return vocabularies


@cache
def fitted() -> Model:
    with np.load(WEIGHTS_FILE) as file:
        page, run = (Scale(file[f"{it} signals"].tolist(), file[it]) for it in ("pages", "runs"))
        layers = {name[1:]: file[name].astype(np.float32) for name in file if name[0] == "*"}
        vocabularies = numbered_throughout(file[f"bag of {bag}"].tolist() for bag in BAGS)
    networks = [dict(zip(layers, own, strict=True)) for own in zip(*layers.values(), strict=True)]
    return Model(page, run, vocabularies, networks)


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _sums(rows: Array, labels: Array, count: int) -> Array:
    width = rows.shape[1]
    cells = labels[:, None] * width + np.arange(width)
    totals = np.bincount(cells.ravel(), rows.ravel(), count * width)
    return totals.reshape(count, width).astype(np.float32)
