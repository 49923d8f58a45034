"""Hits between proteins, and the networks that they pair."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from metaphylo.errors import some
from metaphylo.store import content_key

LARGEST_E_VALUE = 1e-10
Pair = tuple[str, str]


class Hit(NamedTuple):
    query: str
    subject: str
    strength: float
    """Higher is better."""


@dataclass(frozen=True, eq=False)
class Homologs:
    """One table."""

    name: str
    hits: tuple[Hit, ...]
    """Sorted; the best row of each query and subject, without those of too large an E-value."""
    has_e_values: bool
    digest: str
    networks: tuple[Pair, ...] = ()
    """In a dataset: the sorted ids of each two networks that it pairs."""
    is_paired: bool = False
    """Whether only the best hits both ways are left, each written in the networks' order."""

    @classmethod
    def of(cls, name: str, hits: Iterable[Hit], has_e_values: bool) -> "Homologs":
        in_order = tuple(sorted(hits))
        return cls(name, in_order, has_e_values, content_key(in_order))

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.hits):,} hits>"


@dataclass(frozen=True, eq=False)
class HomologTables:
    """A dataset's tables. No two pair the same networks."""

    tables: tuple[Homologs, ...]

    @classmethod
    def of(cls, tables: Iterable[Homologs]) -> "HomologTables | None":
        """Where several pair the same networks, the first wins."""
        kept: list[Homologs] = []
        taken: set[Pair] = set()
        for table in tables:
            if free := set(table.networks) - taken:
                kept.append(replace(table, networks=tuple(sorted(free))))
                taken |= free
        return cls(tuple(sorted(kept, key=lambda table: table.networks))) if kept else None

    @property
    def name(self) -> str:
        return some(dict.fromkeys(table.name for table in self.tables))

    @property
    def networks(self) -> list[Pair]:
        return sorted(pair for table in self.tables for pair in table.networks)

    @property
    def digest(self) -> str:
        return content_key([(each.digest, each.networks, each.is_paired) for each in self.tables])

    def between(self, ids: Collection[str]) -> Homologs | None:
        """The table for just these networks, if they are two."""
        return next((each for each in self.tables if tuple(sorted(ids)) in each.networks), None)

    def pairs_among(self, ids: Iterable[str]) -> list[Pair]:
        wanted = set(ids)
        return [pair for pair in self.networks if wanted.issuperset(pair)]

    def touching(self, ids: Iterable[str]) -> "HomologTables | None":
        wanted = set(ids)
        return self.of(t for t in self.tables if any(map(wanted.intersection, t.networks)))
