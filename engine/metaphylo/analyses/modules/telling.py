"""Which modules or functions to show when nobody has asked for any."""

import numpy as np

from metaphylo.analyses.modules.characters import Characters
from metaphylo.model.dataset import Dataset

WAYS_OF_LIFE = (
    *("methanogenesis", "methane-oxidation", "oxygenic-photosynthesis", "phototrophy"),
    *("calvin-cycle", "wood-ljungdahl", "reductive-tca-cycle"),
    *("nitrogen-fixation", "ammonia-oxidation", "anammox", "denitrification"),
    *("sulfate-reduction", "thiosulfate-oxidation", "oxygen-respiration", "oxidase-low-affinity"),
    *("M00567", "M00357", "M00356", "M00174"),  # making and oxidising methane
    *("M00529", "M00175", "M00528", "M00973"),  # the nitrogen cycle
    *("M00596", "M00595"),  # the sulfur cycle
    *("M00161", "M00597", "M00165", "M00377"),  # photosynthesis and carbon fixation
)
"""Shown wherever they differ, even if one organism in a thousand has them."""


def most_telling(found: Characters, top: int, dataset: Dataset, *, fill: bool = False) -> list[str]:
    """The user's own functions and the ways of life that differ, then those that differ most.

    With ``fill``, where few differ, as with one organism, those that all have fill the list.
    """
    has, lacks = (found.values == 1).sum(axis=0), (found.values == 0).sum(axis=0)
    ways = [place for place in map(found.position.get, WAYS_OF_LIFE) if place is not None]
    places = [p for p in ways if has[p] and (lacks[p] or (fill and len(found.organisms) == 1))]
    own = [found.position[each.id] for each in dataset.functions if each.id in found.position]
    places = [*own, *places, *found.differing_most(top).tolist()]
    places += np.flatnonzero(has).tolist() * fill
    return [found.ids[place] for place in dict.fromkeys(places)][:top]
