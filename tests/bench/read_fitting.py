"""Fitting the model of reading/chances.py to labelled runs of text."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from lsearch_tui.reading.chances import KINDS, Model, Scale, numbered_throughout, squashed, table
from lsearch_tui.reading.network import Inputs, forward
from lsearch_tui.reading.signals import BAGS

# The pages of each kind in WCXB's test split, as its authors publish them.
KIND_WEIGHTS = dict(zip(KINDS, (257, 59, 51, 42, 40, 34, 28), strict=True))
# A term is learnt only if so many sites use it, which keeps any one site's names out.
LEAST_SITES = {"names": 12, "near names": 10, "words": 25, "marks": 20}
NETWORKS, EPOCHS, RATE, DECAY = 6, 8, 4e-3, 0.4
WIDTH, TOLD_WIDTH, TERM_WIDTH, PAGE_WIDTH = 48, 16, 8, 8
KIND_LOSS, TERM_RATE = 0.2, 0.35  # as shares of the runs' loss, and of the rate
# So few pages are soon learnt by heart, unless each showing leaves much of them out.
DROPPED_SIGNALS, DROPPED_PAGE_SIGNALS, DROPPED_TERMS, DROPPED_BAGS = 0.3, 0.5, 0.5, 0.2
# Batches have one shape, so that a step is compiled once. The last page takes the padding.
ROWS, PAGES, TERMS, LONGEST_PIECE = 1536, 24, 36_000, 800


@dataclass
class Example:
    kind: str
    site: str
    page: dict
    runs: list
    labels: np.ndarray
    weights: np.ndarray


class Lesson(NamedTuple):
    inputs: Inputs
    labels: np.ndarray
    weights: np.ndarray
    kinds: np.ndarray  # a row for each page, with a one for its kind


def scale_of(rows):
    names = sorted(set().union(*rows))
    values = table(rows, names)
    unit = np.array([np.median(abs(it[it != 0])) if it.any() else 1 for it in values.T]).clip(max=4)
    values = squashed(values / unit)
    return Scale(names, np.array([unit, values.mean(0), values.std(0).clip(0.3)], np.float32))


def vocabulary(examples, bag):
    used, place = defaultdict(set), BAGS.index(bag)
    for example in examples:
        used[example.site].update(*(run.terms[place] for run in example.runs))
    sites = Counter(term for terms in used.values() for term in terms)
    return sorted(it for it in sites if sites[it] >= LEAST_SITES[bag] and not it[-1].isdigit())


def lessons_of(model, examples):
    """A long page is taught in pieces."""
    counts = Counter(example.kind for example in examples)
    share = {it: KIND_WEIGHTS[it] / sum(KIND_WEIGHTS.values()) / counts[it] for it in counts}
    for example in examples:
        weights = example.weights * (share[example.kind] * len(examples)) ** 0.8
        kinds = np.array([[kind == example.kind for kind in KINDS]], np.float32)
        for start in range(0, len(example.runs), LONGEST_PIECE):
            piece = slice(start, start + LONGEST_PIECE)
            inputs = model.inputs(example.runs[piece], example.page)
            yield Lesson(inputs, example.labels[piece], weights[piece], kinds)


def thinned(values, dropped, random):
    return values * (random.random(values.shape, np.float32) > dropped) / np.float32(1 - dropped)


def blurred(given, known_terms, random):
    shares = thinned(np.ones(known_terms, np.float32), DROPPED_TERMS, random)[given.terms]
    shares *= (random.random(len(BAGS)) > DROPPED_BAGS)[given.term_bags % len(BAGS)]
    return given._replace(
        pages=thinned(given.pages, DROPPED_PAGE_SIGNALS, random),
        signals=thinned(given.signals, DROPPED_SIGNALS, random),
        terms=given.terms[kept := shares > 0],
        term_bags=given.term_bags[kept],
        term_shares=(given.term_shares * shares[:, None])[kept],
    )


def stacked(arrays, length, filler=0):
    whole = np.concatenate(arrays)[:length]
    padding = np.full((length - len(whole), *whole.shape[1:]), filler, whole.dtype)
    return np.concatenate([whole, padding])


def batch_of(lessons):
    given, labels, weights, kinds = zip(*lessons, strict=True)
    starts = np.cumsum([0, *map(len, labels[:-1])])
    placed = list(zip(given, starts, strict=True))
    groups = stacked([it.groups.T + start for it, start in placed], ROWS, ROWS - 1).T
    groups[0] = stacked([it.groups[0] + page for page, it in enumerate(given)], ROWS, PAGES - 1)
    inputs = Inputs(
        stacked([it.pages for it in given], PAGES),
        stacked([it.signals for it in given], ROWS),
        stacked([it.sizes for it in given], ROWS, 1),
        groups,
        stacked([it.neighbours.T + start for it, start in placed], ROWS).T,
        stacked([it.terms for it in given], TERMS),
        stacked([it.term_bags + start * len(BAGS) for it, start in placed], TERMS),
        stacked([it.term_shares for it in given], TERMS),
    )
    return Lesson(inputs, stacked(labels, ROWS), stacked(weights, ROWS), stacked(kinds, PAGES))


def shuffled_together(lessons, random):
    """One epoch, in lists that fit a batch."""
    together = []
    for lesson in map(lessons.__getitem__, random.permutation(len(lessons))):
        rows = sum(len(it.labels) for it in (*together, lesson))
        if rows >= ROWS or len(together) == PAGES - 1:
            yield together
            together = []
        together.append(lesson)
    yield together


def first_weights(given, known_terms, random):
    shapes = {
        "page": (given.pages.shape[1], PAGE_WIDTH),
        "alone": (given.signals.shape[1] + TERM_WIDTH * len(BAGS) + PAGE_WIDTH, WIDTH),
        "told": (WIDTH, TOLD_WIDTH),
        "together": (WIDTH + TOLD_WIDTH * (len(given.groups) + len(given.neighbours)), WIDTH),
        "content": (WIDTH, 1),
        "kind": (WIDTH + PAGE_WIDTH, len(KINDS)),
    }
    weights = {name: random.uniform(-1, 1, it) / it[0] ** 0.5 for name, it in shapes.items()}
    weights |= {f"{name} bias": np.zeros(it[1]) for name, it in shapes.items()}
    weights["terms"] = random.normal(0, 0.01, (known_terms, TERM_WIDTH))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def loss(weights, batch):
    given = batch.inputs
    odds, says = forward(weights, given, jnp, jax.ops.segment_sum)
    voices = given.sizes * (jax.lax.stop_gradient(jax.nn.sigmoid(odds))[:, None] + 1e-3)
    said, voiced = (
        jax.ops.segment_sum(it, given.groups[0], PAGES) for it in (says * voices, voices)
    )
    of_kinds = optax.softmax_cross_entropy(said / (voiced + 1e-6), batch.kinds).sum()
    of_runs = batch.weights @ optax.sigmoid_binary_cross_entropy(odds, batch.labels)
    return of_runs + KIND_LOSS * of_kinds


OPTIMISER = optax.chain(optax.clip_by_global_norm(3), optax.adamw(1, weight_decay=DECAY))


@jax.jit
def step(weights, state, batch, rate):
    changes, state = OPTIMISER.update(jax.grad(loss)(weights, batch), state, weights)
    changes["terms"] *= TERM_RATE
    return jax.tree.map(lambda it, change: it + rate * change, weights, changes), state


def fit_network(lessons, known_terms, seed):
    random = np.random.default_rng(seed)
    plan = [together for _ in range(EPOCHS) for together in shuffled_together(lessons, random)]
    schedule = optax.warmup_cosine_decay_schedule(RATE / 25, RATE, len(plan) // 7, len(plan))
    weights = first_weights(lessons[0].inputs, known_terms, random)
    state = OPTIMISER.init(weights)
    for together, rate in zip(plan, np.array(schedule(np.arange(len(plan)))), strict=True):
        shown = [it._replace(inputs=blurred(it.inputs, known_terms, random)) for it in together]
        weights, state = step(weights, state, batch_of(shown), rate)
    # Rounded as the file has them.
    return {name: np.float32(np.float16(values)) for name, values in weights.items()}


def fit(examples):
    examples = [example for example in examples if example.runs]
    model = Model(
        scale_of([example.page for example in examples]),
        scale_of([run.signals for example in examples for run in example.runs]),
        numbered_throughout(vocabulary(examples, bag) for bag in BAGS),
        [],
    )
    lessons, known_terms = list(lessons_of(model, examples)), sum(map(len, model.vocabularies))
    model.networks.extend(fit_network(lessons, known_terms, seed) for seed in range(NETWORKS))
    return model
