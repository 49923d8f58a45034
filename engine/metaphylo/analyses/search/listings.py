"""What a dataset has to be found: the ids and names of each kind."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from metaphylo.analyses.modules import definitions
from metaphylo.analyses.modules.characters import DEFINED, characters, kinds_of
from metaphylo.analyses.modules.definitions import Module
from metaphylo.analyses.modules.names import family_names
from metaphylo.analyses.search.text import Fits, folded
from metaphylo.model.arrays import Bits, Ints
from metaphylo.model.dataset import Dataset


@dataclass(frozen=True)
class Listing:
    names: Mapping[str, str]
    """By id; what most organisms have comes first."""
    modules: Mapping[str, Module]
    """Empty for a kind without members."""

    def with_id(self, text: str) -> list[str]:
        """Letter case decides only between namesakes."""
        return [text] if text in self.names else self._by_folded_id.get(text.casefold(), [])

    def fitting(self, fits: Fits) -> list[str]:
        return [id_ for id_, text in self._texts.items() if fits(text)]

    def in_class(self, fits: Fits) -> list[str]:
        """With its class, "Cobalamin (B12) synthesis" fits "vitamin B12"."""
        modules = self.modules.items()
        return [id_ for id_, each in modules if fits(folded(f"{each.category} {each.name}"))]

    @cached_property
    def _by_folded_id(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for id_ in self.names:
            ids.setdefault(id_.casefold(), []).append(id_)
        return ids

    @cached_property
    def _texts(self) -> dict[str, str]:
        words = {id_: module.words for id_, module in self.modules.items()}
        return {
            id_: folded(f"{id_} {name} {words.get(id_, '')}") for id_, name in self.names.items()
        }


_listings: WeakKeyDictionary[Dataset, dict[str, Listing]] = WeakKeyDictionary()


def listings(dataset: Dataset) -> dict[str, Listing]:
    """By kind. Functions and modules come first, and include those that no organism has."""
    if dataset not in _listings:
        kinds = kinds_of(dataset)
        kinds = [*(k for k in DEFINED if k in kinds), *(k for k in kinds if k not in DEFINED)]
        _listings[dataset] = {kind: _listing(dataset, kind) for kind in kinds}
    return _listings[dataset]


def _listing(dataset: Dataset, kind: str) -> Listing:
    if kind in DEFINED:
        modules = definitions.modules() if kind == "modules" else definitions.functions(dataset)
        return Listing({id_: module.name for id_, module in modules.items()}, modules)
    if kind == "reactions":
        index = dataset.catalogue.reactions
        ids, counts = index.items, _counts(dataset.item_bits(index))
        names = tuple(map(dataset.catalogue.reaction_title, ids))
    elif kind == "enzymes":  # those of KOs too
        found = characters(dataset, kind)
        ids, names, counts = found.ids, found.names, (found.values == 1).sum(axis=0)
    else:
        families = dataset.families[kind]
        ids, counts = families.ids, _counts(families.bits)
        names = family_names(kind, ids, families.names)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return Listing({ids[row]: names[row] for row in order.tolist()}, {})


def _counts(bits: Bits) -> Ints:
    ones = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).sum(axis=1, dtype="u1")
    return ones[bits].sum(axis=1, dtype=np.int64)
