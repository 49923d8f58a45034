"""Put organisms, their reactions and their sources together as a dataset."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from metaphylo.model.catalogue import Catalogue
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.sources.atlas import MAIN_SOURCE

from . import human
from .modelseed import Biochemistry
from .taxa import Node, ranked_lineage


class Model(NamedTuple):
    """A eukaryote's published model or pathway database, among ModelSEED's aliases."""

    name: str
    namespace: str
    taxid: int


EUKARYOTES = {
    "ath": Model("AraCyc", "MetaCyc", 3702),
    "bdi": Model("BrachyCyc", "MetaCyc", 15368),
    "cre": Model("ChlamyCyc", "MetaCyc", 3055),
    "gmx": Model("SoyCyc", "MetaCyc", 3847),
    "osa": Model("RiceCyc", "MetaCyc", 39947),
    "pop": Model("PoplarCyc", "MetaCyc", 3694),
    "sbi": Model("SorghumCyc", "MetaCyc", 4558),
    "sce": Model("iMM904", "BiGG", 4932),
    "zma": Model("CornCyc", "MetaCyc", 4577),
}


def build_dataset(
    catalogue: Catalogue,
    seed: Biochemistry,
    seed_reactions: Mapping[str, set[str]],
    of_human: set[str],
    taxids: Mapping[str, int],
    taxa: Mapping[int, Node],
    provenance: Mapping[str, str],
    *,
    main_compounds: bool = True,
) -> Dataset:
    """The prokaryotes in `taxids`, and the eukaryote models.

    They have their reactions with main compounds or, on request, just the others.
    """

    def steps_of(reactions: Iterable[str]) -> list[int]:
        rows = catalogue.reactions.steps_with(reactions).tolist()
        return [row for row in rows if bool(catalogue.steps[row].substrates) == main_compounds]

    def source(name: str, reactions: Iterable[str]) -> Source:
        steps = frozenset(catalogue.steps[row] for row in steps_of(reactions))
        return Source(name, frozenset(step.reactions[0] for step in steps), steps)

    organisms = [organism(code, MAIN_SOURCE, taxid, taxa) for code, taxid in taxids.items()]
    reactions = [seed.kegg_reactions(seed_reactions[code]) for code in taxids]
    sources = [source(MAIN_SOURCE, set().union(*reactions))]
    for code, model in EUKARYOTES.items():
        own = seed.kegg_reactions(seed.reaction_aliases[model.name])
        in_namespace = seed.kegg_reactions(seed.reaction_aliases[model.namespace])
        organisms.append(organism(code, model.name, model.taxid, taxa))
        reactions.append(own)
        sources.append(source(model.name, own | in_namespace))
    organisms.append(organism(human.CODE, human.NAME, human.TAXID, taxa))
    reactions.append(of_human)
    with_enzyme = {catalogue.steps[row].reactions[0] for row in catalogue.enzymes.steps}
    sources.append(source(human.NAME, of_human | with_enzyme))

    has_step = np.zeros((len(organisms), len(catalogue.steps)), dtype=bool)
    for row, own in zip(has_step, reactions, strict=True):
        row[steps_of(own)] = True
    return Dataset.of(catalogue, organisms, has_step, sources, provenance)


def organism(code: str, source: str, taxid: int, taxa: Mapping[int, Node]) -> Organism:
    """An organism of unknown species is named as NCBI names those, such as "Thauera sp."."""
    lineage = ranked_lineage(taxid, taxa)
    narrowest = lineage[-1]
    if narrowest.rank == "species":
        name = taxa[taxid].name
    elif narrowest.rank == "genus":
        name = f"{narrowest.name} sp."
    else:
        name = f"{narrowest.name} {'archaeon' if lineage[0].name == 'Archaea' else 'bacterium'}"
    return Organism(code, name, source, lineage)
