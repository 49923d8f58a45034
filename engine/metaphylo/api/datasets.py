"""Getting organisms into a dataset, and out of it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from metaphylo.analyses.selection import choosing, inventory
from metaphylo.analyses.selection.presets import preset_named
from metaphylo.api.common import Where, warn
from metaphylo.importing import importer
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.imported_reference import with_imported_reference
from metaphylo.io.files import File
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.networks import Filters
from metaphylo.sources.networks.graphs import dataset_from_graphs


def load(
    path: Where | None = None,
    *,
    organisms: Iterable[str] | None = None,
    preset: str | None = None,
    taxon: str | None = None,
    count: int | None = None,
) -> Dataset:
    """A dataset file or, by default, the atlas; whole, or only the organisms that you choose.

    ``taxon`` takes all of its organisms, or ``count`` of them spread across it. Several choices
    add up.
    """
    dataset = atlas.load() if path is None else dataset_file.load(Path(path))
    if organisms is None and preset is None and taxon is None:
        return dataset
    ids = choosing.of_list(dataset, organisms) if isinstance(organisms, str) else organisms
    chosen = [] if ids is None else list(ids)
    if preset is not None:
        members, lacking = choosing.of_preset(dataset, preset_named(preset))
        chosen += members
        warn([lacking])
    if taxon is not None:
        chosen += choosing.of_taxon(dataset, taxon, count)
    return dataset.select(chosen)


def save(dataset: Dataset, path: Where) -> None:
    """Write a dataset file, replacing any old one in a single step."""
    dataset_file.save(dataset, Path(path))


def import_files(
    *paths: Where,
    maps: Where | None = None,
    taxonomy: Where | None = None,
    completeness: Where | None = None,
    min_completeness: float = 0,
    reference: Where | None = None,
    structures: Where | None = None,
    split: str | int | Mapping[str, str | int] | None = None,
    min_score: float | None = None,
    physical_only: bool = False,
    species: str | int | None = None,
    with_atlas: bool = False,
) -> Dataset:
    """What ``metaphylo import`` makes of these files and folders. Problems become warnings.

    ``split`` is one rule for all files, or rules by file name.
    """
    rules = split if isinstance(split, Mapping) else {"": split or ""}
    filters = Filters(min_score, physical_only, None if species is None else str(species))
    imported = importer.import_files(
        [Path(path) for path in paths],
        maps=Path(maps) if maps else None,
        taxonomy=Path(taxonomy) if taxonomy else None,
        completeness=Path(completeness) if completeness else None,
        structures=Path(structures) if structures else None,
        with_atlas=with_atlas,
        options=ImportOptions(
            {str(k): str(rule) for k, rule in rules.items()}, filters, min_completeness
        ),
    )
    imported = with_imported_reference(imported, File.read(Path(reference)) if reference else None)
    warn(str(report) for report in imported.reports if report.problem)
    return imported.dataset


def from_enzymes(table: pd.DataFrame, *, with_atlas: bool = False) -> Dataset:
    """A dataset from the columns ``organism`` and ``ec``, on the atlas's catalogue."""
    file = File.of("the table", table.to_csv(sep="\t", index=False).encode())
    imported = importer.import_inputs([file], with_atlas=with_atlas)
    warn(str(report) for report in imported.reports if report.problem)
    return imported.dataset


def from_graphs(graphs: Mapping[str, Any]) -> Dataset:
    """A dataset of plain networks from NetworkX graphs by id. Equal labels are one node."""
    return dataset_from_graphs(
        {
            str(id_): [(str(a), str(b), not graph.is_directed()) for a, b in graph.edges()]
            for id_, graph in graphs.items()
        }
    )


def info(dataset: Dataset) -> pd.DataFrame:
    """Each organism's name, source, network size and lineage."""
    return inventory.summary(dataset).set_index("organism")


def compound_graph(dataset: Dataset, organism: str) -> Any:
    """An organism's network as a ``networkx.DiGraph`` of compound ids, each with its ``name``."""
    edges = dataset.catalogue.edges
    has_edge = dataset.select([organism]).has(edges)[0]
    graph = nx.DiGraph(edge for edge, has in zip(edges.items, has_edge, strict=True) if has)
    names = dataset.catalogue.compound_names
    nx.set_node_attributes(graph, {node: names.get(node, node) for node in graph}, "name")
    return graph
