"""The arithmetic of the content model. The fit runs it with JAX in NumPy's place.

A run is first judged by itself, and then beside its neighbours and the groups that it is in. So
the cards of one grid, or the paragraphs under one heading, tend to stand or fall together.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lsearch_tui.reading.signals import BAGS

Array = Any  # NumPy's or JAX's
Sums = Callable[[Array, Array, int], Array]  # of rows, by their labels, of which there are so many


class Inputs(NamedTuple):
    """The runs of one page, or of several."""

    pages: Array  # a row of signals for each page
    signals: Array  # and for each run
    sizes: Array  # a column: how much each run counts in its groups
    groups: Array  # a row of labels for each way of grouping the runs, the first by page
    neighbours: Array  # a row of the runs before, and one of those after
    terms: Array  # the vocabulary's rows that the runs use,
    term_bags: Array  # in which bag of which run,
    term_shares: Array  # and a column of their weights there


def forward(
    weights: Mapping[str, Array], given: Inputs, numpy: Any, sums: Sums
) -> tuple[Array, Array]:
    """The log-odds that each run is content, and its say on each kind that its page may be."""
    count = len(given.signals)

    def layer(name: str, *columns: Array) -> Array:
        return numpy.concatenate(columns, 1) @ weights[name] + weights[f"{name} bias"]

    def means(values: Array, labels: Array) -> Array:
        totals = sums(numpy.concatenate([values * given.sizes, given.sizes], 1), labels, count)
        return (own := totals[labels])[:, :-1] / own[:, -1:]

    terms = weights["terms"][given.terms] * given.term_shares
    said = sums(terms, given.term_bags, count * len(BAGS)).reshape(count, -1)
    page = numpy.tanh(layer("page", given.pages))[given.groups[0]]
    alone = numpy.maximum(layer("alone", given.signals, said, page), 0)
    told = layer("told", alone)
    heard = [*(told[side] for side in given.neighbours), *(means(told, it) for it in given.groups)]
    judged = alone + numpy.maximum(layer("together", alone, *heard), 0)
    return layer("content", judged)[:, 0], layer("kind", judged, page)
