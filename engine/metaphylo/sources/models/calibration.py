"""Learn what each tool can really report, from organisms that two tools have both modelled.

A namespace can name far more reactions than one tool ever puts into a model, and each tool has
habits of its own. These show in *twins*: two models, one from each tool, that are each other's
nearest in the other tool's set, like the mutual nearest neighbours that correct batches of single
cells. Sets of unrelated organisms have few twins, and so their real differences stay.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import with_evidence

FEWEST_TWINS = 10
LEAST_TWINNED_SHARE = 0.5
"""Of the smaller set, exclusive. Two large sets of different clades have a few twins by chance."""
LEAST_DISTANCE_BETWEEN_TWINS = 0.1
"""Strains of one species are closer, and count once: their differences are not independent."""
SIGNIFICANCE = 0.05
ROUNDS = 2
"""The first round's result finds more twins for the second."""


def calibrated(dataset: Dataset) -> Dataset:
    """Each source loses from `reportable` the reactions that it is shown to miss."""
    sources = np.array([organism.source for organism in dataset.organisms])
    names = [name for name in sorted(dataset.sources) if (sources == name).sum() >= FEWEST_TWINS]
    if len(names) < 2:
        return dataset
    present = np.unpackbits(with_evidence(dataset), axis=1, count=len(dataset)).view(bool).T
    reactions = np.array(dataset.catalogue.reactions.items)
    narrowed = dict(dataset.sources)
    for pair in combinations(names, 2):
        common = frozenset.intersection(*(dataset.sources[name].reportable for name in pair))
        columns = np.flatnonzero([reaction in common for reaction in reactions])
        first, second = (present[np.ix_(sources == name, columns)] for name in pair)
        for name, missed in zip(pair, _missed(first, second), strict=True):
            left = narrowed[name].reportable.difference(reactions[columns[missed]].tolist())
            narrowed[name] = replace(narrowed[name], reportable=left)
    return replace(dataset, sources=narrowed)


def _missed(first: Bools, second: Bools) -> tuple[Bools, Bools]:
    """For each set, the reactions of its twins that it never has, or lacks too often."""
    from scipy.special import bdtr

    in_first, in_second = first.any(axis=0), second.any(axis=0)
    missed = np.zeros_like(in_first), np.zeros_like(in_first)
    for _ in range(ROUNDS):
        kept = (in_first | in_second) & ~(missed[0] | missed[1])
        rows, partners = _reciprocal_nearest(first[:, kept], second[:, kept])
        if len(rows) < FEWEST_TWINS:
            break
        lacks = (second[partners] & ~first[rows]).sum(axis=0)
        partner_lacks = (first[rows] & ~second[partners]).sum(axis=0)
        # A two-sided sign test.
        uneven = (
            2 * bdtr(np.minimum(lacks, partner_lacks), lacks + partner_lacks, 0.5) < SIGNIFICANCE
        )
        missed = (
            ((lacks > 0) & ~in_first) | (uneven & (lacks > partner_lacks)),
            ((partner_lacks > 0) & ~in_second) | (uneven & (lacks < partner_lacks)),
        )
    return missed


def _reciprocal_nearest(first: Bools, second: Bools) -> tuple[Ints, Ints]:
    """The rows of twins that differ from each other, if the sets are of much the same organisms."""
    between = _jaccard(first, second)
    nearest = between.argmin(axis=1)
    rows = np.flatnonzero(between.argmin(axis=0)[nearest] == np.arange(len(first)))
    if len(rows) <= LEAST_TWINNED_SHARE * min(between.shape):
        rows = rows[:0]
    rows = rows[np.argsort(between[rows, nearest[rows]], kind="stable")]
    own, others = first[rows], second[nearest[rows]]
    apart = np.minimum(_jaccard(own, own), _jaccard(others, others))
    distinct: list[int] = []
    for place in range(len(rows)):
        if (apart[place, distinct] >= LEAST_DISTANCE_BETWEEN_TWINS).all():
            distinct.append(place)
    return rows[distinct], nearest[rows[distinct]]


def _jaccard(first: Bools, second: Bools) -> Floats:
    shared = first.astype(np.float32) @ second.astype(np.float32).T
    return 1 - shared / np.maximum(first.sum(axis=1)[:, None] + second.sum(axis=1) - shared, 1)
