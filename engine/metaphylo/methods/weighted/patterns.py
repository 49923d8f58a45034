"""The distinct patterns of presence: characters that the same organisms have are one pattern."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metaphylo.model.arrays import Bools, Ints

Singles = NDArray[np.float32]
ROWS_PER_TILE = 256


@dataclass(frozen=True, eq=False)
class Patterns:
    present: Singles
    """Organisms × patterns, as 0 and 1. Patterns are in the order of their first characters."""
    order: Ints
    """The organisms by a hash of what they have. Ties fall by this, so that no id decides them."""
    held: Ints
    """The characters that some organism has."""
    pattern_of: Ints
    """For each of those, its pattern."""

    @classmethod
    def of(cls, present: Bools) -> "Patterns":
        held = np.flatnonzero(present.any(axis=0))
        numbers: dict[bytes, int] = {}
        holders = np.packbits(present.T[held], axis=1)
        pattern_of = np.array([numbers.setdefault(r.tobytes(), len(numbers)) for r in holders], int)
        first = np.unique(pattern_of, return_index=True)[1]
        table = np.ascontiguousarray(present[:, held[first]])
        hashes = [hashlib.sha256(row).digest() for row in np.packbits(table, axis=1)]
        order = np.array(sorted(range(len(hashes)), key=hashes.__getitem__))
        return cls(table.astype(np.float32), order, held, pattern_of)

    @property
    def sizes(self) -> Ints:
        """How many characters have each pattern."""
        return np.bincount(self.pattern_of)
