"""The metabolism that sets a clade apart from the rest of the selection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metaphylo.analyses.phylogeny.losses import is_by_loss, is_sharp
from metaphylo.analyses.selection.inventory import FEWEST_TO_NAME, specific_pathway
from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Floats
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.mixing import comparable
from metaphylo.model.views import ReactionSets

PLAUSIBLE = 0.05


@dataclass(frozen=True)
class Signature:
    reactions: pd.DataFrame
    """``reaction name change inside outside enzymes pathway genes incomplete``, sharpest first."""
    pathways: pd.DataFrame
    """``pathway name change reactions incomplete``, by the number of specific reactions."""
    by_loss: bool


def signature(dataset: Dataset, ids: Iterable[str]) -> Signature:
    """Gained and lost are relative to the other organisms, not to a reconstructed ancestor."""
    seen = comparable(dataset)
    view, catalogue = ReactionSets.of(seen), seen.catalogue
    member = np.zeros(len(seen), dtype=bool)
    member[[seen.row(id_) for id_ in ids]] = True
    if member.all() or not member.any():
        raise InputError("A signature needs organisms both inside and outside the clade")
    inside, outside = view.present[member].mean(axis=0), view.present[~member].mean(axis=0)
    members = [o for o, is_member in zip(seen.organisms, member, strict=True) if is_member]
    at_least = _chance_of_missing(members)
    contrast, pathway_of = inside - outside, specific_pathway(dataset.catalogue)
    rows = []
    for column in sorted(np.flatnonzero(is_sharp(contrast)), key=lambda c: -abs(contrast[c])):
        id_, gained = view.reactions[column], contrast[column] > 0
        steps = [catalogue.steps[step] for step in catalogue.reactions.holding(id_)]
        rows.append(
            (
                id_,
                catalogue.reaction_names.get(id_, id_),
                "gained" if gained else "lost",
                inside[column],
                outside[column],
                " ".join(sorted({enzyme for step in steps for enzyme in step.enzymes})),
                pathway_of.get(id_, ""),
                some((f"{o.id}: {gene}" for o in members for gene in o.genes.get(id_, ())), 20),
                not gained and at_least[round((1 - inside[column]) * len(members))] >= PLAUSIBLE,
            )
        )
    columns = "reaction name change inside outside enzymes pathway genes incomplete"
    reactions = pd.DataFrame(rows, columns=columns.split())
    pathways = (
        reactions[reactions["pathway"] != ""]
        .groupby(["pathway", "change"], as_index=False)
        .agg(reactions=("reaction", "size"), incomplete=("incomplete", "all"))
        .sort_values("reactions", ascending=False, kind="stable", ignore_index=True)
    )
    pathways.insert(1, "name", [catalogue.pathway_names.get(p, p) for p in pathways["pathway"]])
    named = pathways[pathways["reactions"] >= FEWEST_TO_NAME]
    return Signature(reactions, named, is_by_loss(inside, outside, member.mean()))


def _chance_of_missing(members: Sequence[Organism]) -> Floats:
    """For each k, the chance that k or more drafts miss a reaction that all members really have."""
    chances = np.ones(1)
    for organism in members:
        complete = 1.0 if organism.completeness is None else min(organism.completeness, 1)
        chances = np.convolve(chances, [complete, 1 - complete])
    return np.cumsum(chances[::-1])[::-1]
