"""The fitted model: what kind a page is, and the chance that each run of its text is content.

Boosted trees and a linear model with a vocabulary each give log-odds, and their shares of those
are summed. tests/bench/fit_region.py fits both.
"""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lsearch_tui.reading.parts import Part
from lsearch_tui.reading.signals import Run, Signals

WEIGHTS_FILE = Path(__file__).with_name("region_weights.json")

Tree = Any  # a leaf's value, or [a signal's name, a limit, the tree up to it, the tree above it]


@dataclass(frozen=True)
class Model:
    kinds: dict[str, list[Tree]]
    trees: list[Tree]
    bias: float
    signals: dict[str, float]
    names: dict[str, float]
    words: dict[str, float]

    def kinds_of(self, page: Signals) -> Signals:
        return {kind: _chance(_sum_of(trees, page)) for kind, trees in self.kinds.items()}

    def chances_of(self, runs: Mapping[Part, Run], kinds: Signals) -> dict[Part, float]:
        weight, log1p = self.signals.get, math.log1p
        chances = {}
        for part, run in runs.items():
            odds = self.bias + _sum_of(self.trees, run.signals | kinds)
            for name, value in run.signals.items():
                if value:
                    odds += weight(name, 0) * (log1p(value) if value > 0 else -log1p(-value))
            odds += _lean(self.names, run.names) + _lean(self.words, set(part.words))
            chances[part] = _chance(odds)
        return chances


@cache
def fitted() -> Model:
    return Model(**json.loads(WEIGHTS_FILE.read_bytes()))


def _sum_of(trees: list[Tree], signals: Signals) -> float:
    total, value = 0.0, signals.get
    for node in trees:
        while type(node) is list:
            name, limit, low, high = node
            node = high if value(name, 0) > limit else low
        total += node
    return total


def _lean(vocabulary: Mapping[str, float], terms: Iterable[str]) -> float:
    known = [vocabulary[term] for term in terms if term in vocabulary]
    return math.fsum(known) / math.sqrt(len(known) or 1)


def _chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
