"""Datasets from users' own files and objects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from metaphylo.api import reporting
from metaphylo.api.arguments import (
    Reference,
    Rename,
    TableFile,
    Where,
    WithAtlas,
    file_of,
    renames_of,
)
from metaphylo.api.datasets import Functions, Metadata
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.own_functions import with_their_functions
from metaphylo.api.writing import DATASET
from metaphylo.importing import importer
from metaphylo.importing.adding import without_plain_atlas
from metaphylo.importing.assembly import NothingImported
from metaphylo.importing.checks import SMALL
from metaphylo.importing.describing import METADATA, TREE
from metaphylo.importing.formats import UNCLEAR, ImportOptions, Purpose
from metaphylo.importing.importer import Imported
from metaphylo.io.archives import members_at, members_of
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources.annotations import roles
from metaphylo.sources.annotations.roles import Given, Preview, Role
from metaphylo.sources.annotations.splitting import GeneNames, splitter
from metaphylo.sources.atlas.with_atlas import own_ids
from metaphylo.sources.networks import Filters
from metaphylo.sources.networks.graphs import dataset_from_graphs
from metaphylo.sources.profiles import MAX_ORGANISMS, IdKind
from metaphylo.sources.reports import Report, summarised

if TYPE_CHECKING:
    import pandas as pd

# The parts of an import's details, by which a page asks about the files and reports on them.
__all__ = ["GeneNames", "Given", "IdKind", "Imported", "NothingImported", "Preview", "Purpose"]
__all__ += ["METADATA", "SMALL", "TREE", "UNCLEAR", "Report", "Role", "splitter", "summarised"]
MOST_FILES_LISTED = 20


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Visit:
    """What a page adds to an import: the dataset in use, and the server's limits."""

    purpose: Purpose = "new"
    earlier: Dataset | None = None
    """Tables that come alone describe this."""
    selected: Sequence[str] = ()
    """Its organisms from the atlas count only if they are among these, or if it has no others."""
    max_bytes: int | None = None
    max_organisms: int = MAX_ORGANISMS
    max_lines: int | None = None


@job(writer=DATASET)
def import_files(
    *paths: Annotated[
        Where | Iterable[Where] | Upload,
        Option("Files, folders and zip archives.", "PATH...", repeats=True),
    ],
    maps: Annotated[Where | None, Option("Reference KGML to use as the catalogue.", "DIR")] = None,
    taxonomy: Annotated[
        TableFile | None, Option("Names and lineages, or GTDB-Tk's.", "FILE")
    ] = None,
    completeness: Annotated[
        TableFile | None, Option("CheckM's or CheckM2's table.", "FILE")
    ] = None,
    min_completeness: Annotated[float, Option("Leave out genomes below this.", "PERCENT")] = 0,
    reference: Reference = None,
    metadata: Metadata = None,
    functions: Functions = None,
    homologs: Annotated[
        TableFile | None, Option("Networks: hits that pair proteins.", "FILE")
    ] = None,
    rename: Rename = None,
    structures: Annotated[TableFile | None, Option("A table of compounds' SMILES.", "FILE")] = None,
    columns: Annotated[
        str | Sequence[str] | Mapping[str, str | int | Given],
        Option(
            "Say what a table's columns are, by heading or number: genome=MAG_ID,ignore=4. The "
            "roles are id, genome, gene, count, score, threshold and ignore.",
            "[FILE:]ROLE=COLUMN,…",
            repeats=True,
        ),
    ] = (),
    keep_small: Annotated[bool, Option("Keep genomes that have almost no reactions.")] = False,
    split: Annotated[
        str | int | Sequence[str] | Mapping[str, str | int] | None,
        Option(
            "Part a file's genomes by its gene names: 2 keeps their first two words, and any other "
            "text keeps what stands before it.",
            "[FILE=]RULE",
            repeats=True,
        ),
    ] = None,
    min_score: Annotated[float | None, Option("Networks: drop edges below it.", "SCORE")] = None,
    physical_only: Annotated[bool, Option("Networks: keep physical interactions only.")] = False,
    species: Annotated[str | int | None, Option("Networks: only this taxon.", "ID|NAME")] = None,
    with_atlas: WithAtlas = False,
    visit: Annotated[Visit | None, Option("For the dashboard.", python_only=True)] = None,
) -> Dataset:
    """A dataset from files, folders and zip archives. A bad file costs only itself.

    >>> _ = Path("fly.edges").write_text("a b\\nb c\\n")
    >>> metaphylo.import_files("fly.edges").ids
    ('fly',)
    """
    visit = visit or Visit()
    options = ImportOptions(
        _rules(split),
        Filters(min_score, physical_only, None if species is None else str(species)),
        min_completeness,
        visit.max_organisms,
        visit.max_lines,
        _roles(columns),
        keep_small,
        visit.purpose,
    )
    tables = {"taxonomy": taxonomy, "completeness": completeness, "structures": structures}
    beside = tables | {"reference": reference, "metadata": metadata, "homologs": homologs}
    files = {
        name: file_of(each, f"the {name}") for name, each in beside.items() if each is not None
    }
    earlier = visit.earlier
    if earlier and own_ids(earlier):
        earlier = without_plain_atlas(earlier, visit.selected)
    found = importer.import_inputs(
        _members(paths, visit.max_bytes),
        maps=members_at([Path(maps)]) if maps else (),
        renames=renames_of(rename),
        with_atlas=with_atlas,
        options=options,
        earlier=earlier,
        selected=visit.selected,
        **files,
    )
    if earlier and not found.new_ids:
        found = replace(found, dataset=without_plain_atlas(found.dataset, visit.selected))
    return _reported(with_their_functions(found, functions))


