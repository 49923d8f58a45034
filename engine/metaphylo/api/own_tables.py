"""The tree and the tables that a dataset holds, and what adding files does to a selection."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.errors import some
from metaphylo.importing.adding import without_plain_atlas
from metaphylo.importing.importer import Imported
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import SUFFIX, atlas_ids, own_ids

Table = Literal["tree", "metadata", "completeness", "homologs"]


def tables_of(dataset: Dataset) -> dict[Table, str]:
    """What the user's tree and tables say of these organisms, in a sentence for each."""
    tree, total, homologs = own_reference(dataset), len(dataset), dataset.homologs
    estimates = sum(each.completeness is not None for each in dataset.organisms)
    sentences: dict[Table, str] = {}
    if dataset.reference:
        held = f"{len(tree.tips):,}" if tree else "fewer than three"
        sentences["tree"] = f"Your tree holds {held} of the {total:,} organisms."
    if dataset.metadata:
        sentences["metadata"] = f"Your metadata: {some(dataset.metadata)}."
    if estimates:
        sentences["completeness"] = f"Completeness is known for {estimates:,} of {total:,}."
    if homologs:
        pairs = some(f"{a} with {b}" for a, b in homologs.networks)
        sentences["homologs"] = f"Your homologs ({homologs.name}) pair {pairs}."
    return sentences


def without_table(dataset: Dataset, table: Table, selected: Sequence[str]) -> Dataset:
    """The dataset to keep after one of `tables_of` is removed."""
    if table == "completeness":
        whole = tuple(replace(o, completeness=None, contamination=None) for o in dataset.organisms)
        dataset = replace(dataset, organisms=whole)
    elif table == "metadata":
        dataset = replace(dataset, metadata={})
    else:
        dataset = (
            replace(dataset, reference=None) if table == "tree" else replace(dataset, homologs=None)
        )
    return without_plain_atlas(dataset, selected)


def ids_after(imported: Imported, chosen: Dataset) -> list[str]:
    """The selection and the added organisms, which may have taken the id of one from the atlas."""
    renamed, own = atlas_ids(imported.dataset), set(own_ids(chosen))
    earlier = (i if i in own else renamed.get(i.removesuffix(SUFFIX), i) for i in chosen.ids)
    return [*imported.new_ids, *earlier]
