"""Datasets from users' own files and objects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.api.arguments import Where, file_of, renames_of
from metaphylo.api.results import Result
from metaphylo.errors import some
from metaphylo.importing import importer
from metaphylo.importing.adding import without_plain_atlas
from metaphylo.importing.assembly import NothingImported
from metaphylo.importing.checks import SMALL
from metaphylo.importing.describing import METADATA, TREE
from metaphylo.importing.formats import ImportOptions, Purpose
from metaphylo.importing.importer import Imported
from metaphylo.importing.parsing import UNCLEAR
from metaphylo.io.archives import members_at, members_of, saved_kind
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset
from metaphylo.sources.annotations import roles
from metaphylo.sources.annotations.roles import Given, Preview, Role
from metaphylo.sources.annotations.splitting import GeneNames, splitter
from metaphylo.sources.atlas.with_atlas import SUFFIX, atlas_ids, own_ids
from metaphylo.sources.networks import Filters
from metaphylo.sources.networks.graphs import dataset_from_graphs
from metaphylo.sources.profiles import IdKind
from metaphylo.sources.reports import Report, summarised

if TYPE_CHECKING:
    import pandas as pd

# With what a page needs to ask about the files and to report on them.
__all__ = [
    "METADATA",
    "SMALL",
    "TREE",
    "UNCLEAR",
    "Dataset",
    "Filters",
    "GeneNames",
    "Given",
    "IdKind",
    "ImportOptions",
    "Imported",
    "NothingImported",
    "Preview",
    "Purpose",
    "Report",
    "Role",
    "from_enzymes",
    "from_graphs",
    "ids_after",
    "import_files",
    "import_uploads",
    "own_ids",
    "saved_kind",
    "splitter",
    "summarised",
    "tables_of",
    "without_table",
]
MOST_FILES_LISTED = 20
Table = Literal["tree", "metadata", "completeness", "homologs"]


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
    selected: Sequence[str] = (),
) -> Result[Imported]:
    """`import_files` for names and contents. Tables that come alone describe ``earlier``.

    Its organisms from the atlas count only if they are ``selected``, or if it has no others.
    """
    members = members_of(uploads, max_bytes)
    if earlier and own_ids(earlier):
        earlier = without_plain_atlas(earlier, selected)
    found = importer.import_inputs(members, options=options, earlier=earlier, selected=selected)
    if not found.new_ids:
        found = replace(found, dataset=without_plain_atlas(found.dataset, selected))
    return _reported(found)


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
        whole = tuple(replace(each, completeness=None) for each in dataset.organisms)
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
