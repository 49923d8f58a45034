"""The one way to keep results in this process: by key, for all threads, and up to a size."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import cachetools
import numpy as np

from metaphylo import long_lists

T = TypeVar("T")


class Common:
    """Marks what many results hold, such as a catalogue. It counts once toward a memory's size."""


class _Entry(NamedTuple):
    value: Any
    size: int
    common: tuple[Hashable, ...] = ()
    """The keys of the entries for its common parts. They are used after it, and so outlast it."""
    lists: tuple[long_lists.Shortened, ...] = ()
    """Those that its sentences cut short, for whoever gets the value next."""


class Memory:
    """Drops what was used longest ago. Never change what it returns."""

    def __init__(self, max_bytes: int, overhead: int = 2_000) -> None:
        """``overhead`` stands for an entry's key, and for what its value caches later."""
        self.max_bytes, self._overhead = max_bytes, overhead
        self._lock = threading.Lock()
        self.resize(1)

    def get(self, key: Hashable) -> Any:
        with self._lock:
            entry = self._entries.get(key)
            if entry and all(self._entries.get(part) for part in entry.common):
                long_lists.keep(entry.lists)
                return entry.value
            return None

    def put(
        self, key: Hashable, value: object, lists: tuple[long_lists.Shortened, ...] = ()
    ) -> None:
        met: dict[Hashable, Common] = {}
        size = self._overhead + _footprint(value, met) + (_footprint(lists, met) if lists else 0)
        entries = {key: _Entry(value, size, tuple(met), lists)}
        for name, part in met.items():
            with self._lock:
                known = self._entries.get(name)
            entries[name] = known or _Entry(part, _footprint(vars(part), {}, depth=3))
        with self._lock:
            if sum(entry.size for entry in entries.values()) <= self._entries.maxsize:
                self._entries.update(entries)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.get(key)
        if value is None:
            own = long_lists.LongLists()
            try:
                with long_lists.kept_in(own):
                    value = compute()
            finally:
                long_lists.keep(own.all())
            self.put(key, value, own.all())
        return value

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def resize(self, share: float) -> None:
        """Start afresh, with this share of `max_bytes`."""
        with self._lock:
            self._entries: cachetools.LRUCache[Hashable, _Entry] = cachetools.LRUCache(
                int(share * self.max_bytes), lambda entry: entry.size
            )


def _footprint(value: object, met: dict[Hashable, Common], depth: int = 5) -> int:
    """Roughly the bytes that a result holds, without its common parts, which go into ``met``."""
    if isinstance(value, Common):
        met[Common, id(value)] = value
        return 0
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes | str):
        return len(value) + 50
    if hasattr(value, "memory_usage"):  # pandas
        return int(np.sum(value.memory_usage(deep=True)))
    if isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    else:
        parts = list(getattr(value, "__dict__", {}).values())
    if not parts or not depth:
        return 50
    sample = parts[:: 1 + len(parts) // 32]
    sampled = sum(_footprint(part, met, depth - 1) for part in sample)
    return 50 + sampled * len(parts) // len(sample)


results = Memory(192 << 20, overhead=50_000)
# One robustness curve makes thousands of each of these, and they must not push results out.
alignments = Memory(64 << 20, overhead=10_000)
replicates = Memory(32 << 20)
histories = Memory(2 << 30)
"""Of trees so large that each would push out all results. A hosted server has none."""


def clear() -> None:
    for each in (results, alignments, replicates, histories):
        each.clear()


def resize(share: float) -> None:
    """From now on keep this share of the usual amount."""
    for each in (results, alignments, replicates, histories):
        each.resize(share)