@job(writer=DATASET)
def from_enzymes(
    table: Annotated["pd.DataFrame", Option("With the columns organism and ec.")],
    *,
    with_atlas: WithAtlas = False,
) -> Dataset:
    """A dataset from a table of EC numbers, on the atlas's catalogue.

    >>> metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]})).ids
    ('a',)
    """
    return _reported(importer.import_inputs([file_of(table, "the table")], with_atlas=with_atlas))


@job(writer=DATASET)
def from_graphs(graphs: Annotated[Mapping[str, Any], Option("NetworkX graphs by id.")]) -> Dataset:
    """A dataset of plain networks. Equal labels are one node.

    >>> metaphylo.from_graphs({"line": nx.path_graph(4), "ring": nx.cycle_graph(4)}).ids
    ('line', 'ring')
    """
    return dataset_from_graphs(
        {
            str(id_): [(str(a), str(b), not graph.is_directed()) for a, b in graph.edges()]
            for id_, graph in graphs.items()
        }
    )


def reopens(content: bytes, dataset: Dataset) -> None:
    """Refuses a dataset's file that would not open again."""
    dataset_file.from_bytes(content, "The new dataset", likely=dataset.catalogue)


def _members(paths: Sequence[Any], max_bytes: int | None) -> Iterable[Any]:
    if paths and isinstance(paths[0], Upload):
        return members_of(paths, max_bytes)
    listed = ([each] if isinstance(each, str | PathLike) else each for each in paths)
    return members_at(Path(path) for own in listed for path in own)


def _rules(split: str | int | Sequence[str] | Mapping[str, str | int] | None) -> dict[str, str]:
    """By file name; under the empty name, for all other files."""
    if isinstance(split, Mapping):
        return {str(name): str(rule) for name, rule in split.items()}
    if split is None or isinstance(split, str | int):
        return {"": str(split or "")}
    return {file: rule for each in split for file, _, rule in [each.rpartition("=")]}


def _roles(columns: str | Sequence[str] | Mapping[str, Any]) -> dict[str, Given]:
    if isinstance(columns, Mapping):
        are_by_file = all(isinstance(each, tuple) for each in columns.values())
        return dict(columns) if are_by_file else {"": roles.parse(columns.items())}
    by_file: dict[str, Given] = {}
    for text in [columns] if isinstance(columns, str) else columns:
        name = text.partition("=")[0].rpartition(":")[0]
        by_file[name] = by_file.get(name, ()) + roles.parse(text[len(name) :].lstrip(":"))
    return by_file


def _reported(imported: Imported) -> Dataset:
    reports = imported.reports
    counts = [r for r in reports if not r.problem and not r.remark]
    reporting.answer(f"{reporting.counted(len(imported.dataset), 'organism')}.", imported)
    reporting.warn(*summarised(r for r in reports if r.problem))
    reporting.note(*summarised(r for r in reports if r.remark and not r.problem))
    reporting.note(*map(str, counts if len(counts) <= MOST_FILES_LISTED else ()))
    return imported.dataset
