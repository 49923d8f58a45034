"""Each browser's datasets on disk, under a secret that only that browser knows."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec
from filelock import FileLock

from metaphylo import InputError
from metaphylo.api.serving import Store, cache_folder, ensure_dir
from pages.parts.server import hosting

MOST_BYTES = 4 << 30
MOST_HOSTED_BYTES_A_BROWSER = 256 << 20
MOST_DATASETS = 100
MOST_LOOSE_FILES = 100
"""Those of no dataset: the long selections that addresses name. The oldest give way."""


def kept_days() -> int:
    return 7 if hosting.is_hosted() else 30


@dataclass
class Entry:
    """One of a visitor's datasets."""

    name: str
    files: dict[str, str]
    """The hash of its ``data``. Version 0.2 kept a tree, metadata and homologs beside that."""
    count: int
    """Of its organisms that are not from the atlas."""
    changed: float
    selection: str = ""
    """The organisms last chosen from it, as in an address."""


@dataclass
class Index:
    datasets: dict[str, Entry] = field(default_factory=dict)
    """By the id that addresses give, which outlasts a dataset's changes."""
    sizes: dict[str, int] = field(default_factory=dict)
    """Of all files by hash, the oldest first."""
    settings: dict[str, str] | None = None
    """Only in an index of version 0.2: what the visitor last worked on."""

    @property
    def held(self) -> set[str]:
        """The files of the datasets."""
        return {key for entry in self.datasets.values() for key in entry.files.values()}

    def size_of(self, entry: Entry) -> int:
        return sum(self.sizes.get(key, 0) for key in entry.files.values())


@dataclass(frozen=True)
class Locker:
    secret: str

    def file(self, key: str) -> bytes | None:
        return _store().get(self._name(key))

    def written(self, key: str) -> float:
        return _store().written(self._name(key))

    def index(self) -> Index:
        return msgspec.json.decode(_store().get(self.secret) or b"{}", type=Index)

    def renew(self) -> None:
        """Everything is kept for `kept_days` from now."""
        for name in (*map(self._name, self.index().sizes), self.secret):
            _store().renew(name)

    @contextmanager
    def changing(self, files: Mapping[str, bytes] | None = None) -> Iterator[Index]:
        """The index to change, with ``files`` added to it. One tab at a time has it.

        What does not fit is refused whole, and no dataset ever makes room for it.
        """
        with FileLock(ensure_dir(cache_folder()) / "uploads.lock"):
            index = self.index()
            held, known = index.held, set(index.sizes)
            for key, content in (files or {}).items():
                index.sizes.pop(key, None)
                index.sizes[key] = len(content)
            yield index
            loose = [key for key in index.sizes if key not in held | index.held]
            unwanted = {*(held - index.held), *loose[:-MOST_LOOSE_FILES]}
            if held and not index.datasets:
                unwanted.update(loose)  # they name the organisms of the deleted datasets
            index.sizes = {key: size for key, size in index.sizes.items() if key not in unwanted}
            if index.sizes.keys() - known:
                _admit(index)
            for key, content in (files or {}).items():
                _store().put(self._name(key), content, evict=False)
            _store().put(self.secret, msgspec.json.encode(index), evict=False)
            for key in unwanted:
                _store().discard(self._name(key))
            self.renew()  # or the list would outlast its files

    def _name(self, key: str) -> str:
        return f"{self.secret} {key}"


def _admit(index: Index) -> None:
    most = MOST_HOSTED_BYTES_A_BROWSER if hosting.is_hosted() else MOST_BYTES
    if sum(index.sizes.values()) > most or len(index.datasets) > MOST_DATASETS:
        raise InputError(
            f"There is no room for this: a browser may keep {MOST_DATASETS} datasets here, of "
            f"{most >> 20:,} MB in all. Save and delete one of your datasets on the Data page, "
            "then try again."
        )


def _store() -> Store:
    return Store("uploads", MOST_BYTES, max_age_seconds=kept_days() * 86400)
