"""What each organism has: the size of its network, and its numbers of gene families."""

import pandas as pd

from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import lineage_text

SPARSE_COMPOUNDS = 100
"""The RDL paper drops networks with fewer nodes than this."""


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
    for name in dataset.vocabularies:
        families = dataset.families[name]
        table[name] = pd.Series(families.sizes()).where(families.annotated)
    predicted = [lineage_text(organism.predicted_lineage) for organism in dataset.organisms]
    return table.assign(predicted_lineage=predicted) if any(predicted) else table
