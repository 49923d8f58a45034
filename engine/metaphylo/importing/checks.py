"""Signs in the outcome that a file was not what it seemed."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from metaphylo.errors import some
from metaphylo.importing.parsing import ParsedInputs
from metaphylo.model.bits import column_sums
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import VOCABULARIES, Families
from metaphylo.sources.annotations import ids, splitting
from metaphylo.sources.annotations.splitting import GeneNames
from metaphylo.sources.profiles import IdKind, Profile
from metaphylo.sources.reports import Report

FEWEST_REACTIONS, FEWEST_IDS = 15, 10
"""The smallest genome of the atlas, Nasuia, has 36 reactions from some 35 enzymes."""
FULL_GENOME = 100
"""Reactions, of which Carsonella has a few more."""
CHECK, SMALL = "Check", "small genomes"


def checked(dataset: Dataset, parsed: ParsedInputs, keep_small: bool) -> Dataset:
    """Without genomes that have almost no reactions, where others are full."""
    parsed.reports += _on_splits(parsed)
    parsed.reports += _on_separate_pangenomes(parsed)
    if not dataset.has_reactions:
        parsed.reports += _on_empty(dataset)
        return dataset
    sizes = dict(zip(dataset.ids, dataset.count(dataset.catalogue.reactions).tolist(), strict=True))
    of_reactions = {kind for kind in IdKind if kind.names_reactions}
    few_ids = {
        r.organism for r in parsed.reports if r.unit in of_reactions and r.mapped < FEWEST_IDS
    }
    small = [id_ for id_, size in sizes.items() if size < FEWEST_REACTIONS or id_ in few_ids]
    rest = sizes.keys() - set(small)
    listed = some((f"{id_} ({sizes[id_]})" for id_ in small), 50)
    if small and not keep_small and any(sizes[id_] >= FULL_GENOME for id_ in rest):
        problem = (
            f"left out {len(small):,} with too few reactions to be placed in a tree: {listed}. "
            "Annotate them again, or keep them (--keep-small)"
        )
        parsed.reports.append(Report(CHECK, SMALL, problem=problem))
        dataset = dataset.select(rest)
    elif small:
        problem = f"a tree cannot be trusted for genomes with so few reactions: {listed}"
        parsed.reports.append(Report(CHECK, problem=problem))
    parsed.reports += _on_identical(dataset, parsed)
    return dataset


def with_one_pfam_naming(dataset: Dataset, parsed: ParsedInputs, new: Collection[str]) -> Dataset:
    """A family's name is not known by its accession, so each would seem absent from the others.

    Earlier organisms keep theirs; else the larger group does.
    """
    pfams = dataset.families["pfams"]
    is_accession = np.array([bool(ids.parse(id_)) for id_ in pfams.ids], bool)
    if is_accession.all() or not is_accession.any():
        return dataset
    accessions, names = (
        column_sums(pfams.bits[own], len(dataset)) for own in (is_accession, ~is_accession)
    )
    is_earlier = np.isin(dataset.ids, list(new), invert=True)
    groups = {"names": names > accessions, "accessions": (accessions >= names) & (accessions > 0)}
    lost, kept = sorted(groups, key=lambda g: (groups[g][is_earlier].sum(), groups[g].sum()))
    if not (organisms := list(compress(dataset.ids, groups[lost]))):
        return dataset
    problem = (
        f"left out the Pfam families of {len(organisms):,} ({some(organisms)}): their files give "
        f"Pfam's {lost}, which cannot be compared with the {kept} that the others give"
    )
    parsed.reports.append(Report(CHECK, problem=problem))
    rows = np.where(groups[lost], len(dataset), np.arange(len(dataset)))
    pfams = Families.merged([pfams, Families.none(1)], rows)
    return replace(dataset, families={**dataset.families, "pfams": pfams})


def _on_empty(dataset: Dataset) -> Iterator[Report]:
    for name in dataset.vocabularies[:1]:
        if empty := list(compress(dataset.ids, dataset.families[name].sizes() == 0)):
            problem = f"a tree cannot place the {len(empty):,} with no {VOCABULARIES[name]}"
            yield Report(CHECK, problem=f"{problem}: {some(empty)}")


def _on_separate_pangenomes(parsed: ParsedInputs) -> Iterator[Report]:
    lists = (each.full_list(IdKind.FAMILY) for each in parsed.of(Profile))
    genomes = Counter(each.file for each in lists if each)
    if len(tables := sorted(file for file, count in genomes.items() if count > 1)) > 1:
        yield Report(
            CHECK,
            problem=f"an id is taken to mean the same family in {some(tables)}. Separate runs of a "
            "pangenome tool number their clusters anew: run it once, on all genomes",
        )


def _on_identical(dataset: Dataset, parsed: ParsedInputs) -> Iterator[Report]:
    by_source: dict[str, list[str]] = {}
    for organism in dataset.organisms:
        by_source.setdefault(organism.source, []).append(organism.id)
    for own in by_source.values():
        bits = dataset.select(own).bits
        everyone = np.packbits(np.ones(len(own), bool))
        if (
            len(own) > 1
            and bits.any()
            and ((bits == everyone).all(axis=1) | ~bits.any(axis=1)).all()
        ):
            yield Report(
                CHECK,
                problem=f"{some(own, 3)} all have exactly the same reactions. Unless they are "
                "clones, their files may also list genes that are absent",
            )


def _on_splits(parsed: ParsedInputs) -> Iterator[Report]:
    split = {each.file for each in parsed.of(GeneNames) if each.rule}
    for each in parsed.of(GeneNames):
        if rule := each.suggested_rule:
            names = sorted(set(map(splitting.splitter(rule), each.examples)) - {""})
            problem = f"read as one genome, but it seems to hold several, such as {some(names)}"
            yield Report(each.file, problem=f"{problem}; the split {rule} parts them")
    whole = {each.file for each in parsed.of(GeneNames) if not each.rule + each.suggested_rule}
    doubled: dict[str, list[str]] = {}
    for profile in parsed.of(Profile):
        if profile.file in split and splitting.holds_several(profile.genes):
            doubled.setdefault(profile.file, []).append(profile.organism)
        elif profile.file in whole and splitting.holds_several(profile.genes):
            yield Report(
                profile.file,
                problem="read as one genome, but most single-copy genes occur twice or more. That "
                "is usual in a eukaryote; otherwise the file may hold several genomes",
            )
    for file, own in doubled.items():
        yield Report(
            file,
            problem=f"after the split, single-copy genes are still doubled in {some(own)}, so each "
            "may hold several genomes; keep more words of the gene names",
        )
