"""The share of each organism's characters that the other lacks, with learnt weights.

Characters are reactions, or gene families and their copy numbers (`copy_levels`). One weighs most
if close organisms agree on it (`stability`), and those that are gained and lost together share one
weight (`redundancy`). The atlas gives the first weights (`prior`), and the larger the selection,
the more it changes them.

All matrix products are of whole numbers that add up exactly, so no byte depends on the order of
the organisms, or on how the linear algebra library divides its work.
"""

import numpy as np

from metaphylo import memory
from metaphylo.methods.explanation import PairExplanation, Part
from metaphylo.methods.weighted.containment import distance_matrix, one_way, whole_numbers
from metaphylo.methods.weighted.copy_levels import with_copy_levels
from metaphylo.methods.weighted.patterns import Patterns
from metaphylo.methods.weighted.prior import prior_of, table
from metaphylo.methods.weighted.redundancy import redundancy_of
from metaphylo.methods.weighted.stability import stability_of
from metaphylo.model.arrays import Floats
from metaphylo.model.distances import Distances
from metaphylo.model.families import plural
from metaphylo.model.views import CharacterSets
from metaphylo.store import content_key
from metaphylo.trees.building import RankedDistances

TOO_FEW_TO_LEARN = 12
"""Among so few organisms, patterns agree by chance."""
PRIOR_HALVED_AT = 60
STABILITY_HALF_AT = 160
"""The numbers of organisms at which these factors count by their square root."""


def distances(view: CharacterSets, seed: int) -> Distances:
    note, view = _note(view), with_copy_levels(view)
    patterns = Patterns.of(view.present)
    weights, _ = _weights(view, patterns)
    ranks = tuple(np.argsort(patterns.order).tolist())
    return RankedDistances(view.ids, distance_matrix(patterns.present, weights), (note,), ranks)


def character_weights(view: CharacterSets) -> Floats:
    """Each character's final weight, 0 if no organism has it. Only ratios mean anything.

    Copy numbers count only in a view `with_copy_levels`.
    """
    patterns = Patterns.of(view.present)
    of_patterns, shares = _weights(view, patterns)
    weights = np.zeros(len(view.characters))
    weights[patterns.held] = whole_numbers(of_patterns)[patterns.pattern_of] * shares
    return weights


def explain_pair(view: CharacterSets, a: int, b: int, seed: int) -> PairExplanation:
    shared = f"{(view.present[a] & view.present[b]).sum():,} {plural(view.kind)}"
    what = "" if view.copies is None else " families and copy numbers"
    view = with_copy_levels(view)
    key = "weights", content_key(view.characters, np.packbits(view.present))
    weights, parts = memory.results.remember(key, lambda: character_weights(view)), []
    for own, other in (a, b), (b, a):
        alone = np.flatnonzero(view.present[own] & ~view.present[other])
        if lacking := weights[alone].sum():
            scale = one_way(lacking, weights[view.present[own]].sum()) / lacking
            parts += [Part(view.characters[at], weights[at] * scale, view.ids[own]) for at in alone]
    reading = (
        f"They share {shared}. The {len(parts):,}{what} that only one of them has add up to the "
        "distance. Those that close organisms usually agree on count most."
    )
    return PairExplanation(view.kind, "Part of the distance", parts, reading)


def _note(view: CharacterSets) -> str:
    teachers = {
        "the atlas": not table().keys().isdisjoint(view.characters),
        "the selection": len(view.ids) > TOO_FEW_TO_LEARN,
    }
    learnt = " and from ".join(name for name, teaches in teachers.items() if teaches)
    return (
        f"Weighted compared {view.present.any(axis=0).sum():,} {plural(view.kind)}"
        + " and their copy numbers" * (view.copies is not None)
        + (f", with weights learnt from {learnt}." if learnt else ", with equal weights.")
    )


def _weights(view: CharacterSets, patterns: Patterns) -> tuple[Floats, Floats]:
    """Each pattern's weight, and each held character's share of its pattern's."""
    organisms = len(view.ids)
    prior = prior_of([view.characters[column] for column in patterns.held.tolist()])
    prior **= PRIOR_HALVED_AT / (PRIOR_HALVED_AT + organisms)
    weights = np.bincount(patterns.pattern_of, prior).astype(np.float64)
    shares = prior / weights[patterns.pattern_of]
    if organisms > TOO_FEW_TO_LEARN and len(weights):
        trust = 1 - TOO_FEW_TO_LEARN / organisms
        weights /= patterns.sizes**trust
        matrix = distance_matrix(patterns.present, weights)
        weights *= stability_of(patterns, matrix) ** (organisms / (organisms + STABILITY_HALF_AT))
        weights /= redundancy_of(patterns, matrix) ** trust
    return weights, shares
