"""Organisms × functions, modules, reactions or gene families: what tables and analyses read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import names
from metaphylo.analyses.modules.completeness import SHARE, verdicts
from metaphylo.analyses.modules.definitions import definitions
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.analyses.modules.readings import Inventory, reportable
from metaphylo.errors import InputError, one_of, some
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.bits import unpacked
from metaphylo.model.copies import Copies
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import VOCABULARIES, Families
from metaphylo.sources import atlas
from metaphylo.sources.profiles import steps_by_enzyme, steps_by_ortholog

MAX_CELLS = 1_000_000_000
DEFINED = ("functions", "modules")
"""The kinds that are formulas over the others."""


@dataclass(frozen=True, eq=False)
class Characters:
    of: str
    organisms: tuple[str, ...]
    ids: tuple[str, ...]
    names: tuple[str, ...]
    classes: tuple[str, ...]
    """The class of each module, or the group of each function; empty for other kinds."""
    values: Shares
    """Organisms × ids: 0 or 1; NaN where it cannot be known."""
    estimated: Bools
    """The organisms whose values were worked out from ids of another kind."""
    notes: tuple[str, ...] = ()
    completeness: Shares | None = None
    """Like `values`: the share of each module's or function's steps."""

    @cached_property
    def position(self) -> dict[str, int]:
        return {id_: column for column, id_ in enumerate(self.ids)}

    @property
    def shares(self) -> Shares:
        """The completeness, where this kind has one, else the values."""
        return self.values if self.completeness is None else self.completeness

    def only(self, columns: Sequence[int] | Ints) -> "Characters":
        return replace(
            self,
            ids=tuple(self.ids[column] for column in columns),
            names=tuple(self.names[column] for column in columns),
            classes=tuple(self.classes[column] for column in columns),
            values=self.values[:, columns],
            completeness=None if self.completeness is None else self.completeness[:, columns],
        )

    def differing_most(self, top: int) -> Ints:
        """The columns that best split the organisms into those with it and those without."""
        known = ~np.isnan(self.values)
        values = np.where(known, self.values, 0)
        mean = values.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        spread = (np.square(values - mean) * known).sum(axis=0).round(4)
        order = np.argsort(-spread, kind="stable")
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


def characters(dataset: Dataset, of: str, share: float = SHARE) -> Characters:
    """Each organism as its own source gave it. ``share`` is how much of a module it must have."""
    kind = KINDS[one_of(KINDS, of, "kind")]
    if dataset.is_plain:
        raise InputError(f"These are plain networks, which have no {kind.title}")
    if not kind.is_in(dataset):
        raise InputError(
            f"None of these organisms has a list of {kind.title}"
            + ("" if dataset.vocabularies else ": the atlas, models and KGML give reactions only")
            + f". Choose {' or '.join(kinds_of(dataset))}"
        )
    return defined(dataset, of, share) if of in DEFINED else kind.of(dataset)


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


def defined(
    dataset: Dataset, of: str, share: float = SHARE, ignored: frozenset[str] = frozenset()
) -> Characters:
    """Functions or modules. The ``ignored`` ids count as unknown."""
    inventory, all_ = Inventory.of(dataset, ignored), list(definitions(dataset, of).values())
    completeness, values = verdicts(inventory, all_, share)
    estimated, notes = inventory.estimated, []
    if estimated.any():
        several = estimated.all() and len(dataset) > 1
        who = "these organisms" if several else some(compress(dataset.ids, estimated))
        notes.append(
            f"No KOs are known for {who}, so {of} are estimated from reactions. An estimate "
            f"can mistake another pathway with the same chemistry for the {of[:-1]}."
        )
    ids, titles, classes = zip(*((m.id, m.name, m.category) for m in all_), strict=True)
    return Characters(
        of, dataset.ids, ids, titles, classes, values, estimated, tuple(notes), completeness
    )


def _has_functions(dataset: Dataset) -> bool:
    ours = {"kos", "enzymes", "cazy"}.intersection(dataset.vocabularies)
    return not dataset.is_plain and bool(dataset.has_reactions or ours or dataset.functions)


def _has_reactions(dataset: Dataset) -> bool:
    return dataset.has_reactions


def _has_families(dataset: Dataset, of: str) -> bool:
    return of in dataset.vocabularies or (of == "enzymes" and "kos" in dataset.vocabularies)


KINDS = {
    "functions": Kind("functions", partial(defined, of="functions"), _has_functions),
    "modules": Kind("modules", partial(defined, of="modules"), _has_reactions),
    "reactions": Kind("reactions", _reactions, _has_reactions),
    **{
        of: Kind(title, partial(_families, of=of), partial(_has_families, of=of))
        for of, title in VOCABULARIES.items()
    },
}
"""In the order of the pages' menus."""
TITLES = {name: kind.title for name, kind in KINDS.items()}
