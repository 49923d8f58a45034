"""What versions 0.1 and 0.2 stored: no list of datasets, and tables beside their dataset."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api.labels import some
from metaphylo.api.stored import File, dataset_file, own_ids, saved_kind, with_atlas, with_homologs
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
) -> tuple[Dataset, list[str]]:
    """The dataset that holds the tables. Their names mean own or ``selected`` organisms first.

    With it come the reasons why a table is not used.
    """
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
    return joined, unused


def _joined(part: Dataset, name: str, file: File, whole: Dataset) -> Dataset:
    if name == "homologs":
        return with_homologs(part, file)
    join = metaphylo.with_reference if name == "newick" else metaphylo.with_metadata
    return join(part, file, among=whole)
