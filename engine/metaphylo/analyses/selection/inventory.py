"""What each organism has: the size of its network, and its pathways."""

import pandas as pd

from metaphylo.model.catalogue import Catalogue, Step, once_a_catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import lineage_text

SPARSE_COMPOUNDS = 100
"""The RDL paper drops networks with fewer nodes than this."""
FEWEST_SPECIFIC_REACTIONS = 3
FEWEST_TO_NAME = 2
"""Of a pathway's specific reactions, before it is named. With one, humans would fix carbon."""


def summary(dataset: Dataset) -> pd.DataFrame:
    catalogue = dataset.catalogue
    table = pd.DataFrame(
        {
            "organism": dataset.ids,
            "name": [organism.name for organism in dataset.organisms],
            "source": [organism.source for organism in dataset.organisms],
            "reactions": dataset.count(catalogue.reactions),
            "compounds": dataset.count(catalogue.compounds),
            "edges": dataset.count(catalogue.edges),
            "lineage": [lineage_text(organism.lineage) for organism in dataset.organisms],
        }
    )
    predicted = [lineage_text(organism.predicted_lineage) for organism in dataset.organisms]
    return table.assign(predicted_lineage=predicted) if any(predicted) else table


@once_a_catalogue
def specific_reactions(catalogue: Catalogue) -> dict[str, list[str]]:
    """For each pathway, the reactions that it shares with no other, nor their enzymes.

    Only these are evidence of having the pathway: maps overlap, and one alcohol dehydrogenase
    would give any bacterium some "drug metabolism". A partial EC number is no evidence either.
    """
    pathways: dict[str, set[str]] = {}
    for step in catalogue.steps:
        for id_ in _ids(step) if step.pathway else ():
            pathways.setdefault(id_, set()).add(step.pathway)
    shared = {
        reaction
        for step in catalogue.steps
        if any(len(pathways.get(id_, ())) > 1 for id_ in _ids(step))
        or (step.enzymes and all("-" in enzyme for enzyme in step.enzymes))
        for reaction in step.reactions
    }
    specific: dict[str, list[str]] = {}
    for pathway, reaction in catalogue.pathway_reactions.items:
        if reaction not in shared:
            specific.setdefault(pathway, []).append(reaction)
    return specific


def specific_pathway(catalogue: Catalogue) -> dict[str, str]:
    """The pathway of each of the `specific_reactions`."""
    return {r: pathway for pathway, own in specific_reactions(catalogue).items() for r in own}


def _ids(step: Step) -> list[str]:
    return [*step.reactions, *(enzyme for enzyme in step.enzymes if "-" not in enzyme)]


def pathway_coverage(dataset: Dataset) -> pd.DataFrame:
    """Organisms × pathways: the share of a pathway's specific reactions that an organism has.

    It leaves out pathways that nobody has, and those with too few such reactions to tell.
    """
    index = dataset.catalogue.reactions
    present = dataset.has(index)
    shares = {}
    for pathway, reactions in specific_reactions(dataset.catalogue).items():
        own = present[:, [index.position[reaction] for reaction in reactions]]
        if len(reactions) >= FEWEST_SPECIFIC_REACTIONS and own.any():
            shares[pathway] = own.mean(axis=1)
    return pd.DataFrame(shares, index=list(dataset.ids))
