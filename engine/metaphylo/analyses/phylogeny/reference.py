"""The tree that a selection is scored against: the user's own, or else its taxonomy."""

from metaphylo import memory
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.side_tables.taxonomy_table import LINEAGES
from metaphylo.trees.formats import users_tree
from metaphylo.trees.reference import taxonomy_tree
from metaphylo.trees.tree import Tree


def reference_of(dataset: Dataset) -> Tree | None:
    """The dataset's own reference tree if that has three of its organisms, else its taxonomy."""
    return own_reference(dataset) or memory.results.remember(
        ("taxonomy", dataset.digest), lambda: taxonomy_tree(dataset.organisms)
    )


def required_reference(dataset: Dataset) -> Tree:
    if (tree := reference_of(dataset)) is None:
        raise InputError("Fewer than three of these organisms have a lineage")
    return tree


def reference_with_splits(dataset: Dataset) -> Tree:
    if not (tree := required_reference(dataset)).splits:
        raise InputError("The reference makes no split among these organisms to compare with")
    return tree


def reference_title(dataset: Dataset) -> str:
    if own_reference(dataset):
        return "Reference tree"
    # The atlas and KEGG follow NCBI; an import records whose lineages it was given.
    own = dataset.provenance.get(LINEAGES, "NCBI")
    origins = {
        "NCBI" if each.source in atlas.load().sources or each.source.startswith("KEGG ") else own
        for each in (dataset.organisms if own != "NCBI" else ())
        if each.lineage
    }
    return f"{' and '.join(sorted(origins, key=lambda name: name != own)) or 'NCBI'} taxonomy"


def own_reference(dataset: Dataset) -> Tree | None:
    if dataset.reference is None:
        return None
    try:
        file = File.of("the reference tree", dataset.reference.encode())
        key = ("reference", dataset.digest)
        return memory.results.remember(key, lambda: users_tree(dataset, file))
    except InputError:
        return None
