"""New organisms and tables for a dataset that exists."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.families import OF_REACTIONS, Families
from metaphylo.model.genes import GeneRecords, Genes
from metaphylo.sources import atlas
from metaphylo.sources.atlas.calibration import calibrated
from metaphylo.sources.atlas.with_atlas import own_ids
from metaphylo.sources.side_tables.own_homologs import refitted


def added(new: Dataset, earlier: Dataset) -> Dataset:
    """A new organism replaces its namesake, and keeps what tables and the tree said of that.

    Gene families that name no reactions, such as CAZy's, are added to the namesake instead, and
    outlast it. An organism of the atlas is no namesake: it gives way, and passes nothing on.
    """
    twins = {id_: earlier.organism(id_) for id_ in own_ids(earlier) if id_ in new.position}
    fresh = new.sources.keys()
    if twins and not new.is_plain and not (old := earlier.select(twins)).is_plain:
        new = _with_families_of(old, new)
    others = [id_ for id_ in earlier.ids if id_ not in new.position]
    both = replace(
        new,
        organisms=tuple(_heir(o, twins[o.id]) if o.id in twins else o for o in new.organisms),
        provenance={**earlier.provenance, **new.provenance},
        reference=earlier.reference,
    )
    if others:
        both = Dataset.merged([both, earlier.select(others)])
        # A tool's bias is learnt from all its genomes, as if they had come together.
        again = {
            name: replace(both.sources[name], biased=None) for name in fresh & new.sources.keys()
        }
        both = calibrated(replace(both, sources={**both.sources, **again}))
    both = replace(
        both, metadata=earlier.metadata_of([*others, *twins]), functions=earlier.functions
    )
    return refitted(both, earlier.homologs.tables if earlier.homologs else ())


def without_plain_atlas(dataset: Dataset, selected: Collection[str]) -> Dataset:
    """Without the atlas's organisms that are neither selected nor described by the user."""
    built_in = atlas.load()
    wanted = set(selected).union(*dataset.metadata.values())
    return dataset.select(
        each.id
        for each in dataset.organisms
        if each.id in wanted
        or each.id not in built_in.position
        or each != built_in.organism(each.id)
    )


def _with_families_of(old: Dataset, new: Dataset) -> Dataset:
    """``new``, with what it does not replace of ``old``, whose organisms are all in it."""
    lasting = [v for v in old.vocabularies if not (new.has_reactions and v in OF_REACTIONS)]
    places = np.array([new.position[id_] for id_ in old.ids])
    families = dict(new.families)
    for name in lasting:
        rows, lacking = np.arange(len(new)), ~families[name].annotated[places]
        rows[places[lacking]] = len(new) + np.flatnonzero(lacking)
        families[name] = Families.merged([families[name], old.families[name]], rows)
    kept = set[str]().union(*(families[name].ids for name in lasting))
    if not new.has_reactions:
        kept.update(old.catalogue.reactions.items)
    genes = GeneRecords.of([_genes(old, new, id_, kept).packed() for id_ in new.ids])
    if not new.has_reactions:
        rest = [id_ for id_ in new.ids if id_ not in old]
        new = Dataset.merged([old, new.select(rest)] if rest else [old])
    return replace(new, families=families, genes=genes)


def _genes(old: Dataset, new: Dataset, id_: str, kept: set[str]) -> Genes:
    now = new.genes.read(new.position[id_])
    before = old.genes.read(old.position[id_]) if id_ in old else Genes()
    return Genes(
        {each: own for each, own in before.by_id.items() if each in kept} | dict(now.by_id),
        {each: own for each, own in before.counts.items() if each in kept} | dict(now.counts),
    )


def _heir(new: Organism, old: Organism) -> Organism:
    return replace(
        new,
        name=old.name if new.name == new.id else new.name,
        lineage=new.lineage or old.lineage,
        completeness=old.completeness if new.completeness is None else new.completeness,
        contamination=old.contamination if new.contamination is None else new.contamination,
    )
