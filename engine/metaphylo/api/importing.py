"""Datasets from users' own files and objects."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaphylo.api.arguments import Where, file_of
from metaphylo.api.results import Result
from metaphylo.importing import importer
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import Imported
from metaphylo.io.archives import members_at, members_of
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset
from metaphylo.sources.networks import Filters
from metaphylo.sources.networks.graphs import dataset_from_graphs

if TYPE_CHECKING:
    import pandas as pd

MOST_FILES_LISTED = 20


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
) -> Result[Imported]:
    """A dataset from files, folders and zip archives. A bad file costs only itself.

    ``split`` is one rule for all files, or rules by file name.

    >>> _ = Path("fly.edges").write_text("a b\\nb c\\n")
    >>> metaphylo.import_files("fly.edges").ids
    ('fly',)
    """
    rules = split if isinstance(split, Mapping) else {"": split or ""}
    filters = Filters(min_score, physical_only, None if species is None else str(species))
    options = ImportOptions({str(k): str(v) for k, v in rules.items()}, filters, min_completeness)

    def file(given: Where | None, name: str) -> File | None:
        return None if given is None else file_of(given, name)

    return _reported(
        importer.import_inputs(
            members_at(map(Path, paths)),
            maps=members_at([Path(maps)]) if maps else (),
            taxonomy=file(taxonomy, "the taxonomy"),
            completeness=file(completeness, "the completeness"),
            structures=file(structures, "the structures"),
            reference=file(reference, "the reference"),
            with_atlas=with_atlas,
            options=options,
        )
    )


def import_uploads(
    uploads: Iterable[tuple[str, bytes]],
    options: ImportOptions,
    earlier: Dataset | None,
    max_bytes: int | None,
) -> Result[Imported]:
    """`import_files` for names and contents. Tables that come alone describe ``earlier``."""
    members = members_of(uploads, max_bytes)
    return _reported(importer.import_inputs(members, options=options, earlier=earlier))


def from_enzymes(table: "pd.DataFrame", *, with_atlas: bool = False) -> Result[Imported]:
    """A dataset from the columns ``organism`` and ``ec``, on the atlas's catalogue.

    >>> metaphylo.from_enzymes(pd.DataFrame({"organism": ["a"], "ec": ["4.2.1.2"]})).ids
    ('a',)
    """
    return _reported(importer.import_inputs([file_of(table, "the table")], with_atlas=with_atlas))


def from_graphs(graphs: Mapping[str, Any]) -> Dataset:
    """A dataset of plain networks from NetworkX graphs by id. Equal labels are one node.

    >>> metaphylo.from_graphs({"line": nx.path_graph(4), "ring": nx.cycle_graph(4)}).ids
    ('line', 'ring')
    """
    return dataset_from_graphs(
        {
            str(id_): [(str(a), str(b), not graph.is_directed()) for a, b in graph.edges()]
            for id_, graph in graphs.items()
        }
    )


def _reported(imported: Imported) -> Result[Imported]:
    listed = imported.reports if len(imported.reports) <= MOST_FILES_LISTED else ()
    return Result(imported).noting(
        (str(report) for report in listed if not report.problem),
        (str(report) for report in imported.reports if report.problem),
    )
