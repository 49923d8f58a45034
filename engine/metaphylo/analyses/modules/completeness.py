"""How complete each module is: from KOs, or estimated from reactions."""

from collections.abc import Sequence, Set
from functools import lru_cache

import numpy as np

from metaphylo.analyses.modules import formulas
from metaphylo.analyses.modules.definitions import Module, modules
from metaphylo.analyses.modules.formulas import Formula, Shares
from metaphylo.model.arrays import Bools
from metaphylo.sources import atlas


def completeness(ids: Sequence[str], present: Bools, reportable: Set[str] | None = None) -> Shares:
    """Rows × `modules()`, from rows × ids, which are all KOs or all reactions.

    ``reportable`` holds the ids that the source can report; by default all KOs, or the reactions
    of the atlas's prokaryotes. A module that those cannot show has no value: NaN.
    """
    by_kos = all(id_.startswith("K") and id_[1:].isdigit() for id_ in ids)
    if reportable is None and not by_kos:
        reportable = atlas.load().sources["atlas"].reportable
    evidence = Evidence(ids, present, by_kos, reportable)
    values = np.full((len(modules()), len(present)), np.nan, np.float32)
    judged = _judgeable(by_kos, None if reportable is None else frozenset(reportable))
    for row, module, formula in zip(values, modules().values(), judged, strict=True):
        if formula is not None:
            row[:] = evidence.completeness(module, formula)
    return values.T


class Evidence:
    """Which of a module's KOs some organisms have, as their KOs or their reactions show."""

    def __init__(
        self, ids: Sequence[str], present: Bools, by_kos: bool, reportable: Set[str] | None
    ) -> None:
        self.by_kos, self.reportable = by_kos, reportable
        self._row = {id_: row for row, id_ in enumerate(ids)}
        self._holders = np.ascontiguousarray(present.T)
        self._nobody = np.zeros(len(present), np.float32)

    def showing(self, module: Module, ko: str) -> Set[str]:
        """The ids that stand for a KO of the module."""
        return {ko} if self.by_kos else module.reactions_of[ko]

    def has(self, module: Module, ko: str) -> Shares:
        rows = [self._row[id_] for id_ in self.showing(module, ko) if id_ in self._row]
        if len(rows) == 1:
            return np.asarray(self._holders[rows[0]], np.float32)
        return np.asarray(self._holders[rows].any(axis=0), np.float32) if rows else self._nobody

    def completeness(self, module: Module, formula: Formula) -> Shares:
        return formulas.evaluate(formula, lambda ko: self.has(module, ko))


def known_kos(module: Module, by_kos: bool, reportable: Set[str] | None) -> set[str]:
    """The module's KOs that a source can show."""
    if reportable is None:
        return set(module.kos)
    if by_kos:
        return {ko for ko in module.kos if ko in reportable}
    return {ko for ko, own in module.reactions_of.items() if any(r in reportable for r in own)}


@lru_cache(maxsize=16)
def _judgeable(by_kos: bool, reportable: frozenset[str] | None) -> list[Formula | None]:
    if reportable is None:
        return [module.formula for module in modules().values()]
    return [
        formulas.judgeable_part(module.formula, known_kos(module, by_kos, reportable))
        for module in modules().values()
    ]
