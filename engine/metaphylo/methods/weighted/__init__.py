"""The share of each organism's reactions that the other lacks, with weights learnt from the data.

A reaction weighs most if close organisms agree on it, and reactions that are gained and lost
together share one weight. All matrix products are of whole numbers that add up exactly, so no
byte depends on how the linear algebra library orders or divides its work.
"""

import numpy as np

from metaphylo.methods.explanation import PairExplanation, by_reaction
from metaphylo.methods.weighted.containment import distance_matrix
from metaphylo.methods.weighted.patterns import Patterns
from metaphylo.methods.weighted.redundancy import redundancy_of
from metaphylo.methods.weighted.stability import stability_of
from metaphylo.model.arrays import Floats
from metaphylo.model.distances import Distances
from metaphylo.model.views import ReactionSets
from metaphylo.trees.building import RankedDistances

ROUNDS = 2
TOO_FEW_TO_LEARN = 8
"""Among so few organisms, patterns agree by chance, and all reactions weigh the same."""


def distances(view: ReactionSets, seed: int) -> Distances:
    patterns = Patterns.of(view.present)
    matrix = distance_matrix(patterns.present[patterns.ranks], _weights(patterns))
    return RankedDistances(view.ids, matrix, ranks=tuple(patterns.ranks.tolist()))


def explain_pair(view: ReactionSets, a: int, b: int, seed: int) -> PairExplanation:
    measure = "Share of the pair's reactions, by weight"
    weighing = "Those that near neighbours agree on weigh most."
    return by_reaction(view, a, b, reaction_weights(view), measure, weighing)


def reaction_weights(view: ReactionSets) -> Floats:
    """Each reaction's final weight, 0 if no organism has it. Only ratios mean anything."""
    patterns = Patterns.of(view.present)
    return patterns.shared_out(_weights(patterns))


def _weights(patterns: Patterns) -> Floats:
    """For each pattern, the weight of all its reactions together."""
    present, reactions = patterns.present, patterns.reactions
    trust = 1 - TOO_FEW_TO_LEARN / len(present)
    if trust <= 0 or not present.size:
        return reactions
    weights = np.ones(len(reactions))
    for _ in range(ROUNDS):
        matrix = distance_matrix(present, weights)
        weights = stability_of(present, matrix)
    return reactions * (weights / redundancy_of(present, matrix) / reactions) ** trust
