"""From "this organism has these gene families or reaction ids" to a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain, filterfalse, repeat

import numpy as np

from metaphylo import jobs
from metaphylo.errors import some
from metaphylo.model.arrays import Bits, Ints
from metaphylo.model.bits import columns
from metaphylo.model.catalogue import Catalogue, StepIndex, once_a_catalogue
from metaphylo.model.dataset import Dataset, Organism, Source, in_id_order
from metaphylo.model.families import VOCABULARIES, Families, agreed_names
from metaphylo.model.genes import GeneLists, GeneRecords, Genes
from metaphylo.model.taxonomy import Lineage
from metaphylo.sources import atlas
from metaphylo.sources.reports import Report

MAX_ORGANISMS = 250_000
ORGANISM_HEADINGS = (
    "organismid organismcode orgcode keggcode genomeid binid org genome usergenome bin organism "
    "organisms code id accession assembly sample sampleid strain taxon organismname name species"
)
"""What tables call their column of organism ids, best first."""


class IdKind(StrEnum):
    """In the order in which they are preferred as an organism's main list."""

    ORTHOLOG = VOCABULARIES["kos"]
    REACTION = "reaction ids"
    ENZYME = VOCABULARIES["enzymes"]
    FAMILY = VOCABULARIES["families"]
    PFAM = VOCABULARIES["pfams"]
    COG = VOCABULARIES["cogs"]
    CAZY = VOCABULARIES["cazy"]

    @property
    def names_reactions(self) -> bool:
        return self in _INDEXES


