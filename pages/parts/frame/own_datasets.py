"""A visitor's list of datasets. Only what they do to a dataset changes it; no address does."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from metaphylo import Dataset, InputError
from metaphylo.api.labels import some
from metaphylo.api.stored import dataset_file, own_ids
from pages.parts.frame import link, revisit
from pages.parts.server import hosting
from pages.parts.server.uploads import Entry, Index

LONGEST_NAME = 80


def listed() -> dict[str, Entry]:
    """By id, the last changed first."""
    entries = revisit.locker().index().datasets
    return dict(sorted(entries.items(), key=lambda item: -item[1].changed))


def id_in_use() -> str | None:
    """None on the atlas, and on a colleague's link."""
    id_ = link.address().get("data")
    return id_ if id_ in listed() and id_ not in link.attachments() else None


def store(own: Dataset, selection: str, name: str | None, id_: str | None) -> tuple[str, Entry]:
    """A new version of the dataset ``id_`` or, without one, a new dataset. Gives its id too."""
    content = dataset_file.to_bytes(own)
    hosting.admit_dataset(content)
    files, ids = {"data": link.key_of(content)}, own_ids(own)
    with revisit.locker().changing({files["data"]: content}) as index:
        twins = (key for key, entry in index.datasets.items() if entry.files == files)
        id_ = id_ or next(twins, None) or link.ATTACHED + secrets.token_hex(8)
        if id_ in index.datasets:
            name = index.datasets[id_].name
        else:
            name = _unique(name or some(ids, 2) or "From the atlas", index)
        entry = index.datasets[id_] = Entry(name, files, len(ids), time.time(), selection)
    return id_, entry


def rename(id_: str, name: str) -> None:
    if not name.strip():
        raise InputError("Type a name.")
    with _changing(id_) as (entry, index):
        entry.name = ""
        entry.name = _unique(name, index)


def remember(id_: str, selection: str) -> None:
    """The dataset will open on these organisms."""
    with _changing(id_) as (entry, _):
        entry.selection = selection


def delete(id_: str) -> None:
    with revisit.locker().changing() as index:
        index.datasets.pop(id_, None)


@contextmanager
def _changing(id_: str) -> Iterator[tuple[Entry, Index]]:
    with revisit.locker().changing() as index:
        if id_ not in index.datasets:
            raise InputError("This dataset has been deleted in another tab.")
        yield index.datasets[id_], index


def _unique(name: str, index: Index) -> str:
    name = " ".join(name.split())[:LONGEST_NAME]
    taken = {entry.name for entry in index.datasets.values()}
    numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(each for each in numbered if each not in taken)
