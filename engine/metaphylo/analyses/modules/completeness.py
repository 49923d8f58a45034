"""How complete each module is: from KOs, or estimated from reactions."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import formulas
from metaphylo.analyses.modules.definitions import Module, modules
from metaphylo.analyses.modules.formulas import Formula, Shares
from metaphylo.model.arrays import Bools
from metaphylo.sources import atlas

NEARLY_COMPLETE = 0.75
"""A difference counts only if one side has this much: half a pathway is often no pathway."""


class Reading(NamedTuple):
    """A module as one source can show it."""

    formula: Formula | None
    """Without what the source cannot report. None if too little is left for a value."""
    showing: dict[str, Set[str]]
    """For each KO that can be known, the ids of which any one shows it."""


def completeness(ids: Sequence[str], present: Bools, reportable: Set[str] | None = None) -> Shares:
    """Rows × `modules()`, from rows × ids, which are all KOs or all reactions.

    ``reportable`` holds the ids that the source can report; by default all KOs, or the reactions
    of the atlas's prokaryotes. A module that those cannot show has no value: NaN.
    """
    by_kos = all(id_.startswith("K") and id_[1:].isdigit() for id_ in ids)
    if reportable is None and not by_kos:
        reportable = atlas.load().sources[atlas.MAIN_SOURCE].reportable
    holders = dict(zip(ids, np.ascontiguousarray(present.T), strict=True))
    nobody = np.zeros(len(present), np.float32)

    def has(ids: Set[str]) -> Shares:
        if not (rows := [holders[id_] for id_ in ids if id_ in holders]):
            return nobody
        return np.asarray(rows[0] if len(rows) == 1 else np.any(rows, axis=0), np.float32)

    values = np.full((len(modules()), len(present)), np.nan, np.float32)
    readings = _readings(by_kos, None if reportable is None else frozenset(reportable))
    for row, (formula, showing) in zip(values, readings, strict=True):
        if formula is not None:
            row[:] = formulas.evaluate(formula, {ko: has(own) for ko, own in showing.items()})
    return values.T


def reading(module: Module, by_kos: bool, reportable: Set[str] | None) -> Reading:
    """``reportable`` holds KOs or reactions; None stands for all KOs."""
    showing: dict[str, Set[str]]
    if reportable is None:
        return Reading(module.formula, {ko: {ko} for ko in module.kos})
    if by_kos:
        showing = {ko: {ko} for ko in module.kos if ko in reportable}
    else:
        showing = {ko: own for ko in module.kos if (own := module.reactions_of(ko, reportable))}
    return Reading(formulas.judgeable_part(module.formula, showing), showing)


def share_text(share: float) -> str:
    """Rounding never makes a module look complete."""
    if share in (0, 1):
        return "complete" if share else "absent"
    return f"{min(share, 0.99):.0%} complete"


@lru_cache(maxsize=16)
def _readings(by_kos: bool, reportable: frozenset[str] | None) -> list[Reading]:
    return [reading(module, by_kos, reportable) for module in modules().values()]
