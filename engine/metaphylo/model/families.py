"""Each organism's gene families in one vocabulary, also those that name no reaction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from metaphylo.model.arrays import Bits, Bools, Ints
from metaphylo.model.bits import column_sums, columns, joined, unpacked
from metaphylo.model.copies import MOST_COPIES, Copies, Counts
from metaphylo.model.frozen import Frozen

VOCABULARIES = {
    "kos": "KOs",
    "enzymes": "EC numbers",
    "families": "gene families",
    "pfams": "Pfam families",
    "cogs": "COGs",
    "cazy": "CAZy families",
}
"""With their titles, in the order in which trees prefer them. "families" are the user's own ids."""
OF_REACTIONS = "kos", "enzymes"
"""Those whose ids give an organism its reactions."""
UNITS = {
    name: title.replace("families", "family").removesuffix("s")
    for name, title in VOCABULARIES.items()
}
_CELLS_AT_ONCE = 1 << 23


@dataclass(frozen=True, eq=False)
class Families(Frozen):
    """Of one vocabulary, for the organisms of a dataset in its order."""

    ids: tuple[str, ...]
    """Sorted. Some organism has each."""
    bits: Bits
    """One row an id; its bits are the organisms."""
    annotated: Bools
    """Which organisms were annotated in this vocabulary. For the others, a 0 says nothing."""
    counted: Bools
    """Whose copy numbers are real. For the others, a 1 means one copy or more."""
    copies: Copies
    names: Mapping[str, str] = field(default_factory=dict)
    """What the user's files call some of the ids."""

    @classmethod
    def none(cls, organisms: int) -> "Families":
        bits, nobody = np.zeros((0, (organisms + 7) // 8), np.uint8), np.zeros(organisms, bool)
        return cls((), bits, nobody, nobody, Copies.none(organisms))

    @classmethod
    def of(cls, ids: Sequence[str], matrix: Bools | Ints) -> "Families":
        """From organisms × ids: truth values, or real counts. An empty row is not annotated."""
        counts = matrix[:, sorted(range(len(ids)), key=ids.__getitem__)]
        bits, annotated = np.packbits(counts.T > 0, axis=1), np.asarray(counts.any(axis=1))
        counted, copies = annotated & (matrix.dtype != bool), Copies.of(counts.astype(np.int32))
        return cls(tuple(sorted(ids)), bits, annotated, counted, copies)._without_empty_rows()

    @classmethod
    def from_lists(
        cls,
        lists: Sequence[Sequence[str]],
        copies_of: Callable[[int], Ints | int] = lambda organism: 1,
    ) -> "Families":
        """From each organism's ids, and their copies in that order.

        An organism with no id is not annotated, and none is `counted` yet.
        """
        ids = tuple(sorted(set().union(*lists)))
        row_of = {id_: row for row, id_ in enumerate(ids)}.__getitem__
        bits, copies = np.empty((len(ids), (len(lists) + 7) // 8), np.uint8), []
        at_once = 8 * (1 + _CELLS_AT_ONCE // (8 * len(ids) + 8))
        for start in range(0, len(lists), at_once):
            block = lists[start : start + at_once]
            counts = np.zeros((len(block), len(ids)), np.uint16)
            for organism, (row, own) in enumerate(zip(counts, block, strict=True), start):
                rows = np.fromiter(map(row_of, own), np.int64, len(own))
                row[rows] = np.clip(copies_of(organism), 1, MOST_COPIES)
            bits[:, start // 8 : (start + len(block) + 7) // 8] = np.packbits(counts > 0, axis=0).T
            copies.append(Copies.of(counts))
        annotated = np.array([len(own) > 0 for own in lists], bool)
        return cls(ids, bits, annotated, np.zeros(len(lists), bool), Copies.stacked(copies))

    @classmethod
    def merged(cls, parts: Sequence["Families"], order: Ints) -> "Families":
        """The parts' organisms one after another, and then those of ``order``."""
        ids = tuple(sorted({id_ for part in parts for id_ in part.ids}))
        position = {id_: row for row, id_ in enumerate(ids)}
        rows = [(part, [position[id_] for id_ in part.ids]) for part in parts]
        copies = Copies.stacked([p.copies.renumbered(np.array(own, int)) for p, own in rows])
        return cls(
            ids,
            joined([(part.bits, own, len(part.annotated)) for part, own in rows], len(ids), order),
            np.concatenate([part.annotated for part in parts])[order],
            np.concatenate([part.counted for part in parts])[order],
            copies.select(order),
            agreed_names([part.names for part in parts]),
        )._without_empty_rows()

    @cached_property
    def position(self) -> dict[str, int]:
        return {id_: row for row, id_ in enumerate(self.ids)}

    def has(self) -> Bools:
        """Organisms × ids, as a new array."""
        return unpacked(self.bits, len(self.annotated))

    def counts(self) -> Counts:
        """Organisms × ids, as a new array. They are 0 or 1 for an organism that is not counted."""
        counts = self.has().astype(np.uint16)
        counts[self.copies.organisms(), self.copies.families] = self.copies.numbers
        return counts

    def copies_in(self, organism: int) -> dict[str, int]:
        """Its copy numbers above 1."""
        own = self.copies.select(np.array([organism]))
        return {self.ids[row]: int(n) for row, n in zip(own.families, own.numbers, strict=True)}

    def select(self, organisms: Ints) -> "Families":
        return replace(
            self,
            bits=columns(self.bits, organisms),
            annotated=self.annotated[organisms],
            counted=self.counted[organisms],
            copies=self.copies.select(organisms),
        )._without_empty_rows()

    def only(self, kept: Bools) -> "Families":
        """With the ids that are marked."""
        if kept.all():
            return self
        ids = tuple(compress(self.ids, kept))
        names = {id_: self.names[id_] for id_ in ids if id_ in self.names}
        copies = self.copies.only(kept)
        return replace(self, ids=ids, bits=self.bits[kept], copies=copies, names=names)

    def uncounted(self) -> "Families":
        """With presence and absence alone."""
        blank = Families.none(len(self.annotated))
        return replace(self, counted=blank.counted, copies=blank.copies)

    def sizes(self) -> Ints:
        """How many families each organism has."""
        return column_sums(self.bits, len(self.annotated))

    def _without_empty_rows(self) -> "Families":
        return self.only(np.asarray(self.bits.any(axis=1)))


def plural(unit: str) -> str:
    return unit.removesuffix("y") + "ies" if unit.endswith("family") else f"{unit}s"


def agreed_names(namings: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Where files differ, the fullest name counts, so that their order does not matter."""
    names: dict[str, str] = {}
    for naming in namings:
        for id_, name in naming.items():
            if (len(name), name) > (len(known := names.get(id_, "")), known):
                names[id_] = name
    return names
