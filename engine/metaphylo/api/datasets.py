"""Opening, selecting, describing and saving datasets."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Union

from metaphylo import memory
from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import PRESETS, preset_named
from metaphylo.analyses.traits.cells import PREDICTED
from metaphylo.analyses.traits.example import with_example
from metaphylo.api import reporting
from metaphylo.api.arguments import (
    Data,
    OneOrganism,
    Organisms,
    Reference,
    Rename,
    TableFile,
    TreeFile,
    Where,
    file_of,
    matches_of,
    renames_of,
)
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of
from metaphylo.api.writing import DATASET
from metaphylo.errors import InputError, some
from metaphylo.io.archives import saved_kind
from metaphylo.io.files import File, file_name
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher, Matches
from metaphylo.sources import atlas
from metaphylo.sources.side_tables import completeness_table
from metaphylo.sources.side_tables.metadata import with_table
from metaphylo.trees.formats.matching import gained_tips, rematched, with_tree

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

Metadata = Annotated[TableFile | None, Option("Your table, with a row an organism.", "FILE")]
Functions = Annotated[
    TableFile | Mapping[str, str] | None, Option("Your functions: names and formulas.", "FILE")
]
Trait = Annotated[
    Union[str, "pd.Series"],
    Option(
        "A column of the metadata, or COLUMN=CLASS for one class against the rest.",
        "COLUMN",
        flags=("--trait",),
    ),
]
_Among = Annotated[
    Dataset | None, Option("The dataset that this one was selected from.", python_only=True)
]


@job(writer=DATASET)
def select(
    dataset: Data,
    organisms: Annotated[
        Organisms | None, Option("Ids or names: a,b,c or @FILE. Default: all.", "IDS")
    ] = None,
    *,
    preset: Annotated[str | None, Option(f"One of {', '.join(PRESETS)}.", "NAME")] = None,
    taxon: Annotated[str | None, Option("Add the organisms of this taxon.", "NAME")] = None,
    count: Annotated[int | None, Option("Only so many, spread over the taxon or over all.")] = None,
    rename: Rename = None,
) -> Dataset:
    """The organisms that you choose, or else all. Several choices add up.

    >>> len(metaphylo.select(metaphylo.load(), taxon="Archaea", count=5))
    5
    """
    ids: list[str] = []
    if preset is not None:
        ids, lacking = choosing.of_preset(dataset, preset_named(preset))
        reporting.warn(lacking)
    if taxon is not None:
        ids += choosing.of_taxon(dataset, taxon, count)
    if organisms is not None:
        matches = matches_of(Matcher.of(dataset, ids, renames_of(rename)), organisms)
        if matches.unmatched:
            raise InputError(matches.unknown)
        ids += matches.ids.values()
        reporting.warn(matches.read_as_codes)
        reporting.note(matches.chosen_strains)
    everyone = organisms is None and preset is None and taxon is None
    chosen = dataset if everyone else dataset.select(ids)
    if taxon is None and count is not None:
        chosen = chosen.select(choosing.spread(chosen.organisms, count))
    reporting.answer(f"{reporting.counted(len(chosen), 'organism')}.")
    return chosen if preset is None else with_example(chosen, preset_named(preset).name)


@job(options_of(select, "organisms", "preset", "taxon", "count"), writer=DATASET)
def load(
    path: Annotated[
        Where | None, Option("A dataset file. Default: the atlas.", "FILE", flags=("--data",))
    ] = None,
    *,
    neighbours: Annotated[int, Option("Add atlas organisms for each of your own.", least=0)] = 0,
    reference: Reference = None,
    metadata: Metadata = None,
    functions: Functions = None,
    rename: Rename = None,
    **choices: Any,
) -> Dataset:
    """A dataset file or the atlas: whole, or the organisms that `select` chooses.

    >>> len(metaphylo.load(preset="green-14", organisms="E. coli,bsu"))
    16
    """
    whole = atlas.load() if path is None else dataset_file.load(Path(path))
    rename = dict(renames_of(rename))
    if not len(found := select(whole, rename=rename, **choices)):
        why = reporting.listener.get().warnings
        raise InputError(" ".join([*why, "The selection holds no organism"]))
    if neighbours:
        from metaphylo.api.neighbours import with_neighbours

        found = whole = with_neighbours(found, neighbours, found.ids)
    if metadata is not None:
        found = with_metadata(found, metadata, rename=rename, among=whole)
    if functions is not None:
        from metaphylo.api.own_functions import with_functions

        found = with_functions(found, functions)
    if reference is not None:
        found = with_reference(found, reference, rename=rename, among=whole)
    return found


@job(writer=DATASET)
def with_metadata(
    dataset: Data,
    table: Annotated[TableFile, Option("A file, a DataFrame or a Series.", "FILE")],
    *,
    rename: Rename = None,
    among: _Among = None,
) -> Dataset:
    """The dataset with the columns of your table as its ``metadata``.

    >>> table = pd.DataFrame({"name": ["E. coli", "bsu"], "habitat": ["gut", "soil"]})
    >>> metaphylo.with_metadata(metaphylo.load(organisms="eco,bsu"), table).metadata
    {'habitat': {'bsu': 'soil', 'eco': 'gut'}}
    """
    file = file_of(table, "the metadata")
    described = _with_columns(dataset, file, rename, among)
    matcher = _matcher(described, rename, among)
    described, reports = completeness_table.from_metadata(described, file, matcher)
    for report in (replace(each, file=file_name(file.name)) for each in reports):
        (reporting.warn if report.problem else reporting.note)(str(report))
    return described


def _with_columns(dataset: Dataset, file: File, rename: Any, among: Dataset | None) -> Dataset:
    described, matches = with_table(dataset, file, _matcher(dataset, rename, among))
    described, gained = rematched(described, _matcher(described, rename, among))
    _report(described, file, matches, "rows")
    reporting.note(f"Your tree: {gained_tips(gained)}" if gained else "")
    return described


@job(writer=DATASET)
def with_reference(
    dataset: Data,
    tree: Annotated[TreeFile, Option("A file, or a tree of Biopython or scikit-bio.", "FILE")],
    *,
    rename: Rename = None,
    among: _Among = None,
) -> Dataset:
    """The dataset with your tree in place of the taxonomy.

    >>> _ = Path("own.nwk").write_text("(Escherichia_coli,(stm,bsu));")
    >>> dataset = metaphylo.with_reference(metaphylo.load(organisms="eco,stm,bsu"), "own.nwk")
    >>> metaphylo.taxonomy(dataset).count_terminals()
    3
    """
    file = file_of(tree, "the reference")
    described, matches = with_tree(dataset, file, _matcher(dataset, rename, among))
    _report(described, file, matches, "tips")
    return described


def with_column(dataset: Dataset, given: "str | pd.Series", unnamed: str) -> tuple[Dataset, str]:
    """A column's name, and a dataset that has it: a Series becomes a column."""
    if isinstance(given, str):
        return dataset, given
    if given.attrs.get("is_predicted") and given.name != "value":
        raise InputError(PREDICTED)
    name = unnamed if given.name is None else str(given.name)
    column = given.rename(name).rename(index=str).rename_axis("organism")
    return _with_columns(dataset, file_of(column, "the metadata"), None, None), name


