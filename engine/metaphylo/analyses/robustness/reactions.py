"""Losing and gaining reactions. Every view of the result feels it, as it would a wrong genome."""

from dataclasses import dataclass, replace

import numpy as np

from metaphylo.accelerate import kernel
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

    def with_errors(
        self, has_step: Bools, share: float, keys: Ints, gains: bool, founders: Bools | None = None
    ) -> Bools:
        """Organisms × steps, after each organism loses a share of its reactions.

        It may gain as many others, or all that there are, from its pathways or its founder's.
        Steps without a pathway count as one more.
        """
        has_step = np.ascontiguousarray(has_step)
        founders = has_step if founders is None else founders
        return _swapped(has_step, founders, self.reaction_of, self.pathway_of, share, keys, gains)


def with_errors(view: CharacterSets, share: float, keys: Ints, gains: bool) -> CharacterSets:
    """Each organism loses a share of its characters, and may gain as many that others have."""
    before, each = np.array(view.present, order="C"), np.arange(len(view.characters))
    present = _swapped(before, before, each + 1, np.zeros_like(each), share, keys, gains)
    require_networks(view.ids, present.any(axis=1) | ~before.any(axis=1))
    return replace(view, present=present)


@kernel
def _swapped(
    has_step: Bools,
    founders: Bools,
    reaction_of: Ints,
    pathway_of: Ints,
    share: float,
    keys: Ints,
    gains: bool,
) -> Bools:
    steps = len(reaction_of)
    after = np.empty(has_step.shape, np.bool_)
    for row in range(len(keys)):
        marks = np.zeros((4, steps + 1), np.uint8)
        is_open, held, within_reach, changed = marks[0], marks[1], marks[2], marks[3]
        for step in range(steps):
            if has_step[row, step]:
                held[reaction_of[step]] = 1
            if founders[row, step]:
                is_open[pathway_of[step]] = 1
        for step in range(steps):
            within_reach[np.uint64(reaction_of[step])] |= is_open[np.uint64(pathway_of[step])]
        own, others = np.empty(steps + 1, np.int64), np.empty(steps + 1, np.int64)
        owned = lacked = 0
        for reaction in range(1, steps + 1):
            own[np.uint64(owned)] = others[np.uint64(lacked)] = reaction
            owned += held[reaction] > 0
            lacked += within_reach[reaction] > held[reaction]

        lost = chosen(how_many(share, owned, subkey(keys[row], 0)), owned, subkey(keys[row], 1))
        for place in lost:
            changed[own[place]] = 1
        for place in chosen(len(lost) * gains, lacked, subkey(keys[row], 2)):
            changed[others[place]] = 1
        for step in range(steps):
            own_reaction = np.uint64(reaction_of[step])
            is_gained = is_open[np.uint64(pathway_of[step])] > held[own_reaction]
            after[row, step] = is_gained if changed[own_reaction] else has_step[row, step]
    return after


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
    return catalogue, rows, np.array(reaction_of, np.int64), pathway_of
