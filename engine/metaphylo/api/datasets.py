"""Opening, selecting, describing and saving datasets."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaphylo import memory
from metaphylo.analyses.phylogeny.reference import with_reference
from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import preset_named
from metaphylo.api.arguments import Organisms, Where, file_of, ids_of
from metaphylo.api.results import Result, result
from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas

if TYPE_CHECKING:
    import pandas as pd


def load(
    path: Where | None = None, *, neighbours: int = 0, reference: Any = None, **choices: Any
) -> Result[Dataset]:
    """A dataset file or, by default, the atlas: whole, or the organisms that `select` chooses.

    ``neighbours`` adds so many atlas organisms for each of your own. ``reference`` is a Newick
    file or a Biopython tree that stands in for the taxonomy.

    >>> len(metaphylo.load(preset="green-14", organisms="eco,bsu"))
    16
    """
    selected = select(atlas.load() if path is None else dataset_file.load(Path(path)), **choices)
    if not len(dataset := selected.value):
        raise InputError(" ".join([*selected.warnings, "The selection holds no organism"]))
    if neighbours:
        from metaphylo.api.neighbours import with_neighbours

        dataset = with_neighbours(dataset, neighbours, dataset.ids).value
    if reference is not None:
        dataset = with_reference(dataset, file_of(reference, "the reference"))
    return selected.holding(dataset)


def select(
    dataset: Dataset,
    *,
    organisms: Organisms | None = None,
    preset: str | None = None,
    taxon: str | None = None,
    count: int | None = None,
) -> Result[Dataset]:
    """The organisms that you choose, or else all. Several choices add up.

    ``count`` takes so many, spread over the branches of the taxon or, without one, of the others.

    >>> len(metaphylo.select(metaphylo.load(), taxon="Archaea", count=5))
    5
    """
    ids, lacking = None if organisms is None else ids_of(dataset, organisms), ""
    if preset is not None:
        members, lacking = choosing.of_preset(dataset, preset_named(preset))
        ids = [*(ids or ()), *members]
    if taxon is not None:
        ids = [*(ids or ()), *choosing.of_taxon(dataset, taxon, count)]
    chosen = dataset if ids is None else dataset.select(ids)
    if taxon is None and count is not None:
        chosen = chosen.select(choosing.spread(chosen.organisms, count))
    return Result(chosen).noting(warnings=[lacking])


def save(dataset: Dataset, path: Where) -> None:
    """Write a dataset file, replacing any old one in a single step.

    >>> metaphylo.save(metaphylo.load(preset="green-14"), "green.metaphylo")
    >>> len(metaphylo.load("green.metaphylo"))
    14
    """
    dataset_file.save(dataset, Path(path))


def info(dataset: Dataset) -> Result["pd.DataFrame"]:
    """Each organism's name, source, network size and lineage.

    >>> metaphylo.info(metaphylo.load(organisms="mja")).loc["mja", "lineage"].split("; ")[0]
    'Archaea'
    """
    from metaphylo.analyses.selection import inventory

    table = memory.results.remember(("info", dataset.digest), lambda: inventory.summary(dataset))
    return result(table.set_index("organism"), dataset)


def pathway_coverage(dataset: Dataset) -> Result["pd.DataFrame"]:
    """Organisms × KEGG maps: the share of each map's specific reactions that an organism has.

    >>> list(metaphylo.pathway_coverage(metaphylo.load(organisms="eco,mja")).index)
    ['eco', 'mja']
    """
    from metaphylo.analyses.selection import inventory

    key = ("coverage", dataset.digest)
    table = memory.results.remember(key, lambda: inventory.pathway_coverage(dataset))
    return result(table.rename_axis("organism"), dataset)


def compound_graph(dataset: Dataset, organism: str) -> Any:
    """An organism's network as a ``networkx.DiGraph`` of compound ids, each with its ``name``.

    >>> metaphylo.compound_graph(metaphylo.load(), "eco").nodes["C00022"]
    {'name': 'Pyruvate'}
    """
    import networkx as nx

    edges = dataset.catalogue.edges
    has_edge = dataset.select([organism]).has(edges)[0]
    graph = nx.DiGraph(edge for edge, has in zip(edges.items, has_edge, strict=True) if has)
    names = dataset.catalogue.compound_names
    nx.set_node_attributes(graph, {node: names.get(node, node) for node in graph}, "name")
    return graph
