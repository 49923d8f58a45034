"""The metabolism that sets a clade apart from the rest of the selection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from metaphylo.analyses.modules.characters import DEFINED, genes_by_reaction
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.modules.definitions import definition, modules_holding
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.analyses.modules.readings import Inventory
from metaphylo.analyses.modules.steps import in_one_line
from metaphylo.analyses.phylogeny.losses import CONTRAST, is_by_loss, is_sharp
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.mixing import comparable
from metaphylo.model.views import ReactionSets

ENRICHED, DEPLETED = "enriched", "depleted"
PLAUSIBLE = 0.05
READING = (
    "Enriched means commoner in this clade than in the other organisms, and depleted rarer, by at "
    f"least {100 * CONTRAST:.0f} percentage points."
)
MOST_GENOMES = 20
"""The members whose genes are listed."""


@dataclass(frozen=True)
class Signature:
    table: pd.DataFrame
    """By id, sharpest first: ``name change inside outside incomplete``, and more for some kinds.

    ``inside`` and ``outside`` are the shares of organisms that have it.
    """
    by_loss: bool
    notes: tuple[str, ...] = ()


def signature(
    dataset: Dataset, ids: Iterable[str], of: str = "reactions", share: float = SHARE
) -> Signature:
    """A comparison of today's organisms. It does not say on which side anything changed."""
    member = np.zeros(len(dataset), dtype=bool)
    member[[dataset.row(id_) for id_ in ids]] = True
    if member.all() or not member.any():
        raise InputError("A signature needs organisms both inside and outside the clade")
    if of == "reactions" and dataset.has_reactions:
        return _of_reactions(dataset, member)
    found = comparable_characters(dataset, of, share)
    inside, outside = _share_having(found.values[member]), _share_having(found.values[~member])
    columns = _sharpest(inside - outside)
    found, inside, outside = found.only(columns), inside[columns], outside[columns]
    clade = dataset.select(compress(dataset.ids, member))
    table = pd.DataFrame(
        {
            "name": found.names,
            "change": np.where(inside > outside, ENRICHED, DEPLETED),
            "inside": inside.round(4),
            "outside": outside.round(4),
            "incomplete": _could_be_missed(clade.organisms, inside, outside),
        },
        pd.Index(found.ids, name=of.removesuffix("s") if of in DEFINED else "id"),
    )
    if of in DEFINED:
        inventory = Inventory.of(clade)
        table["evidence"] = [in_one_line(inventory, definition(dataset, id_)) for id_ in found.ids]
    return Signature(table, False, found.notes)


def _of_reactions(dataset: Dataset, member: Bools) -> Signature:
    seen = comparable(dataset)
    view, catalogue = ReactionSets.of(seen), seen.catalogue
    inside, outside = view.present[member].mean(axis=0), view.present[~member].mean(axis=0)
    members = list(compress(seen.organisms, member))
    missed = _could_be_missed(members, inside, outside)
    genes = {o.id: genes_by_reaction(dataset, o.id) for o in members[:MOST_GENOMES]}
    rows = []
    for column in _sharpest(inside - outside):
        id_ = view.reactions[column]
        steps = [catalogue.steps[step] for step in catalogue.reactions.holding(id_)]
        rows.append(
            (
                id_,
                catalogue.reaction_title(id_),
                ENRICHED if inside[column] > outside[column] else DEPLETED,
                inside[column],
                outside[column],
                " ".join(sorted({enzyme for step in steps for enzyme in step.enzymes})),
                " ".join(module.id for module in modules_holding(id_)),
                some((f"{o}: {gene}" for o, own in genes.items() for gene in own.get(id_, ())), 20),
                missed[column],
            )
        )
    columns = "reaction name change inside outside enzymes modules genes incomplete"
    table = pd.DataFrame(rows, columns=columns.split()).set_index("reaction")
    return Signature(table, is_by_loss(inside, outside, member.mean()))


def _share_having(values: Shares) -> Floats:
    """Of the organisms in which it is known; NaN unless that is at least half of them."""
    known = (~np.isnan(values)).sum(axis=0)
    shares = (values == 1).sum(axis=0) / np.maximum(known, 1)
    return np.where(2 * known >= len(values), shares, np.nan)


def _sharpest(contrast: Floats) -> list[int]:
    sharp = np.flatnonzero(is_sharp(np.nan_to_num(contrast))).tolist()
    return sorted(sharp, key=lambda column: -abs(contrast[column]))


def _could_be_missed(members: Sequence[Organism], inside: Floats, outside: Floats) -> Bools:
    """Whether the gaps of draft genomes could explain what is depleted."""
    lacking = np.round((1 - inside) * len(members)).astype(int)
    return (inside < outside) & (_chance_of_missing(members)[lacking] >= PLAUSIBLE)


def _chance_of_missing(members: Sequence[Organism]) -> Floats:
    """For each k, the chance that k or more drafts miss a reaction that all members really have."""
    chances = np.ones(1)
    for complete in (each.share_seen for each in members):
        chances = np.convolve(chances, [complete, 1 - complete])
    return np.cumsum(chances[::-1])[::-1]
