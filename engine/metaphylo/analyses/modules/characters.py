"""Organisms × reactions, KOs, EC numbers or modules: what tables and analyses of traits read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Literal, get_args

import numpy as np

from metaphylo.analyses.modules import names
from metaphylo.analyses.modules.completeness import completeness
from metaphylo.analyses.modules.definitions import modules
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.bits import unpacked
from metaphylo.model.dataset import Dataset
from metaphylo.model.id_lists import IdLists
from metaphylo.model.mixing import biased_ids, comparable, mixing_note, sources_of
from metaphylo.sources import atlas
from metaphylo.sources.profiles import steps_by_enzyme, steps_by_ortholog

Kind = Literal["reactions", "kos", "enzymes", "modules"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_CELLS = 500_000_000
TITLES = {"reactions": "reactions", "kos": "KOs", "enzymes": "EC numbers", "modules": "modules"}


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


def characters(dataset: Dataset, of: str) -> Characters:
    """Each organism as its own source gave it."""
    if of not in KINDS:
        raise InputError(f"Unknown kind {of!r}: choose {', '.join(KINDS[:-1])} or {KINDS[-1]}")
    if not dataset.has_reactions:
        raise InputError(f"These are plain networks, which have no {TITLES[of]}")
    if of == "modules":
        return _modules(dataset)
    return _reactions(dataset) if of == "reactions" else _listed(dataset, of)


def comparable_characters(dataset: Dataset, of: str) -> Characters:
    """Under the rule for mixed sources, so that differences are not those between tools."""
    if len(dataset.sources) < 2 or len(sources_of(dataset)) < 2 or of not in KINDS:
        return characters(dataset, of)
    biased = biased_ids(sources_of(dataset))
    if of == "modules" and dataset.kos.listed.all():
        known = {ko for module in modules().values() for ko in module.kos} - biased
        return _as_modules(dataset, completeness(dataset.kos.ids, dataset.kos.has(), known), False)
    if of in ("kos", "enzymes"):
        found = characters(dataset, of)
        return found.only([column for id_, column in found.position.items() if id_ not in biased])
    found = characters(replace(comparable(dataset), kos=IdLists.none(0)), of)
    if of == "modules":
        found = replace(found, notes=("All modules are estimated from those reactions.",))
    return replace(found, notes=(mixing_note(dataset) or "", *found.notes))


def genes_behind(dataset: Dataset, organism: str, id_: str) -> tuple[str, ...]:
    """The genes that give an organism a KO, an EC number or a reaction, if its file named them."""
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


def _listed(dataset: Dataset, of: str) -> Characters:
    lists = dataset.kos if of == "kos" else _with_enzymes_of_kos(dataset)
    if not lists.listed.any():
        raise InputError(
            f"None of these organisms has a list of {TITLES[of]}: the atlas, models, KGML and "
            "datasets made by metaphylo 0.1 give reactions only. Choose reactions or modules"
        )
    _check_size(dataset, len(lists.ids))
    values = lists.has().astype(np.float32)
    values[~lists.listed] = np.nan
    estimated = lists.listed & ~(dataset.kos if of == "kos" else dataset.enzymes).listed
    notes = []
    if unlisted := list(compress(dataset.ids, ~lists.listed)):
        notes.append(f"No {TITLES[of]} are known for {some(unlisted)}, only reactions.")
    if estimated.any():
        notes.append(f"The EC numbers of {some(compress(dataset.ids, estimated))} come from KOs.")
    titles = tuple(map(names.ko_name if of == "kos" else names.enzyme_name, lists.ids))
    blank = ("",) * len(titles)
    return Characters(of, dataset.ids, lists.ids, titles, blank, values, estimated, tuple(notes))


def _with_enzymes_of_kos(dataset: Dataset) -> IdLists:
    """An organism with KOs and no EC numbers has those of its KOs."""
    kos, enzymes = dataset.kos, dataset.enzymes
    lacking = kos.listed & ~enzymes.listed
    if not lacking.any():
        return enzymes
    rows = dict(zip(enzymes.ids, enzymes.bits, strict=True))
    for ko, holders in zip(kos.ids, kos.bits & np.packbits(lacking), strict=True):
        for given in atlas.ko_enzymes().get(ko, ()) if holders.any() else ():
            for enzyme in atlas.old_enzymes().get(given, (given,)):
                rows[enzyme] = rows.get(enzyme, 0) | holders
    ids = tuple(sorted(rows))
    bits = np.array([rows[id_] for id_ in ids], np.uint8).reshape(len(ids), kos.bits.shape[1])
    return IdLists(ids, bits, enzymes.listed | lacking)


def _modules(dataset: Dataset) -> Characters:
    kos, index = dataset.kos, dataset.catalogue.reactions
    values = np.empty((len(dataset), len(modules())), np.float32)
    if kos.listed.any():
        wanted = {ko for module in modules().values() for ko in module.kos}
        kos = kos.only(np.array([ko in wanted for ko in kos.ids], bool))
        values[:] = completeness(kos.ids, kos.has())
    if not kos.listed.all():
        has = dataset.has(index)
        for source, rows in _by_source(dataset).items():
            if (rows := rows & ~kos.listed).any():
                values[rows] = completeness(index.items, has[rows], reportable(dataset, source))
    return _as_modules(dataset, values, ~kos.listed)


def _as_modules(dataset: Dataset, values: Shares, estimated: Bools | bool) -> Characters:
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
