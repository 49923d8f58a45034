"""Losing and gaining reactions. Every view of the result feels it, as it would a wrong genome."""

from dataclasses import dataclass, replace

import numpy as np

from metaphylo.analyses.robustness.random_generator import chosen, how_many, subkey
from metaphylo.model.arrays import Bools, Ints
from metaphylo.model.catalogue import Catalogue, once_a_catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import comparable
from metaphylo.model.unused import without_unused
from metaphylo.model.views import CharacterSets, require_networks, without_lists


@dataclass(frozen=True, eq=False)
class Reactions:
    """A selection with one reaction a step, so that each can be lost on its own.

    Its organisms have the same steps as in the selection, and no KOs or EC numbers.
    """

    dataset: Dataset
    reaction_of: Ints
    """For each step, from 1; 0 where it has no reaction."""
    pathway_of: Ints

    @classmethod
    def of(cls, dataset: Dataset) -> "Reactions":
        dataset = without_lists(without_unused(comparable(dataset)))
        catalogue, (whole, part), reaction_of, pathway_of = _taken_apart(dataset.catalogue)
        bits = np.zeros((len(catalogue.steps), dataset.bits.shape[1]), dtype=np.uint8)
        np.bitwise_or.at(bits, part, dataset.bits[whole])
        return cls(replace(dataset, catalogue=catalogue, bits=bits), reaction_of, pathway_of)

    def within_reach(self, has_step: Bools) -> Bools:
        """The steps of one organism's pathways. Steps without a pathway count as one more."""
        return _among(self.pathway_of, self.pathway_of[has_step])

    def without(self, has_step: Bools, share: float, key: int) -> Bools:
        """One organism's steps after it loses a share of its reactions."""
        return has_step & ~self._steps_of(_lost(self._held(has_step), share, key))

    def swapped(self, has_step: Bools, reach: Bools, share: float, key: int) -> Bools:
        """The same, and it gains as many others from the steps in reach, or all that there are."""
        held = self._held(has_step)
        lost = _lost(held, share, key)
        gained = _gained(self._held(reach) & ~held, len(lost), key)
        return has_step & ~self._steps_of(lost) | reach & self._steps_of(gained)

    def _held(self, has_step: Bools) -> Bools:
        held = _marks(self.reaction_of, self.reaction_of[has_step])
        held[0] = False
        return held

    def _steps_of(self, reactions: Ints) -> Bools:
        return _among(self.reaction_of, reactions)


def with_errors(view: CharacterSets, share: float, keys: Ints, gains: bool) -> CharacterSets:
    """Each organism loses a share of its characters, and may gain as many that others have."""
    present = view.present.copy()
    for own, key in zip(present, keys, strict=True):
        lost = _lost(own, share, key)
        own[_gained(~own, len(lost) * gains, key)] = True
        own[lost] = False
    require_networks(view.ids, present.any(axis=1) | ~view.present.any(axis=1))
    return replace(view, present=present)


def _lost(held: Bools, share: float, key: int) -> Ints:
    own = np.flatnonzero(held)
    return own[chosen(how_many(share, len(own), subkey(key, 0)), len(own), subkey(key, 1))]


def _gained(possible: Bools, count: int, key: int) -> Ints:
    others = np.flatnonzero(possible)
    return others[chosen(count, len(others), subkey(key, 2))]


def _among(numbers: Ints, wanted: Ints) -> Bools:
    """`np.isin` for numbers up to their own count, without its costly checks."""
    return _marks(numbers, wanted).take(numbers)


def _marks(numbers: Ints, wanted: Ints) -> Bools:
    marks = np.zeros(len(numbers) + 1, dtype=bool)
    marks[wanted] = True
    return marks


@once_a_catalogue
def _taken_apart(catalogue: Catalogue) -> tuple[Catalogue, Ints, Ints, Ints]:
    """The new catalogue; the old and new row of each part; each part's reaction and pathway."""
    parts = [(row, part) for row, step in enumerate(catalogue.steps) for part in step.apart()]
    if len(parts) > len(catalogue.steps):
        catalogue = catalogue.with_steps(part for _, part in parts)
    rows = np.array([(row, catalogue.position[part]) for row, part in parts]).T
    number = catalogue.reactions.position
    reaction_of = [number[s.reactions[0]] + 1 if s.reactions else 0 for s in catalogue.steps]
    _, pathway_of = np.unique([step.pathway for step in catalogue.steps], return_inverse=True)
    return catalogue, rows, np.array(reaction_of), pathway_of
