"""What the organisms show of each character, and how far each can be trusted to show it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from metaphylo.analyses.ancestors.priors import Belief, Noise
from metaphylo.analyses.ancestors.pruning import PRESENT, SURELY_ABSENT, UNKNOWN
from metaphylo.analyses.ancestors.quality import Quality
from metaphylo.analyses.modules.biased import keeping_biased
from metaphylo.analyses.modules.characters import DEFINED, TITLES
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.modules.definitions import definition
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.errors import InputError
from metaphylo.model.arrays import Bits, Bools, Floats, Ints
from metaphylo.model.dataset import Dataset

PLAUSIBLE = 0.05
"""A module is surely absent if missed genes would leave so little of it less often than this."""
_BEST_ANNOTATION = 0.9
_VITAL_GENES = 2
"""A module is missed about as often as one of so many genes is."""


class NothingToTrace(InputError):
    """No organism has any character of this kind."""


@dataclass(frozen=True, eq=False)
class Observations:
    ids: tuple[str, ...]
    names: tuple[str, ...]
    holders: Ints
    states: Bits
    """Characters × organisms."""
    quality: Quality
    noise: Noise
    notes: tuple[str, ...]


def observations(dataset: Dataset, of: str, share: float = SHARE) -> Observations:
    """Of the characters that some organism has. ``share`` is how much of a module it must have."""
    found = comparable_characters(keeping_biased(dataset), of, share)
    holders = np.count_nonzero(found.values == 1, axis=0)
    columns = np.flatnonzero(holders)
    if not len(columns):
        raise NothingToTrace(
            f"None of these organisms has any of the {TITLES[of]}: trace reactions or genes instead"
        )
    if len(columns) < len(found.ids):
        found = found.only(columns)
    has, quality = found.values == 1, Quality.of(dataset)
    states, noise = has * np.uint8(PRESENT), quality.noise()
    if of in DEFINED:
        genes = np.array([max(definition(dataset, id_).fewest_kos, 1) for id_ in found.ids])
        states[~has & _lacks_too_many(found.shares, genes, quality.expected)] = SURELY_ABSENT
        usual, weight, most = noise.missed
        usual, most = (1 - (1 - each) ** _VITAL_GENES for each in (usual, most))
        noise = noise._replace(missed=Belief(usual, weight, most))
    states[np.isnan(found.values)] = UNKNOWN
    holders = holders[columns]
    return Observations(found.ids, found.names, holders, states.T, quality, noise, found.notes)


def _lacks_too_many(shares: Shares, genes: Ints, completeness: Floats) -> Bools:
    """A module of ten genes is seldom whole in a draft, so a gap or two there says little."""
    shown = np.minimum(np.round(np.nan_to_num(shares) * genes), genes - 1)
    chance = bdtr(shown, genes, np.minimum(completeness, _BEST_ANNOTATION)[:, None])
    return np.asarray(chance < PLAUSIBLE)