@dataclass(frozen=True)
class Profile:
    """The ids that one file lists for one organism."""

    organism: str
    kind: IdKind
    ids: tuple[str, ...]
    """Distinct, and without prefixes such as ``ec:``."""
    file: str
    format: str
    pathways: frozenset[str] | None = None
    """Where given, the organism has steps in these pathways only."""
    genes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The sorted genes behind each id."""
    supplement: "Profile | None" = None
    """Ids of another kind, from the genes that have none of this kind."""
    tool: str = ""
    """The program that assigned the ids, where the format tells."""
    contents: str = ""
    lineage: Lineage = ()
    completeness: float | None = None
    copies: Mapping[str, int] = field(default_factory=dict)
    """Copy numbers above 1, where the file has numbers and no genes."""
    others: tuple["Profile", ...] = ()
    """The organism's full lists of other kinds. They are kept, but give it no reactions."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What the file calls the ids. A file's profiles may share one mapping."""

    @property
    def parts(self) -> tuple["Profile", ...]:
        """Those that give the organism its reactions."""
        return (self, self.supplement) if self.supplement else (self,)

    def full_list(self, kind: IdKind) -> "Profile | None":
        """A supplement is only part of one."""
        return next((each for each in (self, *self.others) if each.kind is kind), None)


def dataset_from_profiles(
    profiles: Sequence[Profile], catalogue: Catalogue, source_name: str
) -> tuple[Dataset, list[Report]]:
    """Give each organism its ids and the steps that they name, and report on each.

    All of them come from one source. An organism with no step is left out, and its report says so.
    Where the ids are of a kind that names no reactions, organisms have gene families alone.
    """
    if profiles and not any(each.kind.names_reactions for each in profiles):
        return _without_reactions(profiles, source_name)
    kinds = {part.kind for each in profiles for part in each.parts}
    indexes = {kind: _INDEXES[kind](catalogue) for kind in kinds}
    families = {kind: _families(kind, profiles) for kind in IdKind}
    naming = {
        kind: families[kind] if all(p.kind is kind for p in profiles) else _naming(kind, profiles)
        for kind in kinds
    }
    bits = np.zeros((len(catalogue.steps), (len(profiles) + 7) // 8), np.uint8)
    for kind, lists in naming.items():
        for id_, holders in zip(lists.ids, lists.bits, strict=True):
            if len(steps := indexes[kind].holding(id_)):
                bits[steps] |= holders
    if any(each.pathways is not None for each in profiles):
        bits &= _in_own_pathways(profiles, catalogue)

    found = np.unpackbits(np.bitwise_or.reduce(bits, axis=0)).astype(bool)
    reports = [
        _report(each, indexes[each.kind], bool(found[row])) for row, each in enumerate(profiles)
    ]
    rows = np.flatnonzero(found)
    rows = rows[in_id_order([_organism(profiles[row], source_name) for row in rows.tolist()])]
    kept = [profiles[row] for row in rows.tolist()]

    reachable = {step for index in indexes.values() for step in index.steps.tolist()}
    reportable = frozenset(r for step in reachable for r in catalogue.steps[step].reactions)
    dataset = Dataset(
        catalogue,
        tuple(_organism(each, source_name) for each in kept),
        columns(bits, rows),
        {source_name: Source(source_name, reportable, frozenset(catalogue.steps))},
    )
    return _with_genes(dataset, kept, lambda kind: families[kind].select(rows)), reports


def _without_reactions(profiles: Sequence[Profile], source: str) -> tuple[Dataset, list[Report]]:
    """An organism with no family stays: to have no CAZyme is a finding."""
    kept = [profiles[row] for row in in_id_order([_organism(each, source) for each in profiles])]
    dataset = Dataset(
        Catalogue(()),
        tuple(_organism(each, source) for each in kept),
        np.zeros((0, (len(kept) + 7) // 8), np.uint8),
        {source: Source(source, frozenset(), frozenset())},
    )
    reports = [
        Report(
            p.file, p.format, p.organism, len(p.ids), p.kind.value, len(p.ids), contents=p.contents
        )
        for p in profiles
    ]
    return _with_genes(dataset, kept, lambda kind: _families(kind, kept)), reports


def _with_genes(
    dataset: Dataset, profiles: Sequence[Profile], families_of: Callable[[IdKind], Families]
) -> Dataset:
    families = {name: families_of(IdKind(title)) for name, title in VOCABULARIES.items()}
    packed = jobs.run(_packed_genes, profiles, jobs.spans(len(profiles), 16), "Storing gene names")
    return replace(dataset, families=families, genes=GeneRecords.of([*chain.from_iterable(packed)]))


def _families(kind: IdKind, profiles: Sequence[Profile]) -> Families:
    """Counts are real in a file that names genes, or that gives any number above 1."""
    lists = [each.full_list(kind) for each in profiles]
    if not (given := [each for each in lists if each]):
        return Families.none(len(profiles))
    families = Families.from_lists(
        [each.ids if each else () for each in lists], lambda row: _copies(lists[row])
    )
    # A genome may have no CAZyme, but one without any KO has not been annotated.
    annotated = families.annotated if kind.names_reactions else np.array(list(map(bool, lists)))
    with_counts = {each.file for each in given if each.genes or each.copies}
    counted = annotated & [each is not None and each.file in with_counts for each in lists]
    names = agreed_names(list({id(each.names): each.names for each in given}.values()))
    names = {id_: names[id_] for id_ in families.ids if id_ in names}
    return replace(families, annotated=annotated, counted=counted, names=names)


def _copies(profile: Profile | None) -> Ints | int:
    """Of each of its ids."""
    if profile is None or not (profile.genes or profile.copies):
        return 1
    if isinstance(profile.genes, GeneLists):
        return profile.genes.sizes
    copies = {id_: len(genes) for id_, genes in profile.genes.items()} | dict(profile.copies)
    return np.fromiter(map(copies.get, profile.ids, repeat(1)), np.int64, len(profile.ids))


@once_a_catalogue
def steps_by_ortholog(catalogue: Catalogue) -> StepIndex[str]:
    """Where steps name no KOs, as on ``ec`` maps, a KO has the steps of its own reactions.

    A step whose reactions have no KO is reached through its EC numbers.
    """
    if catalogue.orthologs.items:
        return catalogue.orthologs
    orthologs = atlas.reaction_orthologs()
    of_enzyme = _inverted(atlas.ko_enzymes())
    return StepIndex.of(
        {ko for reaction in step.reactions for ko in orthologs.get(reaction, ())}
        or {ko for ec in step.enzymes if "-" not in ec for ko in of_enzyme.get(ec, ())}
        for step in catalogue.steps
    )


@once_a_catalogue
def steps_by_enzyme(catalogue: Catalogue) -> StepIndex[str]:
    """An old EC number that the catalogue lacks has the steps of the number that replaced it.

    Not on ``ec`` maps, which name no KOs: there the numbers are those of the maps' own day.
    """
    if not catalogue.orthologs.items:
        return catalogue.enzymes
    known = catalogue.enzymes.position
    former = _inverted({old: new for old, new in atlas.old_enzymes().items() if old not in known})
    return StepIndex.of(
        {number for ec in step.enzymes if "-" not in ec for number in (ec, *former.get(ec, ()))}
        for step in catalogue.steps
    )


_INDEXES: dict[IdKind, Callable[[Catalogue], StepIndex[str]]] = {
    IdKind.ENZYME: steps_by_enzyme,
    IdKind.ORTHOLOG: steps_by_ortholog,
    IdKind.REACTION: lambda catalogue: catalogue.reactions,
}


def _inverted(values_by_key: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, values in values_by_key.items():
        for value in values:
            keys.setdefault(value, []).append(key)
    return keys


def _naming(kind: IdKind, profiles: Sequence[Profile]) -> Families:
    """The ids of one kind that give the organisms reactions."""
    return Families.from_lists(
        [sum((part.ids for part in each.parts if part.kind is kind), ()) for each in profiles]
    )


def _in_own_pathways(profiles: Sequence[Profile], catalogue: Catalogue) -> Bits:
    """Steps × organisms."""
    pathways, of_step = np.unique([step.pathway for step in catalogue.steps], return_inverse=True)
    allowed = [
        np.packbits([each.pathways is None or pathway in each.pathways for each in profiles])
        for pathway in pathways.tolist()
    ]
    return np.array(allowed)[of_step]


def _organism(profile: Profile, source: str) -> Organism:
    id_ = profile.organism
    return Organism(id_, id_, source, profile.lineage, profile.completeness)


def _packed_genes(profiles: Sequence[Profile], rows: range) -> list[bytes]:
    records = []
    for profile in map(profiles.__getitem__, rows):
        by_id: dict[str, tuple[str, ...]] = {}
        counts: dict[str, int] = {}
        lists = []
        for part in profile.parts + profile.others:  # a full list takes the place of a supplement
            if isinstance(part.genes, GeneLists):
                lists.append(part.genes)
            else:
                by_id |= part.genes
            counts |= part.copies if part.kind is IdKind.REACTION else {}
        records.append(Genes(by_id, counts).packed(lists))
    return records


def _report(profile: Profile, index: StepIndex[str], found: bool) -> Report:
    unmapped = tuple(sorted(filterfalse(index.position.__contains__, profile.ids)))
    read, kind = len(profile.ids), profile.kind.value
    problem = ""
    if not read:
        problem = f"left out: it has no {kind}"
    elif not found:
        examples = some(sorted(profile.ids), 3)
        problem = f"left out: none of its {kind} ({examples}) names a known reaction"
    mapped = read - len(unmapped)
    report = Report(profile.file, profile.format, profile.organism, read, kind, mapped, unmapped)
    return replace(report, problem=problem, contents=profile.contents)
