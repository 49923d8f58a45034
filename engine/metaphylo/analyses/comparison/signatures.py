"""The metabolism that sets a clade apart from the rest of the selection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from metaphylo.analyses.modules.characters import genes_by_reaction
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import NEARLY_COMPLETE
from metaphylo.analyses.modules.definitions import modules_holding
from metaphylo.analyses.phylogeny.losses import CONTRAST, is_by_loss, is_sharp
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.mixing import comparable
from metaphylo.model.views import ReactionSets

ENRICHED, DEPLETED = "enriched", "depleted"
PLAUSIBLE = 0.05
MODULE_CONTRAST = 0.4
READING = (
    "Enriched means commoner in this clade than in the other organisms, and depleted rarer: by at "
    f"least {100 * CONTRAST:.0f} percentage points for a reaction, and {100 * MODULE_CONTRAST:.0f} "
    "for a module's mean completeness."
)
MOST_GENOMES = 20
"""The members whose genes are listed."""


@dataclass(frozen=True)
class Signature:
    reactions: pd.DataFrame
    """``reaction name change inside outside enzymes modules genes incomplete``, sharpest first."""
    modules: pd.DataFrame
    """``module name change inside outside incomplete``, with mean completeness, sharpest first."""
    by_loss: bool


def signature(dataset: Dataset, ids: Iterable[str]) -> Signature:
    """A comparison of today's organisms. It does not say on which side anything changed."""
    seen = comparable(dataset)
    view, catalogue = ReactionSets.of(seen), seen.catalogue
    member = np.zeros(len(seen), dtype=bool)
    member[[seen.row(id_) for id_ in ids]] = True
    if member.all() or not member.any():
        raise InputError("A signature needs organisms both inside and outside the clade")
    inside, outside = view.present[member].mean(axis=0), view.present[~member].mean(axis=0)
    members = list(compress(seen.organisms, member))
    at_least, contrast = _chance_of_missing(members), inside - outside
    genes = {o.id: genes_by_reaction(dataset, o.id) for o in members[:MOST_GENOMES]}
    rows = []
    for column in sorted(np.flatnonzero(is_sharp(contrast)), key=lambda c: -abs(contrast[c])):
        id_, enriched = view.reactions[column], contrast[column] > 0
        steps = [catalogue.steps[step] for step in catalogue.reactions.holding(id_)]
        rows.append(
            (
                id_,
                catalogue.reaction_title(id_),
                ENRICHED if enriched else DEPLETED,
                inside[column],
                outside[column],
                " ".join(sorted({enzyme for step in steps for enzyme in step.enzymes})),
                " ".join(module.id for module in modules_holding(id_)),
                some((f"{o}: {gene}" for o, own in genes.items() for gene in own.get(id_, ())), 20),
                not enriched and at_least[round((1 - inside[column]) * len(members))] >= PLAUSIBLE,
            )
        )
    columns = "reaction name change inside outside enzymes modules genes incomplete"
    reactions = pd.DataFrame(rows, columns=columns.split())
    by_loss = is_by_loss(inside, outside, member.mean())
    return Signature(reactions, _modules(dataset, member), by_loss)


def _modules(dataset: Dataset, member: Bools) -> pd.DataFrame:
    found = comparable_characters(dataset, "modules")
    values = pd.DataFrame(found.values, dtype=float)
    inside, outside = values[member].mean().round(4), values[~member].mean().round(4)
    shown = np.mean([each.share_seen for each in compress(dataset.organisms, member)])
    table = pd.DataFrame(
        {
            "module": found.ids,
            "name": found.names,
            "change": np.where(inside > outside, ENRICHED, DEPLETED),
            "inside": inside,
            "outside": outside,
            "incomplete": (inside < outside) & (shown * outside - inside < MODULE_CONTRAST / 2),
        }
    )
    contrast = (inside - outside).abs().round(4)
    named = (contrast >= MODULE_CONTRAST) & (np.maximum(inside, outside) >= NEARLY_COMPLETE)
    order = contrast[named].sort_values(ascending=False, kind="stable").index
    return table.loc[order].reset_index(drop=True)


def _chance_of_missing(members: Sequence[Organism]) -> Floats:
    """For each k, the chance that k or more drafts miss a reaction that all members really have."""
    chances = np.ones(1)
    for complete in (each.share_seen for each in members):
        chances = np.convolve(chances, [complete, 1 - complete])
    return np.cumsum(chances[::-1])[::-1]
