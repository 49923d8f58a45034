"""What to call a node in a sentence."""

from collections import Counter
from collections.abc import Iterable

from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.model.dataset import Organism
from metaphylo.model.matching.names import species_name, with_initial
from metaphylo.trees.rooting import is_clade_name


def node_titles(backbone: Backbone, nodes: Iterable[int]) -> list[str]:
    """The tree's own name, else a taxon with just these members, else two that span the clade."""
    tree, organism = backbone.tree, backbone.dataset.organism
    sizes = Counter(taxon for each in backbone.dataset.organisms for taxon in _taxa(each))

    def title(node: int) -> str:
        (start, stop), size = tree.spans[node], backbone.sizes[node]
        first, last = organism(tree.tips[start]), organism(tree.tips[stop - 1])
        if size == 1:
            return first.name
        if is_clade_name(tree.labels[node]):
            return tree.labels[node]
        for taxon in _taxa(first):
            if sizes[taxon] == size and all(
                taxon in _taxa(organism(id_)) for id_ in tree.tips_below(node)
            ):
                return taxon
        return _pair(first, last) if node else f"all {size:,} organisms"

    return list(map(title, nodes))


def _pair(first: Organism, last: Organism) -> str:
    species = species_name(first.name), species_name(last.name)
    return " and ".join(species if species[0] != species[1] else (first.name, last.name))


def _taxa(organism: Organism) -> dict[str, None]:
    """The genus first. A short lineage may lack the genus, which the name then gives."""
    species = species_name(organism.name)
    genus = species.split()[:1] if with_initial(species) != species else []
    return dict.fromkeys([*genus, *(taxon.name for taxon in organism.lineage[::-1])])
