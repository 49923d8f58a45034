"""Copy numbers above 1. Most families have one copy, so only the others are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.frozen import Frozen

Counts = NDArray[np.uint16]
MOST_COPIES = 65_535


@dataclass(frozen=True, eq=False)
class Copies(Frozen):
    """A sparse organisms × families matrix. SciPy's would slow the start of every command."""

    starts: Ints
    """int64; ``starts[i] : starts[i + 1]`` are organism i's places in the other two."""
    families: Ints
    """int32, rising within an organism."""
    numbers: Counts

    @classmethod
    def none(cls, organisms: int) -> "Copies":
        return cls(np.zeros(organisms + 1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.uint16))

    @classmethod
    def of(cls, counts: Ints) -> "Copies":
        """From a dense organisms × families matrix."""
        several = counts > 1
        numbers = np.minimum(counts[several].astype(np.int64), MOST_COPIES).astype(np.uint16)
        return cls(_starts(several.sum(axis=1)), several.nonzero()[1].astype(np.int32), numbers)

    @classmethod
    def stacked(cls, parts: Sequence["Copies"]) -> "Copies":
        """The parts' organisms one after another."""
        parts = [cls.none(0), *parts]
        return cls(
            _starts(np.concatenate([np.diff(part.starts) for part in parts])),
            np.concatenate([part.families for part in parts]),
            np.concatenate([part.numbers for part in parts]),
        )

    def renumbered(self, new: Ints) -> "Copies":
        """Family i becomes ``new[i]``. Their order must stay."""
        return Copies(self.starts, new.astype(np.int32)[self.families], self.numbers)

    def select(self, organisms: Ints) -> "Copies":
        sizes = np.diff(self.starts)[organisms]
        starts = _starts(sizes)
        places = np.arange(starts[-1]) + np.repeat(self.starts[organisms] - starts[:-1], sizes)
        return Copies(starts, self.families[places], self.numbers[places])

    def only(self, kept: Bools) -> "Copies":
        """With the families that are marked."""
        stays = kept[self.families]
        starts = self.starts - np.searchsorted(np.flatnonzero(~stays), self.starts)
        left = Copies(starts, self.families[stays], self.numbers[stays])
        return left.renumbered(np.cumsum(kept) - 1)

    def organisms(self) -> Ints:
        """Whose each of `numbers` is."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))


def _starts(sizes: Ints) -> Ints:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(sizes, dtype=np.int64)])
