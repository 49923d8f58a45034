"""New organisms and tables for a dataset that exists."""

from collections.abc import Collection
from dataclasses import replace

from metaphylo.model.dataset import Dataset, Organism
from metaphylo.sources import atlas
from metaphylo.sources.atlas.calibration import calibrated
from metaphylo.sources.atlas.with_atlas import own_ids
from metaphylo.sources.side_tables.own_homologs import refitted


def added(new: Dataset, earlier: Dataset) -> Dataset:
    """A new organism replaces its namesake, and keeps what tables and the tree said of that.

    An organism of the atlas is no namesake: it gives way, and passes nothing on.
    """
    twins = {id_: earlier.organism(id_) for id_ in own_ids(earlier) if id_ in new.position}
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
        again = {name: replace(both.sources[name], biased=None) for name in new.sources}
        both = calibrated(replace(both, sources={**both.sources, **again}))
    both = replace(both, metadata=earlier.metadata_of([*others, *twins]))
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


def _heir(new: Organism, old: Organism) -> Organism:
    return replace(
        new,
        name=old.name if new.name == new.id else new.name,
        lineage=new.lineage or old.lineage,
        completeness=old.completeness if new.completeness is None else new.completeness,
    )
