"""Datasets and analyses as a server keeps and shares them."""

from dataclasses import replace

from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.io.archives import saved_kind as saved_kind
from metaphylo.io.files import File as File
from metaphylo.model import analysis_file as analysis_file
from metaphylo.model import dataset_file as dataset_file
from metaphylo.model.analysis_file import Analysis as Analysis
from metaphylo.model.dataset import Dataset
from metaphylo.model.unused import without_unused
from metaphylo.sources.atlas.with_atlas import own_ids as own_ids
from metaphylo.sources.atlas.with_atlas import with_atlas as with_atlas
from metaphylo.sources.side_tables import own_homologs
from metaphylo.sources.side_tables.homologs import read_homologs
from metaphylo.trees.formats import write_tree


def for_sharing(selected: Dataset) -> bytes:
    """The file of these organisms, with nothing of the others that they were selected from."""
    reference = own_reference(selected)
    newick = write_tree(reference, "newick") if reference else None
    return dataset_file.to_bytes(replace(without_unused(selected), reference=newick))


def with_homologs(dataset: Dataset, file: File) -> Dataset:
    return own_homologs.with_homologs(dataset, read_homologs(file))[0]
