"""Weighted's view of a tree's organisms, for work that must not compare all pairs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metaphylo.errors import InputError
from metaphylo.methods.weighted import character_weights
from metaphylo.methods.weighted.containment import one_way
from metaphylo.model.arrays import Bools, Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable
from metaphylo.model.views import CharacterSets

MOST_TO_LEARN_FROM = 500
"""Of more organisms, these many give the characters their weights."""


@dataclass(frozen=True, eq=False)
class GeneContent:
    """Organisms are in the order of a hash of what they have, so that no id decides a tie."""

    row_of: dict[str, int]
    present: Bools
    """Organisms × characters."""
    weights: Floats
    """Whole numbers, which add up exactly."""

    @classmethod
    def of(cls, dataset: Dataset) -> "GeneContent":
        view = _view(dataset)
        hashes = [hashlib.sha256(row.tobytes()).digest() for row in np.packbits(view.present, 1)]
        order = sorted(range(len(hashes)), key=hashes.__getitem__)
        ids = tuple(view.ids[row] for row in order)
        sample = slice(MOST_TO_LEARN_FROM)
        weights = character_weights(
            replace(view, ids=ids[sample], present=view.present[order[sample]])
        )
        used = np.flatnonzero(weights)
        present = view.present[:, used][order]
        return cls({id_: row for row, id_ in enumerate(ids)}, present, np.ceil(weights[used]))

    def distances(self, rows: Sequence[int] | Ints, others: Sequence[int] | Ints) -> Floats:
        weights = self.weights.astype(np.float32)
        own, theirs = self.present[rows] * weights, self.present[others].astype(np.float32)
        common = (own @ theirs.T).astype(np.float64)
        totals, their_totals = own.sum(axis=1, keepdims=True), theirs @ weights
        return np.asarray(
            one_way(totals - common, totals) + one_way(their_totals - common, their_totals)
        )


def _view(dataset: Dataset) -> CharacterSets:
    try:
        return CharacterSets.of(comparable(dataset))
    except InputError:  # An organism with nothing has no distances, but it has a place in the tree.
        if dataset.has_reactions:
            reactions = dataset.catalogue.reactions
            return CharacterSets(dataset.ids, reactions.items, dataset.has(reactions))
        families = dataset.families[dataset.vocabularies[0]]
        return CharacterSets(dataset.ids, families.ids, families.has())
