"""Opening, selecting, describing and saving datasets."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaphylo import memory
from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import preset_named
from metaphylo.analyses.traits.example import with_example
from metaphylo.api.arguments import Organisms, Where, file_of, matches_of, renames_of
from metaphylo.api.results import Result, result
from metaphylo.errors import InputError, some
from metaphylo.io.files import File, file_name
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher, Matches
from metaphylo.sources import atlas
from metaphylo.sources.side_tables.metadata import with_table
from metaphylo.trees.formats.matching import gained_tips, rematched, with_tree

if TYPE_CHECKING:
    import pandas as pd


def load(
    path: Where | None = None,
    *,
    neighbours: int = 0,
    reference: Any = None,
    metadata: Any = None,
    rename: Any = None,
    **choices: Any,
) -> Result[Dataset]:
    """A dataset file or, by default, the atlas: whole, or the organisms that `select` chooses.

    ``neighbours`` adds so many atlas organisms for each of your own. ``reference`` and
    ``metadata`` go to `with_reference` and `with_metadata`. ``rename`` is a table or a mapping
    from the names in your files to organism ids.

    >>> len(metaphylo.load(preset="green-14", organisms="E. coli,bsu"))
    16
    """
    whole = atlas.load() if path is None else dataset_file.load(Path(path))
    rename = dict(renames_of(rename))
    found = select(whole, rename=rename, **choices)
    if not len(found.value):
        raise InputError(" ".join([*found.warnings, "The selection holds no organism"]))
    if neighbours:
        from metaphylo.api.neighbours import with_neighbours

        whole = with_neighbours(found.value, neighbours, found.value.ids).value
        found = found.holding(whole)
    for add, given in (with_metadata, metadata), (with_reference, reference):
        if given is not None:
            added = add(found.value, given, rename=rename, among=whole)
            found = found.holding(added.value).noting(added.notes, added.warnings)
    return found


def select(
    dataset: Dataset,
    *,
    organisms: Organisms | None = None,
    preset: str | None = None,
    taxon: str | None = None,
    count: int | None = None,
    rename: Any = None,
) -> Result[Dataset]:
    """The organisms that you choose, or else all. Several choices add up.

    ``count`` takes so many, spread over the branches of the taxon or, without one, of the others.

    >>> len(metaphylo.select(metaphylo.load(), taxon="Archaea", count=5))
    5
    """
    ids: list[str] = []
    lacking = strains = ""
    if preset is not None:
        ids, lacking = choosing.of_preset(dataset, preset_named(preset))
    if taxon is not None:
        ids += choosing.of_taxon(dataset, taxon, count)
    if organisms is not None:
        matches = matches_of(Matcher.of(dataset, ids, renames_of(rename)), organisms)
        if matches.unmatched:
            raise InputError(matches.unknown)
        ids, strains = [*ids, *matches.ids.values()], matches.chosen_strains
    everyone = organisms is None and preset is None and taxon is None
    chosen = dataset if everyone else dataset.select(ids)
    if taxon is None and count is not None:
        chosen = chosen.select(choosing.spread(chosen.organisms, count))
    if preset is not None:
        chosen = with_example(chosen, preset_named(preset).name)
    return Result(chosen).noting([strains], [lacking])


def with_metadata(
    dataset: Dataset, table: Any, *, rename: Any = None, among: Dataset | None = None
) -> Result[Dataset]:
    """The dataset with the columns of your table, a path or a DataFrame, as its ``metadata``.

    ``among`` is the dataset that this one was selected from, whose other organisms may have rows.

    >>> table = pd.DataFrame({"name": ["E. coli", "bsu"], "habitat": ["gut", "soil"]})
    >>> metaphylo.with_metadata(metaphylo.load(organisms="eco,bsu"), table).metadata
    {'habitat': {'bsu': 'soil', 'eco': 'gut'}}
    """
    file = file_of(table, "the metadata")
    described, matches = with_table(dataset, file, _matcher(dataset, rename, among))
    described, gained = rematched(described, _matcher(described, rename, among))
    return _reported(described, file, matches, "rows").noting(
        [f"Your tree: {gained_tips(gained)}"] if gained else []
    )


def with_reference(
    dataset: Dataset, tree: Any, *, rename: Any = None, among: Dataset | None = None
) -> Result[Dataset]:
    """The dataset with your tree, a Newick file or a Biopython tree, in place of the taxonomy.

    >>> _ = Path("own.nwk").write_text("(Escherichia_coli,(stm,bsu));")
    >>> dataset = metaphylo.with_reference(metaphylo.load(organisms="eco,stm,bsu"), "own.nwk")
    >>> metaphylo.taxonomy(dataset).count_terminals()
    3
    """
    file = file_of(tree, "the reference")
    described, matches = with_tree(dataset, file, _matcher(dataset, rename, among))
    return _reported(described, file, matches, "tips")


def _matcher(dataset: Dataset, rename: Any, among: Dataset | None) -> Matcher:
    matcher = Matcher.of(among or dataset, dataset.ids, renames_of(rename))
    return replace(matcher, metadata=dataset.metadata)


def _reported(dataset: Dataset, file: File, matches: Matches, unit: str) -> Result[Dataset]:
    name = file_name(file.name)
    sheets = [f"only its largest sheet was read, not {some(file.unread_sheets)}"]
    warnings = matches.warnings(unit, dataset.ids) + sheets * bool(file.unread_sheets)
    return Result(dataset).noting(
        (f"{name}: {each}" for each in matches.notes(unit)), (f"{name}: {w}" for w in warnings)
    )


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
