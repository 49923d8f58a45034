"""Datasets from users' own files and objects."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaphylo.api.arguments import Where, file_of, renames_of
from metaphylo.api.results import Result
from metaphylo.importing import importer
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import Imported
from metaphylo.io.archives import members_at, members_of
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset
from metaphylo.sources.annotations import roles
from metaphylo.sources.networks import Filters
from metaphylo.sources.networks.graphs import dataset_from_graphs
from metaphylo.sources.reports import summarised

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
    metadata: Any = None,
    homologs: Any = None,
    rename: Any = None,
    structures: Where | None = None,
    columns: str | Sequence[str] | Mapping[str, str | int] = (),
    keep_small: bool = False,
    split: str | int | Mapping[str, str | int] | None = None,
    min_score: float | None = None,
    physical_only: bool = False,
    species: str | int | None = None,
    with_atlas: bool = False,
) -> Result[Imported]:
    """A dataset from files, folders and zip archives. A bad file costs only itself.

    ``split`` is one rule for all files, or rules by file name. ``columns`` says what the columns
    of a table are: ``"genome=MAG_ID,count=value"``, or for one file ``"a.tsv:ignore=3"``.

    >>> _ = Path("fly.edges").write_text("a b\\nb c\\n")
    >>> metaphylo.import_files("fly.edges").ids
    ('fly',)
    """
    rules = split if isinstance(split, Mapping) else {"": split or ""}
    filters = Filters(min_score, physical_only, None if species is None else str(species))
    options = ImportOptions(
        {str(name): str(rule) for name, rule in rules.items()},
        filters,
        min_completeness,
        columns=_roles(columns),
        keep_small=keep_small,
    )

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
            metadata=file(metadata, "the metadata"),
            homologs=file(homologs, "the homologs"),
            renames=renames_of(rename),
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


def _roles(columns: str | Sequence[str] | Mapping[str, str | int]) -> dict[str, roles.Given]:
    if isinstance(columns, Mapping):
        return {"": roles.parse(columns.items())}
    by_file: dict[str, roles.Given] = {}
    for text in [columns] if isinstance(columns, str) else columns:
        name = text.partition("=")[0].rpartition(":")[0]
        by_file[name] = by_file.get(name, ()) + roles.parse(text[len(name) :].lstrip(":"))
    return by_file


def _reported(imported: Imported) -> Result[Imported]:
    reports = imported.reports
    counts = [r for r in reports if not r.problem and not r.remark]
    return Result(imported).noting(
        [
            *summarised(r for r in reports if r.remark and not r.problem),
            *map(str, counts if len(counts) <= MOST_FILES_LISTED else ()),
        ],
        summarised(r for r in reports if r.problem),
    )
