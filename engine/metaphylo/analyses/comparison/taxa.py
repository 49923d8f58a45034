"""Which named taxa a tree keeps whole."""

from collections.abc import Mapping

import pandas as pd

from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS, Taxon
from metaphylo.trees.synonyms import taxa_at
from metaphylo.trees.tree import Tree


def kept_whole(dataset: Dataset, trees: Mapping[str, Tree]) -> pd.DataFrame:
    """``taxon rank organisms``, and for each tree whether one branch cuts off just that taxon.

    It lists the taxa of the main ranks that a tree could get wrong: with two or more organisms
    inside, and as many outside. Organisms without a lineage are left out.
    """
    members: dict[tuple[str, Taxon], list[str]] = {}
    domains = taxa_at(dataset.organisms, "domain")
    for rank in RANKS:
        for id_, name in taxa_at(dataset.organisms, rank).items():
            if name:
                members.setdefault((domains[id_], Taxon(name, rank)), []).append(id_)
    known = [organism.id for organism in dataset.organisms if organism.lineage]
    taxa = [(path[-1], ids) for path, ids in members.items() if 2 <= len(ids) <= len(known) - 2]
    taxa.sort(key=lambda each: (RANKS.index(each[0].rank), -len(each[1]), each[0].name))
    table = pd.DataFrame(
        [(*taxon, len(ids)) for taxon, ids in taxa], columns=["taxon", "rank", "organisms"]
    )
    for name, tree in trees.items():
        pruned = tree.pruned(known) if taxa else tree
        table[name] = [pruned.has_split(ids) for _, ids in taxa]
    return table
