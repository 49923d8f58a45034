"""What the organisms show of each character, and how far each can be trusted to show it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from metaphylo.analyses.ancestors.passes import PRESENT, UNKNOWN
from metaphylo.analyses.modules.characters import Characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.definitions import modules
from metaphylo.errors import InputError
from metaphylo.model.arrays import Bits, Bools, Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas

PLAUSIBLE = 0.05
"""A draft's gaps in a module count only if they would arise by chance less often than this."""


class NothingToTrace(InputError):
    """No organism has any character of this kind."""


@dataclass(frozen=True, eq=False)
class Observations:
    ids: tuple[str, ...]
    names: tuple[str, ...]
    holders: Ints
    states: Bits
    """Characters × organisms."""
    completeness: Floats
    notes: tuple[str, ...]


def observations(dataset: Dataset, of: str) -> Observations:
    """Of the characters that at least one organism has. A module is had only when complete."""
    found = comparable_characters(dataset, of)
    columns = np.flatnonzero((found.values == 1).any(axis=0))
    if not len(columns):
        raise NothingToTrace(
            "None of these organisms has a complete module: trace reactions instead"
        )
    found = found.only(columns)
    completeness = np.array([each.share_seen for each in dataset.organisms])
    has, unknown = found.values == 1, np.isnan(found.values)
    notes = [*found.notes, _completeness_note(dataset)]
    if of == "modules":
        unknown |= ~has & _could_be_complete(found, completeness)
        completeness = np.maximum(completeness, 1 - PLAUSIBLE)
        notes.append("A module counts only while it is complete, so losing one step loses it.")
    states = np.where(unknown, np.uint8(UNKNOWN), has * np.uint8(PRESENT)).T
    return Observations(found.ids, found.names, has.sum(axis=0), states, completeness, tuple(notes))


def _could_be_complete(found: Characters, completeness: Floats) -> Bools:
    """A module of ten genes is seldom whole in a draft, so a gap or two there says nothing."""
    genes = np.array([max(modules()[id_].fewest_kos, 1) for id_ in found.ids])
    shown = np.minimum(np.round(np.nan_to_num(found.shares) * genes), genes - 1)
    return np.asarray(bdtr(shown, genes, completeness[:, None]) >= PLAUSIBLE)


def _completeness_note(dataset: Dataset) -> str:
    if not (known := sum(each.completeness is not None for each in dataset.organisms)):
        if {each.source for each in dataset.organisms} <= atlas.load().sources.keys():
            return ""
        return (
            "All genomes count as whole. If some are drafts, import them with their completeness, "
            "or their gaps will look like losses."
        )
    rest = f"; the other {len(dataset) - known:,} count as whole" if known < len(dataset) else ""
    return f"The completeness of {known:,} genomes is allowed for{rest}."
