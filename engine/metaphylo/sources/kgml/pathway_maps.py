"""From KGML maps to a catalogue, and to organisms."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import TypeVar

import numpy as np

from metaphylo.errors import InputError, some
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.sources import atlas, kgml
from metaphylo.sources.kgml import PathwayMap
from metaphylo.sources.reports import Report

SOURCE = "KGML"
Value = TypeVar("Value")


def reference_catalogue(maps: Sequence[PathwayMap]) -> tuple[Catalogue, Report]:
    """The steps of ``ec`` or ``ko`` maps, with what they lack taken from the atlas."""
    used = _with_reactions(maps)
    steps = [_with_enzymes(step, {}) for each in used for step in each.steps]
    if not steps:
        raise InputError(f"{place_of(maps)}: no reference map has a reaction, overviews aside")
    report = Report(place_of(maps), "reference maps", "", len(maps), "maps", len(used))
    return _catalogue(steps, used), report


def dataset_from_maps(
    maps: Sequence[PathwayMap], reference: Catalogue
) -> tuple[Dataset, list[Report]]:
    """Organisms with their own maps' steps. One with no reaction is left out, and reported."""
    maps_of: dict[str, list[PathwayMap]] = {}
    for each in maps:
        maps_of.setdefault(each.organism, []).append(each)
    used = {id_: _with_reactions(own) for id_, own in maps_of.items()}
    all_used = [each for own in used.values() for each in own]
    enzymes = _enzymes_by_place(reference)
    completed = {
        step: _with_enzymes(step, enzymes) for step in {s for each in all_used for s in each.steps}
    }
    catalogue = _catalogue(completed.values(), all_used)
    column = {step: catalogue.position[full] for step, full in completed.items()}

    organisms = [Organism(id_, id_, SOURCE, genes=_genes(own)) for id_, own in used.items() if own]
    has_step = np.zeros((len(organisms), len(catalogue.steps)), dtype=bool)
    for row, organism in zip(has_step, organisms, strict=True):
        row[[column[step] for each in used[organism.id] for step in each.steps]] = True
    # KGML can report whatever lies on a map, also on a map that none of these organisms has.
    on_maps = {reaction for _, reaction in reference.pathway_reactions.items}
    reportable = frozenset(on_maps).union(*(each.named for each in all_used))
    source = Source(SOURCE, reportable, frozenset(catalogue.steps))
    reports = [_report(id_, own, used[id_]) for id_, own in maps_of.items()]
    return Dataset.of(catalogue, organisms, has_step, [source]), reports


def place_of(maps: Sequence[PathwayMap]) -> str:
    """For messages: the maps' folder, or their files."""
    folders = {PurePath(each.file).parent for each in maps}
    if len(maps) > 1 and len(folders) == 1 and (folder := folders.pop()).name:
        return str(folder)
    return some(sorted(each.file for each in maps), 1)


def _with_reactions(maps: Sequence[PathwayMap]) -> list[PathwayMap]:
    """The maps that count, each once. Two versions of a map must not be blended."""
    first: dict[tuple[str, str], PathwayMap] = {}
    for each in maps:
        if not each.is_overview:
            other = first.setdefault((each.organism, each.pathway), each)
            if (set(other.steps), other.genes) != (set(each.steps), each.genes):
                raise InputError(
                    f"{each.file}: map {each.pathway} of {each.organism} differs from the one in "
                    f"{other.file}; keep one, or give one of them another org"
                )
    return [each for _, each in sorted(first.items()) if each.steps]


def _enzymes_by_place(reference: Catalogue) -> dict[tuple[str, str], set[str]]:
    """By (pathway, reaction); under the empty pathway, from all pathways."""
    enzymes: dict[tuple[str, str], set[str]] = {}
    for step in reference.steps:
        for reaction in step.reactions:
            for pathway in (step.pathway, ""):
                enzymes.setdefault((pathway, reaction), set()).update(step.enzymes)
    return enzymes


def _with_enzymes(step: Step, by_place: Mapping[tuple[str, str], set[str]]) -> Step:
    if step.enzymes:
        return step
    of_reactions = {
        enzyme
        for reaction in step.reactions
        for enzyme in by_place.get((step.pathway, reaction))
        or by_place.get(("", reaction))
        or atlas.reaction_enzymes().get(reaction, ())
    }
    of_orthologs = {enzyme for ko in step.orthologs for enzyme in atlas.ko_enzymes().get(ko, ())}
    # A KO with several functions has EC numbers that belong to other reactions.
    enzymes = (of_reactions & of_orthologs) or of_orthologs or of_reactions
    return step._replace(enzymes=tuple(sorted(enzymes)))


def _catalogue(steps: Iterable[Step], maps: Sequence[PathwayMap]) -> Catalogue:
    bare = Catalogue(()).with_steps(steps)
    compounds = sorted(bare.all_compounds)
    return Catalogue(
        bare.steps,
        dict(sorted({(each.pathway, each.title) for each in maps if each.title})),
        _known(bare.reactions.items, atlas.reaction_names()),
        _known(compounds, atlas.compound_names()),
        _known(compounds, atlas.fingerprints()),
    )


def _known(ids: Iterable[str], values: Mapping[str, Value]) -> dict[str, Value]:
    return {id_: values[id_] for id_ in ids if id_ in values}


def _genes(maps: Sequence[PathwayMap]) -> dict[str, tuple[str, ...]]:
    genes: dict[str, set[str]] = {}
    for each in maps:
        for reaction, own in each.genes.items():
            genes.setdefault(reaction, set()).update(own)
    return {reaction: tuple(sorted(own)) for reaction, own in sorted(genes.items())}


def _report(id_: str, maps: Sequence[PathwayMap], used: Sequence[PathwayMap]) -> Report:
    count = len({r for each in used for step in each.steps for r in step.reactions})
    problem = "" if count else "left out: its maps have no reaction, overview maps aside"
    return Report(place_of(maps), kgml.NAME, id_, count, "reaction ids", count, (), problem)
