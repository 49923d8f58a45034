"""From cached replies to organisms. Nothing here uses the network."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from metaphylo import jobs, memory
from metaphylo.errors import InputError, some
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.unused import DOWNLOADED_ON
from metaphylo.sources import atlas
from metaphylo.sources.atlas.calibration import calibrated
from metaphylo.sources.kegg import replies
from metaphylo.sources.kegg.replies import Request
from metaphylo.sources.kegg.snapshots import Snapshot
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.kgml.pathway_maps import reference_catalogue
from metaphylo.sources.profiles import IdKind, Profile, dataset_from_profiles
from metaphylo.sources.side_tables.taxonomy_table import Description, Taxonomy, describe
from metaphylo.store import content_key

SOURCE = "KEGG"
"""A source's name adds the date of its maps, so that two snapshots meet as mixed sources."""
MOST_WITH_GENES = 1000
"""In a larger dataset, gene ids would take gigabytes."""


@dataclass(frozen=True)
class Fetched:
    dataset: Dataset
    ids: tuple[str, ...]
    """Those of the organisms from KEGG."""
    problems: tuple[str, ...]
    """Sentences that the user must see."""


class _Reference(NamedTuple):
    catalogue: Catalogue
    pathways: frozenset[str]
    """All maps that KEGG gave, also those without reactions."""


def map_requests(snapshot: Snapshot) -> list[Request[PathwayMap]]:
    return [replies.reference_map(number) for number in sorted(snapshot.read(replies.PATHWAYS))]


def directory(snapshot: Snapshot) -> Dataset:
    """All of KEGG's organisms with names and lineages but no steps, to search and choose from."""

    def make() -> Dataset:
        lineages = snapshot.read(replies.LINEAGES)
        organisms = [
            Organism(code, name, SOURCE, lineages.get(code, ()))
            for code, name in snapshot.read(replies.NAMES).items()
        ]
        return Dataset.of(Catalogue(()), organisms, np.zeros((len(organisms), 0), bool), [])

    return memory.results.remember(_key(snapshot, [replies.NAMES, replies.LINEAGES]), make)


def organisms(snapshot: Snapshot, codes: Sequence[str]) -> Fetched:
    """An organism has a step when it has one of its KOs and KEGG lists the pathway for it."""
    reference = reference_of(snapshot)
    source = f"{SOURCE} {snapshot.date(replies.PATHWAYS)}"
    shared = snapshot, len(codes) <= MOST_WITH_GENES
    profiles = list(jobs.run(_profile, shared, codes, "Reading organisms"))
    dataset, _ = dataset_from_profiles(profiles, reference.catalogue, source)
    left_out = [code for code in codes if code not in dataset.position]
    if not len(dataset):
        raise InputError(f"{some(left_out)}: KEGG lists no reaction of the reference maps")

    listed = directory(snapshot)
    known = {
        each.id: Description(each.name, each.lineage) for each in map(listed.organism, dataset.ids)
    }
    described, _ = describe(dataset.organisms, [Taxonomy(SOURCE, known)])

    problems = []
    if left_out:
        problems.append(f"Left out, as KEGG lists no reaction for them: {some(left_out)}.")
    if unplaced := [each.id for each in described if not each.lineage]:
        problems.append(f"KEGG gives no lineage for {some(unplaced)}, so scores leave them out.")
    provenance = _dates(snapshot, source, dataset.ids)
    gaps = {p.organism: (p.pathways or frozenset()) - reference.pathways for p in profiles}
    if lacking := sorted(frozenset().union(*gaps.values())):
        provenance[f"{source}: maps lacking"] = " ".join(lacking)
        problems.append(
            f"Pathways are missing from {some(code for code in codes if gaps[code])}: KEGG gave "
            f"no reference map for {some(lacking)}. Refreshing the download asks for them again."
        )
    dataset = calibrated(replace(dataset, organisms=described, provenance=provenance))
    return Fetched(dataset, dataset.ids, tuple(problems))


def reference_of(snapshot: Snapshot) -> _Reference:
    requests = map_requests(snapshot)

    def make() -> _Reference:
        enzymes = snapshot.read(replies.ENZYMES)
        given = [request for request in requests if snapshot.content(request)]
        maps = [
            replace(each, steps=tuple(_with_kegg_enzymes(step, enzymes) for step in each.steps))
            for each in jobs.run(Snapshot.read, snapshot, given, "Reading reference maps")
        ]
        return _Reference(reference_catalogue(maps)[0], frozenset(each.pathway for each in maps))

    return memory.results.remember(_key(snapshot, [replies.ENZYMES, *requests]), make)


def _key(snapshot: Snapshot, requests: Sequence[Request[Any]]) -> str:
    return content_key(SOURCE, *(np.frombuffer(snapshot.content(r), np.uint8) for r in requests))


def _with_kegg_enzymes(step: Step, by_reaction: Mapping[str, set[str]]) -> Step:
    """Of the reactions' EC numbers, those that the step's KOs are known to have, else all."""
    enzymes = {enzyme for reaction in step.reactions for enzyme in by_reaction.get(reaction, ())}
    of_orthologs = {enzyme for ko in step.orthologs for enzyme in atlas.ko_enzymes().get(ko, ())}
    return step._replace(enzymes=tuple(sorted(enzymes & of_orthologs or enzymes)))


def _profile(shared: tuple[Snapshot, bool], code: str) -> Profile:
    snapshot, with_genes = shared
    request = replies.genes_of(code)
    found: dict[str, set[str]] = {}
    for gene, ortholog in snapshot.read(request):
        found.setdefault(sys.intern(ortholog), set()).add(gene)
    genes = {ko: tuple(sorted(own)) for ko, own in found.items()} if with_genes else {}
    pathways = frozenset(map(sys.intern, snapshot.read(replies.pathways_of(code))))
    orthologs = tuple(sorted(found))
    return Profile(code, IdKind.ORTHOLOG, orthologs, request.path, SOURCE, pathways, genes)


def _dates(snapshot: Snapshot, source: str, codes: Sequence[str]) -> dict[str, str]:
    by_date: dict[str, list[str]] = {}
    for code in codes:
        by_date.setdefault(snapshot.date(replies.genes_of(code)), []).append(code)
    return {
        f"{source}: release": snapshot.read(replies.RELEASE),
        **{DOWNLOADED_ON + date: " ".join(own) for date, own in sorted(by_date.items())},
    }