def _matcher(dataset: Dataset, rename: Any, among: Dataset | None) -> Matcher:
    matcher = Matcher.of(among or dataset, dataset.ids, renames_of(rename))
    return replace(matcher, metadata=dataset.metadata)


def _report(dataset: Dataset, file: File, matches: Matches, unit: str) -> None:
    name = file_name(file.name)
    sheets = [f"only its largest sheet was read, not {some(file.unread_sheets)}"]
    warnings = matches.warnings(unit, dataset.ids) + sheets * bool(file.unread_sheets)
    reporting.warn(*(f"{name}: {each}" for each in warnings))
    reporting.note(*(f"{name}: {each}" for each in matches.notes(unit)))


@job()
def save(dataset: Data, path: Annotated[Where, Option("The file to write.", "FILE")]) -> None:
    """Write a dataset file, replacing any old one in a single step.

    >>> metaphylo.save(metaphylo.load(preset="green-14"), "green.metaphylo")
    >>> len(metaphylo.load("green.metaphylo"))
    14
    """
    dataset_file.save(dataset, Path(path))


def is_saved(path: Path) -> bool:
    """Whether it is a dataset or an analysis file."""
    return bool(saved_kind(File.read(path).content))


@job()
def info(dataset: Data) -> "pd.DataFrame":
    """Each organism's name, source, network size and lineage.

    >>> metaphylo.info(metaphylo.load(organisms="mja")).loc["mja", "lineage"].split("; ")[0]
    'Archaea'
    """
    from metaphylo.analyses.selection import inventory

    table = memory.results.remember(("info", dataset.digest), lambda: inventory.summary(dataset))
    reporting.answer(f"{reporting.counted(len(dataset), 'organism')}.")
    reporting.compared(dataset)
    return table.set_index("organism")


@job()
def compound_graph(dataset: Data, organism: OneOrganism) -> "nx.DiGraph[str]":
    """An organism's network, with compound ids as nodes, each with its ``name``.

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
