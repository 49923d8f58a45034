"""What the fit says of the data: which genomes and genes look worse than they should."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.ancestors.model import Reconstruction
from metaphylo.analyses.ancestors.quality import Quality
from metaphylo.errors import some
from metaphylo.model.arrays import Bools, Floats, Ints

LESS_COMPLETE, MORE_CONTAMINATED = 0.1, 0.06
"""By so much a genome must differ from its table to be named. Tables are often five points off."""
PATCHY = 0.2
"""From this chance of being missed, a character is called patchily annotated."""
_FEWEST_HOLDERS = 5
"""Of a rarer character, the data cannot say how often it is missed."""
_GAPS = (
    "Some genomes look less complete than their table says, so fewer of their gaps count as "
    "losses: {}."
)
_STRAYS = (
    "Some genomes have more genes foreign to their clade than their table's contamination explains."
    " These may be contaminants or recent transfers, and fewer of them count as gains: {}."
)


class Fitted(NamedTuple):
    """Shares, for the organisms in the order of their dataset."""

    completeness: Floats
    contamination: Floats

    @classmethod
    def of(cls, found: Reconstruction, rows: Ints) -> "Fitted":
        tips, parameters = np.argsort(rows), found.fit.parameters
        return cls(1 - parameters.missed[tips], parameters.foreign[tips])


def worse_than_table(quality: Quality, fitted: Fitted) -> Bools:
    return _less_complete(quality, fitted) | _more_contaminated(quality, fitted)


def is_patchy(holders: Ints, found: Reconstruction) -> Bools:
    return (found.unannotated >= PATCHY) & (holders >= _FEWEST_HOLDERS)


def on_convergence(found: Reconstruction) -> list[str]:
    if found.fit.converged:
        return []
    return [
        f"The model's fit had not converged after {found.fit.rounds:,} rounds, so the "
        "probabilities of gains and losses may be off. Check the tree's root and branch lengths."
    ]


def on_tables(ids: Sequence[str], quality: Quality, fitted: Fitted) -> list[str]:
    """Warnings that name the genomes which look worse than their table says, the worst first."""
    found = []
    for sentence, named, given, own in (
        (_GAPS, _less_complete, quality.completeness, fitted.completeness),
        (_STRAYS, _more_contaminated, quality.contamination, fitted.contamination),
    ):
        if rows := _worst_first(named(quality, fitted), abs(own - given)):
            listed = some(f"{ids[row]} ({own[row]:.0%}, not {given[row]:.0%})" for row in rows)
            found.append(sentence.format(listed))
    return found


def on_quality(ids: Sequence[str], quality: Quality, fitted: Fitted) -> list[str]:
    """Notes on how completeness was allowed for, and on the drafts that no table declares."""
    unlisted, found = np.isnan(quality.completeness), []
    if known := int((~unlisted).sum()):
        found.append(f"The model allows for the given completeness of {known:,} genomes.")
    if (unlisted & ~quality.is_finished).any():
        who = "The other genomes' completeness" if known else "Each genome's completeness"
        found.append(
            f"{who} is estimated from the genes that it lacks. A table from CheckM would help "
            "to tell a draft from a reduced genome."
        )
    is_draft = unlisted & (fitted.completeness < 1 - LESS_COMPLETE)
    if rows := _worst_first(is_draft, -fitted.completeness):
        listed = some(f"{ids[row]} ({fitted.completeness[row]:.0%} complete)" for row in rows)
        found.append(
            "Some genomes, or their annotations, look incomplete, so their gaps are weak evidence "
            f"of losses: {listed}."
        )
    return found


def on_patchy(ids: Sequence[str], holders: Ints, kind: str, found: Reconstruction) -> list[str]:
    if not (rows := _worst_first(is_patchy(holders, found), found.unannotated * holders)):
        return []
    return [
        f"Some {kind} are often missing where close relatives have them, so their absence is weak "
        f"evidence of a loss: {some(ids[row] for row in rows)}."
    ]


def _less_complete(quality: Quality, fitted: Fitted) -> Bools:
    return fitted.completeness < quality.completeness - LESS_COMPLETE


def _more_contaminated(quality: Quality, fitted: Fitted) -> Bools:
    return fitted.contamination > quality.contamination + MORE_CONTAMINATED


def _worst_first(named: Bools, badness: Floats) -> list[int]:
    return sorted(np.flatnonzero(named).tolist(), key=lambda row: -badness[row])
