"""Which organisms have a pathway. Maps overlap, so a few of a map's reactions are no evidence."""

from collections import defaultdict

import numpy as np

from metaphylo.analyses.modules.characters import characters
from metaphylo.analyses.modules.definitions import modules
from metaphylo.model.catalogue import Catalogue, once_a_catalogue
from metaphylo.model.dataset import Dataset

LEAST_SHARE = 0.25
FEWEST_REACTIONS = 3
BORROWING = ("Carbon fixation", "Methane metabolism")
"""Classes whose maps redraw central metabolism: humans have most of the map of carbon fixation."""
WHOLE_ROUTE = 8
"""The reactions of the Calvin cycle or methanogenesis, and more than those of C4 shuttles."""


def pathway_holders(dataset: Dataset) -> dict[str, int]:
    """How many have a complete module of each map, or `LEAST_SHARE` of its reactions.

    For the `BORROWING` maps, only a whole route counts.
    """
    index, found = dataset.catalogue.reactions, characters(dataset, "modules")
    present, holders = dataset.has(index), {}
    for pathway, reactions in _reactions(dataset.catalogue).items():
        own = _modules(dataset.catalogue).get(pathway, {})
        borrowing = [id_ for id_ in own if modules()[id_].category.endswith(BORROWING)]
        count = present[:, [index.position[reaction] for reaction in reactions]].sum(axis=1)
        has = count >= max(LEAST_SHARE * len(reactions), FEWEST_REACTIONS)
        if 2 * len(borrowing) > len(own):
            has[:], own = False, {id_: own[id_] for id_ in borrowing if own[id_] >= WHOLE_ROUTE}
        complete = found.shares[:, [found.position[id_] for id_ in own]] == 1
        holders[pathway] = int(np.count_nonzero(has | complete.any(axis=1)))
    return holders


@once_a_catalogue
def _reactions(catalogue: Catalogue) -> dict[str, set[str]]:
    drawn = defaultdict(set)
    for pathway, reaction in catalogue.pathway_reactions.items:
        drawn[pathway].add(reaction)
    return dict(drawn)


@once_a_catalogue
def _modules(catalogue: Catalogue) -> dict[str, dict[str, int]]:
    """Each module under the map that draws most of it, with the number of those reactions."""
    maps, homes = _reactions(catalogue), defaultdict[str, dict[str, int]](dict)
    for module in modules().values() if maps else ():
        shared = {pathway: len(drawn & module.reactions) for pathway, drawn in maps.items()}
        home = max(shared, key=lambda pathway: (shared[pathway], -len(maps[pathway])))
        if shared[home] >= FEWEST_REACTIONS:
            homes[home][module.id] = shared[home]
    return dict(homes)
