"""Which strain stands for a species."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from metaphylo.model.catalogue import Catalogue, StepIndex
from metaphylo.model.matching.spellings import Named, species_of


class Data(Protocol):
    """What matching needs of a dataset, which itself finds its organisms by matching."""

    @property
    def organisms(self) -> Sequence[Named]: ...

    @property
    def metadata(self) -> Mapping[str, Mapping[str, str]]: ...

    @property
    def catalogue(self) -> Catalogue: ...

    def select(self, ids: Iterable[str]) -> "Data": ...

    def has(self, index: StepIndex[Any]) -> NDArray[np.bool_]: ...


def are_one_species(organisms: Sequence[Named]) -> bool:
    return bool(set.intersection(*map(species_of, organisms)))


def are_several_species(organisms: Sequence[Named]) -> bool:
    """Not merely of unknown species."""
    known = [each for each in organisms if species_of(each)]
    return bool(known) and not are_one_species(known)


def typical(strains: Sequence[Named], dataset: Data | None) -> Named:
    """The one whose reactions differ least from the others', then the one that has most.

    Without reactions, as in KEGG's list, the shortest code: KEGG gave those to its first genomes.
    """
    ranked = sorted(strains, key=lambda each: (len(each.id), each.id))
    if dataset is None:
        return ranked[0]
    chosen = dataset.select(each.id for each in strains)
    has = chosen.has(chosen.catalogue.reactions)
    holders = has.sum(axis=0)
    oddness = {
        strain.id: (np.where(own, len(has) - holders, holders).sum(), -own.sum())
        for strain, own in zip(chosen.organisms, has, strict=True)
    }
    return min(ranked, key=lambda each: oddness[each.id])
