"""How complete each module or function is in each organism, and whether the organism has it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules import formulas, lineages
from metaphylo.analyses.modules.definitions import Module
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.analyses.modules.readings import Inventory, Reading, reading

SHARE = 0.75
"""An organism has a module when it has this much of it, and all its key steps."""


class Verdicts(NamedTuple):
    """Organisms × modules. NaN is what the data cannot decide."""

    completeness: Shares
    has: Shares


def verdicts(inventory: Inventory, modules: Sequence[Module], share: float = SHARE) -> Verdicts:
    completeness, has = np.full((2, len(modules), len(inventory.dataset)), np.nan, np.float32)
    places = lineages.places(inventory.dataset.organisms)
    for annotation, rows in inventory.annotations.items():
        own = [places[row] for row in rows.tolist()]
        by_place = {place: rows[[each == place for each in own]] for place in set(own)}
        for at, module in enumerate(modules):
            seen = reading(module, annotation)
            if seen.visible is None:
                continue
            shown = inventory.shown(seen, rows)
            completeness[at, rows] = formulas.evaluate(seen.visible, shown)
            has[at, rows] = _has(seen, shown, completeness[at, rows], share)
            for place, alike in by_place.items():
                if module.lineages:
                    has[at, alike] = lineages.limited(
                        has[at, alike], module.lineages, place, annotation.is_estimate
                    )
                if place & module.gaps:
                    has[at, alike[has[at, alike] == 0]] = np.nan
    return Verdicts(completeness.T, has.T)


def share_text(share: float) -> str:
    """Rounding never makes a module look complete."""
    return f"{min(share, 0.99):.0%} of its steps" if share < 1 else "all its steps"


def _has(seen: Reading, shown: Mapping[str, Shares], completeness: Shares, share: float) -> Shares:
    def meets(formula: formulas.Formula | None) -> Shares:
        if formula is None:
            return np.zeros_like(completeness)
        is_plain = formula == seen.visible and not any(formulas.conditions_in(formula))
        value = completeness if is_plain else formulas.evaluate(formula, shown, strict=True)
        return (value >= share - formulas.ROUNDING).astype(np.float32)

    maybe = meets(seen.visible)
    surely = maybe if seen.sure == seen.visible else meets(seen.sure)
    return np.where((surely == 1) | (maybe == 0), surely, np.float32(np.nan))
