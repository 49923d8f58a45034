"""What versions 0.1 and 0.2 stored: no list of datasets, and tables beside their dataset."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from metaphylo.api import datasets
from metaphylo.api.results import Result
from metaphylo.errors import InputError, some
from metaphylo.io.archives import saved_kind
from metaphylo.io.files import File
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import own_ids, with_atlas
from metaphylo.sources.side_tables.homologs import read_homologs
from metaphylo.sources.side_tables.own_homologs import with_homologs
from pages.parts.frame import link
from pages.parts.server.uploads import Entry, Locker

TABLES = {
    "metadata": "table of metadata",
    "newick": "uploaded tree",
    "homologs": "table of homologs",
}
"""By the setting that named each. Metadata comes first, since it may give the tree's tips names."""


def list_datasets(locker: Locker) -> None:
    """Give an index of version 0.2 its list. The files stay as they are, and so do bookmarks."""
    if locker.index().settings is None:
        return
    with suppress(InputError), locker.changing() as index:  # a full disk: the next visit will do
        last, index.settings = index.settings or {}, None
        for key in index.sizes.keys() - index.datasets.keys():
            if (content := locker.file(key)) and saved_kind(content) == "dataset":
                own = own_ids(dataset_file.from_bytes(content, "A stored dataset"))
                name = some(own, 2) or "Organisms of the atlas"
                index.datasets[key] = Entry(name, {"data": key}, len(own), locker.written(key))
        tables = {name: last[name] for name in TABLES if name in last and locker.file(last[name])}
        entry = index.datasets.get(last.get("data", ""))
        if tables and not entry:
            key = min(tables.values())
            entry = index.datasets[key] = Entry(
                "Atlas with your tables", {}, 0, locker.written(key)
            )
        if entry:
            entry.files |= tables
            entry.selection = last.get("organisms", "")
            if entry.selection.startswith(link.ATTACHED):
                entry.selection = (locker.file(entry.selection) or b"").decode()


def with_tables(
    dataset: Dataset, tables: Mapping[str, bytes], selected: Iterable[str]
) -> Result[Dataset]:
    """The dataset that holds the tables. Their names mean own or ``selected`` organisms first."""
    ids = {*own_ids(dataset), *selected}
    whole = dataset if dataset.position.keys() >= ids else with_atlas(dataset)
    part, unused = whole.select(whole.position.keys() & ids or whole.ids), []
    for name in (name for name in TABLES if name in tables):
        try:
            part = _joined(part, name, File.of(f"The {TABLES[name]}", tables[name]), whole)
        except InputError as error:
            unused.append(f"Not used for these organisms. {error}")
    metadata = {**whole.metadata, **part.metadata}
    joined = replace(whole, reference=part.reference, metadata=metadata, homologs=part.homologs)
    return Result(joined).noting([], unused)


def _joined(part: Dataset, name: str, file: File, whole: Dataset) -> Dataset:
    if name == "homologs":
        return with_homologs(part, read_homologs(file))[0]
    join = datasets.with_reference if name == "newick" else datasets.with_metadata
    return join(part, file, among=whole).value
