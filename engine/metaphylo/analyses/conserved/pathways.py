"""The reactions and pathways behind conserved nodes and regions."""

from collections.abc import Iterable
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from metaphylo import memory
from metaphylo.analyses.conserved.holders import pathway_holders
from metaphylo.analyses.conserved.networks import Networks
from metaphylo.analyses.conserved.regions import Conservation, Region
from metaphylo.model.arrays import Ints
from metaphylo.model.catalogue import Step
from metaphylo.model.views import require_reactions

FEWEST_TESTED = 3
"""Smaller pathways could hardly be significant, and would only stiffen the correction."""
FALSE_DISCOVERIES = 0.05


class Chemistry(NamedTuple):
    reactions: list[str]
    enzymes: list[str]
    pathways: list[str]


def chemistry(networks: Networks, edges: Iterable[int]) -> Chemistry:
    """Of the steps by which any of the organisms has these edges."""
    steps = [step for edge in edges for step in _steps(networks, edge)]
    return Chemistry(
        sorted({reaction for step in steps for reaction in step.reactions}),
        sorted({enzyme for step in steps for enzyme in step.enzymes}),
        sorted({step.pathway for step in steps if step.pathway}),
    )


def region_pathways(found: Conservation, region: Region) -> dict[str, list[int]]:
    """The region's edges in each pathway that the organisms have, the fullest first."""
    held, edges = held_pathways(found), dict[str, list[int]]()
    for edge in region.edges.tolist():
        for pathway in {step.pathway for step in _steps(found.networks, edge)} & held:
            edges.setdefault(pathway, []).append(edge)
    return dict(sorted(edges.items(), key=lambda item: (-len(item[1]), item[0])))


def held_pathways(found: Conservation) -> set[str]:
    """Those that both members of k or more pairs have."""
    dataset = found.networks.dataset
    if not found.networks.is_metabolic:
        return set()
    holders = memory.results.remember(
        ("pathway holders", dataset.digest), lambda: pathway_holders(dataset)
    )
    return {pathway for pathway, count in holders.items() if comb(count, 2) >= found.k}


def scored_members(found: Conservation) -> dict[str, set[int]]:
    """The scored nodes that the organisms' steps touch in each of the `held_pathways`."""
    dataset = found.networks.dataset
    scored = {found.networks.view.nodes[node]: node for node in found.ranked.tolist()}
    members: dict[str, set[int]] = {pathway: set() for pathway in sorted(held_pathways(found))}
    for row in np.flatnonzero(dataset.bits.any(axis=1)):
        if (step := dataset.catalogue.steps[row]).pathway in members:
            members[step.pathway] |= {
                scored[c] for c in step.substrates + step.products if c in scored
            }
    return members


def enrichment(found: Conservation) -> pd.DataFrame:
    """Which pathways hold more conserved nodes than other parts of the network of their size.

    Neighbours share their surroundings, and so are conserved together. So ``p`` is the share of
    connected patches with as many conserved nodes. ``q`` is Benjamini and Hochberg's correction.
    """
    from scipy.stats import false_discovery_control  # slow to import

    require_reactions(found.networks.dataset)
    catalogue, members = found.networks.dataset.catalogue, scored_members(found)
    scored, conserved = found.ranked, set(found.nodes.tolist())
    tested = {pathway: own for pathway, own in members.items() if len(own) >= FEWEST_TESTED}
    sizes = np.array([len(own) for own in tested.values()], dtype=np.int64)
    hits = np.array([len(own & conserved) for own in tested.values()], dtype=np.int64)
    patches = _conserved_in_patches(found, sizes)
    p = (1 + (patches >= hits).sum(axis=0)) / (1 + (patches >= 0).sum(axis=0))
    table = pd.DataFrame(
        {
            "pathway": list(tested),
            "name": [catalogue.pathway_names.get(pathway, pathway) for pathway in tested],
            "nodes": sizes,
            "conserved": hits,
            "expected": sizes * len(conserved) / max(len(scored), 1),
            "p": p,
            "q": false_discovery_control(p),
        }
    )
    return table.sort_values(["p", "pathway"], ignore_index=True)


def _conserved_in_patches(found: Conservation, sizes: Ints) -> Ints:
    """Scored nodes × sizes: how many of a node's nearest scored nodes are conserved.

    It is −1 where the node cannot reach so many.
    """
    from scipy.sparse import coo_array, csgraph

    edges, count = found.networks.edges, len(found.networks.view.nodes)
    links = coo_array((np.ones(len(edges)), tuple(edges.T)), (count, count))
    links = (links + links.T).tocsr()
    is_scored, is_conserved = (np.isin(range(count), each) for each in (found.ranked, found.nodes))
    patches = np.full((len(found.ranked), len(sizes)), -1)
    for row, centre in zip(patches, found.ranked.tolist(), strict=True):
        nearest = csgraph.breadth_first_order(links, centre, return_predecessors=False)
        so_far = is_conserved[nearest[is_scored[nearest]]].cumsum()
        fits = sizes <= len(so_far)
        row[fits] = so_far[sizes[fits] - 1]
    return patches


def _steps(networks: Networks, edge: int) -> list[Step]:
    if not networks.is_metabolic:
        return []
    dataset, index = networks.dataset, networks.dataset.catalogue.edges
    source, target = (networks.view.nodes[end] for end in networks.edges[edge])
    rows = index.holding((source, target))
    return [dataset.catalogue.steps[row] for row in rows if dataset.bits[row].any()]
