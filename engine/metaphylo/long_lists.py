"""The whole of the lists that messages cut short, for an interface that can show them.

A message stays plain text. Its lists are kept beside it, only for whoever asked for the work.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import cachetools

Names = tuple[str, ...]
Shortened = tuple[str, Names]
"""The text ``a, b and 7 more``, and all nine names."""
MOST_CHARACTERS = 2_000_000
_ENDING = re.compile(r" and [\d,]+ more")


class LongLists:
    """One user's lists. Past `MOST_CHARACTERS`, those that were used longest ago are dropped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lists = cachetools.LRUCache[str, Names](MOST_CHARACTERS, _size)
        self._current: set[str] = set()

    def add(self, text: str, names: Names) -> None:
        with self._lock:
            # Two lists with the same short form cannot be told apart, so neither is shown.
            if text in self._current and self._lists.get(text, names) != names:
                names = ()
            self._current.add(text)
            self._lists[text] = names if _size(names) <= MOST_CHARACTERS else ()

    def start_anew(self) -> None:
        """The lists so far stay, until new work makes others with the same short form."""
        with self._lock:
            self._current.clear()

    def all(self) -> tuple[Shortened, ...]:
        with self._lock:
            return tuple(self._lists.items())

    def within(self, message: str) -> list[Names]:
        """The lists that this message cuts short."""
        found = []
        with self._lock:
            for ending in _ENDING.finditer(message):
                fits = (text for text in self._lists if message.endswith(text, 0, ending.end()))
                found.append(self._lists.get(max(fits, key=len, default=""), ()))
        return list(dict.fromkeys(filter(None, found)))


_lists: ContextVar[LongLists | None] = ContextVar("long lists", default=None)
current = _lists.get


def keep(shortened: Iterable[Shortened]) -> None:
    if lists := current():
        for text, names in shortened:
            lists.add(text, names)


def keep_from_now_on(lists: LongLists) -> None:
    """For a thread that serves one user."""
    lists.start_anew()
    _lists.set(lists)


@contextmanager
def kept_in(lists: LongLists | None) -> Iterator[None]:
    token = _lists.set(lists)
    try:
        yield
    finally:
        _lists.reset(token)


def _size(names: Names) -> int:
    return 200 + sum(len(name) + 8 for name in names)
