"""Organisms × reactions, modules or gene families: what tables and analyses of traits read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import names
from metaphylo.analyses.modules.completeness import completeness
from metaphylo.analyses.modules.definitions import modules
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.errors import InputError, one_of, some
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.bits import unpacked
from metaphylo.model.copies import Copies
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import VOCABULARIES, Families
from metaphylo.sources import atlas
from metaphylo.sources.profiles import steps_by_enzyme, steps_by_ortholog

MAX_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class Characters:
    of: str
    organisms: tuple[str, ...]
    ids: tuple[str, ...]
    names: tuple[str, ...]
    classes: tuple[str, ...]
    """KEGG's class of each module; empty for other kinds."""
    values: Shares
    """Organisms × ids: 0 or 1, or a module's completeness; NaN where it cannot be known."""
    estimated: Bools
    """The organisms whose values were worked out from ids of another kind."""
    notes: tuple[str, ...] = ()

    @cached_property
    def position(self) -> dict[str, int]:
        return {id_: column for column, id_ in enumerate(self.ids)}

    def only(self, columns: Sequence[int] | Ints) -> "Characters":
        return replace(
            self,
            ids=tuple(self.ids[column] for column in columns),
            names=tuple(self.names[column] for column in columns),
            classes=tuple(self.classes[column] for column in columns),
            values=self.values[:, columns],
        )

    def differing_most(self, top: int) -> Ints:
        """The columns that split the organisms best into those that have it and those that don't.

        A module must be complete in some organism: half a pathway is often no pathway.
        """
        known = ~np.isnan(self.values)
        values = np.where(known, self.values, 0)
        mean = values.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        spread = (np.square(values - mean) * known).sum(axis=0).round(4)
        order = np.lexsort([-spread, ~(values == 1).any(axis=0)])
        order = order[spread[order] > 0]
        return (self._one_of_each_chemistry(order) if self.of == "modules" else order)[:top]

    def _one_of_each_chemistry(self, columns: Ints) -> Ints:
        """Estimates cannot tell variants of one module apart, so one stands for all."""
        if not self.estimated.all():
            return columns
        kept: dict[tuple[str, bytes], int] = {}
        for column in columns.tolist():
            name = self.names[column]
            key = name.split()[0], (self.values[:, column] == 1).tobytes()
            if key not in kept or name.endswith("prokaryotes"):
                kept[key] = column
        return np.array(list(kept.values()), np.int64)


class Kind(NamedTuple):
    title: str
    """In the plural, as within a sentence."""
    of: Callable[[Dataset], Characters]
    is_in: Callable[[Dataset], bool]


def characters(dataset: Dataset, of: str) -> Characters:
    """Each organism as its own source gave it."""
    kind = KINDS[one_of(KINDS, of, "kind")]
    if dataset.is_plain:
        raise InputError(f"These are plain networks, which have no {kind.title}")
    if not kind.is_in(dataset):
        raise InputError(
            f"None of these organisms has a list of {kind.title}"
            + ("" if dataset.vocabularies else ": the atlas, models and KGML give reactions only")
            + f". Choose {' or '.join(kinds_of(dataset))}"
        )
    return kind.of(dataset)


def kinds_of(dataset: Dataset) -> list[str]:
    """Those that these organisms have anything of."""
    return [name for name, kind in KINDS.items() if kind.is_in(dataset)]


def usual_kind(dataset: Dataset) -> str:
    """Reactions, or else the vocabulary that trees prefer."""
    return "reactions" if dataset.has_reactions or dataset.is_plain else dataset.vocabularies[0]


def genes_behind(dataset: Dataset, organism: str, id_: str) -> tuple[str, ...]:
    """The genes that give an organism a gene family or a reaction, if its file named them."""
    if id_ in dataset.catalogue.reactions.position:
        return genes_by_reaction(dataset, organism).get(id_, ())
    return dataset.genes_of(organism).by_id.get(id_, ())


def genes_by_reaction(dataset: Dataset, organism: str) -> Mapping[str, tuple[str, ...]]:
    """An EC number's genes count only for a reaction that no KO gives the organism."""
    by_id, catalogue = dataset.genes_of(organism).by_id, dataset.catalogue
    found = dict(dataset.organism(organism).genes)
    found |= {id_: own for id_, own in by_id.items() if id_ in catalogue.reactions.position}
    for index in (steps_by_ortholog(catalogue), steps_by_enzyme(catalogue)) if by_id else ():
        genes: dict[str, set[str]] = {}
        for id_ in by_id.keys() & index.position.keys():
            for step in index.holding(id_).tolist():
                for reaction in catalogue.steps[step].reactions:
                    genes.setdefault(reaction, set()).update(by_id[id_])
        found = {reaction: tuple(sorted(own)) for reaction, own in genes.items()} | found
    return found


def reportable(dataset: Dataset, source: str) -> frozenset[str]:
    """The reactions whose absence from an organism of this source says something."""
    if source in dataset.sources:
        return dataset.sources[source].reportable
    return frozenset(dataset.catalogue.reactions.items)


