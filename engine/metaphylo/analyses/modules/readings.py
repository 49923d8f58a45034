"""How the ids of a formula are seen in organisms: as they are, or through what else is known."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import formulas
from metaphylo.analyses.modules.definitions import Module
from metaphylo.analyses.modules.formulas import Formula, Shares
from metaphylo.model.arrays import Bits, Bools, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.atlas.all_reactions import with_all_reactions

_FORMS = {
    "kos": r"K\d{5}",
    "reactions": r"R\d{5}",
    "enzymes": r"\d+(\.(n?\d+|-)){3}",
    "cazy": r"(GH|GT|PL|CE|AA|CBM)\d+(_\d+)?",
    "pfams": r"PF\d{5}",
    "cogs": r"COG\d{4}",
}


class Annotation(NamedTuple):
    """What can be known of an organism."""

    vocabularies: frozenset[str]
    reportable: frozenset[str]
    """The reactions that its source can report. They play no part where it has KOs."""
    ignored: frozenset[str]

    @property
    def is_estimate(self) -> bool:
        return bool(self.reportable)


class Reading(NamedTuple):
    """A module as one annotation can show it."""

    whole: Formula
    visible: Formula | None
    """Without what cannot be known. None if too little is left for a value."""
    sure: Formula | None
    """Also without the routes whose key steps cannot be known."""
    showing: dict[str, Set[str]]
    """For each id that can be known, the ids of which any one shows it."""


@dataclass(frozen=True, eq=False)
class Inventory:
    """Who has which id, of any vocabulary, and how each organism was annotated."""

    dataset: Dataset
    annotations: dict[Annotation, Ints]

    @classmethod
    def of(cls, dataset: Dataset, ignored: frozenset[str] = frozenset()) -> "Inventory":
        dataset, rows = with_all_reactions(dataset), dict[Annotation, list[int]]()
        annotated = {name: dataset.families[name].annotated for name in dataset.vocabularies}
        known = {name: reportable(dataset, name) for name in {o.source for o in dataset.organisms}}
        for row, organism in enumerate(dataset.organisms):
            own = frozenset(name for name, listed in annotated.items() if listed[row])
            reactions = frozenset() if "kos" in own else known[organism.source]
            rows.setdefault(Annotation(own, reactions, ignored), []).append(row)
        return cls(dataset, {key: np.array(own) for key, own in rows.items()})

    @cached_property
    def estimated(self) -> Bools:
        estimated = np.zeros(len(self.dataset), bool)
        for annotation, rows in self.annotations.items():
            estimated[rows] = annotation.is_estimate
        return estimated

    def holders(self, ids: Iterable[str]) -> Bools:
        """The organisms that have any of these."""
        if not (rows := [self._bits[id_] for id_ in ids if id_ in self._bits]):
            return np.zeros(len(self.dataset), bool)
        bits = rows[0] if len(rows) == 1 else np.bitwise_or.reduce(rows)
        return np.unpackbits(bits, count=len(self.dataset)).view(bool)

    def shown(self, reading: Reading, rows: Ints) -> dict[str, Shares]:
        own = reading.showing.items()
        return {term: self.holders(ids)[rows].astype(np.float32) for term, ids in own}

    @cached_property
    def _bits(self) -> dict[str, Bits]:
        index, families = self.dataset.catalogue.reactions, self.dataset.families
        bits = dict(zip(index.items, self.dataset.item_bits(index), strict=True))
        for each in families.values():
            bits.update(zip(each.ids, each.bits, strict=True))
        for id_ in families["cazy"].ids:  # GH5_4 is of the family GH5
            family = id_.partition("_")[0]
            bits[family] = bits.get(family, bits[id_]) | bits[id_]
        return bits


def reportable(dataset: Dataset, source: str) -> frozenset[str]:
    """The reactions whose absence from an organism of this source says something."""
    if source in dataset.sources:
        return dataset.sources[source].reportable
    return frozenset(dataset.catalogue.reactions.items)


def vocabulary_of(term: str) -> str:
    return next((name for name, form in _FORMS.items() if re.fullmatch(form, term)), "families")


@lru_cache(maxsize=1 << 14)
def reading(module: Module, annotation: Annotation) -> Reading:
    is_estimate = annotation.is_estimate and module.can_be_estimated
    whole = module.by_reactions if is_estimate and module.by_reactions else module.formula
    showing: dict[str, Set[str]] = {
        term: ids
        for term in formulas.terms_in(whole, barred=True)
        if (ids := _showing(term, module, annotation) - annotation.ignored)
    }
    if whole is module.by_reactions:
        for key in formulas.conditions_in(whole):
            # A rare enzyme that can be seen must not speak for the usual one, which cannot.
            terms = list(formulas.terms_in(key))
            if terms and showing.keys().isdisjoint(_usual(terms)):
                showing = {term: ids for term, ids in showing.items() if term not in terms}
    visible, sure = (formulas.judgeable_part(whole, showing, sure) for sure in (False, True))
    return Reading(whole, visible, sure, showing)


def _usual(terms: list[str]) -> list[str]:
    """The first of each vocabulary."""
    return list({vocabulary_of(term): term for term in reversed(terms)}.values())


def _showing(term: str, module: Module, annotation: Annotation) -> set[str]:
    vocabulary, has = vocabulary_of(term), annotation.vocabularies
    if vocabulary == "kos" and "kos" not in has:
        can = module.can_be_estimated and annotation.is_estimate
        return module.reactions_of(term, annotation.reportable) if can else set()
    if vocabulary == "reactions":
        kos = atlas.reaction_orthologs().get(term, ()) if "kos" in has else ()
        return {term, *kos} if kos or term in annotation.reportable else set()
    if vocabulary == "enzymes":
        return _showing_enzyme(term, annotation)
    # eggNOG-mapper calls Pfam's families by their names.
    is_known = vocabulary in has or (vocabulary == "families" and "pfams" in has)
    return {term} if is_known else set()


def _showing_enzyme(term: str, annotation: Annotation) -> set[str]:
    enzymes = {term, *atlas.old_enzymes().get(term, ())}
    behind = {id_ for enzyme in enzymes for id_ in _with_enzyme().get(enzyme, ())}
    listed = enzymes if "enzymes" in annotation.vocabularies else set()
    if "kos" in annotation.vocabularies:
        return listed | {id_ for id_ in behind if id_.startswith("K")}
    return listed or behind & annotation.reportable


@cache
def _with_enzyme() -> dict[str, list[str]]:
    """The KOs and reactions of each complete EC number."""
    found: dict[str, list[str]] = {}
    for id_, enzymes in (*atlas.ko_enzymes().items(), *atlas.reaction_enzymes().items()):
        for enzyme in enzymes:
            if "-" not in enzyme:
                found.setdefault(enzyme, []).append(id_)
    return found