def _check_size(dataset: Dataset, columns: int) -> None:
    if len(dataset) * columns > MAX_CELLS:
        raise InputError(
            f"A table of {len(dataset):,} organisms by {columns:,} ids has more than {MAX_CELLS:,} "
            f"cells. Choose at most {MAX_CELLS // columns:,} organisms at a time, or modules"
        )


def _by_source(dataset: Dataset) -> dict[str, Bools]:
    sources = np.array([organism.source for organism in dataset.organisms])
    return {name: sources == name for name in np.unique(sources).tolist()}


def _reactions(dataset: Dataset) -> Characters:
    index = dataset.catalogue.reactions
    bits = dataset.item_bits(index)
    held = np.asarray(bits.any(axis=1))
    _check_size(dataset, int(held.sum()))
    ids, has = tuple(compress(index.items, held)), unpacked(bits[held], len(dataset))
    values = has.astype(np.float32)
    for source, rows in _by_source(dataset).items():
        known = reportable(dataset, source)
        cells = np.ix_(rows, np.array([id_ not in known for id_ in ids], bool))
        values[cells] = np.where(has[cells], 1, np.nan)
    titles = tuple(map(dataset.catalogue.reaction_title, ids))
    exact = np.zeros(len(dataset), bool)
    return Characters("reactions", dataset.ids, ids, titles, ("",) * len(ids), values, exact)


def _families(dataset: Dataset, of: str) -> Characters:
    given, title = dataset.families[of], VOCABULARIES[of]
    families = _with_enzymes_of_kos(dataset) if of == "enzymes" else given
    _check_size(dataset, len(families.ids))
    values = families.has().astype(np.float32)
    values[~families.annotated] = np.nan
    estimated = families.annotated & ~given.annotated
    notes = []
    if unknown := list(compress(dataset.ids, ~families.annotated)):
        notes.append(f"No {title} are known for {some(unknown)}.")
    if estimated.any():
        notes.append(f"The EC numbers of {some(compress(dataset.ids, estimated))} come from KOs.")
    titles, blank = names.family_names(of, families.ids, families.names), ("",) * len(families.ids)
    return Characters(of, dataset.ids, families.ids, titles, blank, values, estimated, tuple(notes))


def _with_enzymes_of_kos(dataset: Dataset) -> Families:
    """An organism with KOs and no EC numbers has those of its KOs."""
    kos, enzymes = dataset.families["kos"], dataset.families["enzymes"]
    lacking = kos.annotated & ~enzymes.annotated
    if not lacking.any():
        return enzymes
    rows = dict(zip(enzymes.ids, enzymes.bits, strict=True))
    for ko, holders in zip(kos.ids, kos.bits & np.packbits(lacking), strict=True):
        for given in atlas.ko_enzymes().get(ko, ()) if holders.any() else ():
            for enzyme in atlas.old_enzymes().get(given, (given,)):
                rows[enzyme] = rows.get(enzyme, 0) | holders
    ids = tuple(sorted(rows))
    bits = np.array([rows[id_] for id_ in ids], np.uint8).reshape(len(ids), kos.bits.shape[1])
    annotated, nobody = enzymes.annotated | lacking, np.zeros(len(dataset), bool)
    return Families(ids, bits, annotated, nobody, Copies.none(len(dataset)), enzymes.names)


def _modules(dataset: Dataset) -> Characters:
    kos, index = dataset.families["kos"], dataset.catalogue.reactions
    values = np.empty((len(dataset), len(modules())), np.float32)
    if kos.annotated.any():
        wanted = {ko for module in modules().values() for ko in module.kos}
        kos = kos.only(np.array([ko in wanted for ko in kos.ids], bool))
        values[:] = completeness(kos.ids, kos.has())
    if not kos.annotated.all():
        has = dataset.has(index)
        for source, rows in _by_source(dataset).items():
            if (rows := rows & ~kos.annotated).any():
                values[rows] = completeness(index.items, has[rows], reportable(dataset, source))
    return as_modules(dataset, values, ~kos.annotated)


def as_modules(dataset: Dataset, values: Shares, estimated: Bools | bool) -> Characters:
    estimated = np.broadcast_to(estimated, len(dataset))
    notes = []
    if estimated.any():
        several = estimated.all() and len(dataset) > 1
        who = "these organisms" if several else some(compress(dataset.ids, estimated))
        notes.append(
            f"No KOs are known for {who}, so modules are estimated from reactions. An estimate "
            "can mistake another pathway with the same chemistry for the module."
        )
    all_ = modules().values()
    titles, classes = tuple(m.name for m in all_), tuple(m.category for m in all_)
    return Characters(
        "modules", dataset.ids, tuple(modules()), titles, classes, values, estimated, tuple(notes)
    )


def _has_reactions(dataset: Dataset) -> bool:
    return dataset.has_reactions


def _has_families(dataset: Dataset, of: str) -> bool:
    return of in dataset.vocabularies or (of == "enzymes" and "kos" in dataset.vocabularies)


KINDS = {
    "modules": Kind("modules", _modules, _has_reactions),
    "reactions": Kind("reactions", _reactions, _has_reactions),
    **{
        of: Kind(title, partial(_families, of=of), partial(_has_families, of=of))
        for of, title in VOCABULARIES.items()
    },
}
"""In the order of the pages' menus."""
TITLES = {name: kind.title for name, kind in KINDS.items()}
