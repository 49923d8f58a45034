"""A finding as a figure: the tree, the trait and the characters side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metaphylo.analyses.phylogeny.backbone import AUTO, backbone
from metaphylo.analyses.traits.findings import LEVEL, Findings
from metaphylo.api import figures
from metaphylo.api.arguments import Method, Organisms, ids_of
from metaphylo.api.results import Result
from metaphylo.api.traits import tested
from metaphylo.errors import InputError
from metaphylo.figures.colouring import by_column
from metaphylo.figures.trees.tracks import Bars, Track
from metaphylo.model.dataset import Dataset

MOST_COLUMNS = 24
MOST_NAMED_TIPS = 100


def trait_figure(
    dataset: Dataset,
    trait: str,
    group: int | None = None,
    *,
    of: str = "reactions",
    tree: Method = AUTO,
    outgroup: Organisms = (),
    seed: int = 0,
    labels: bool | None = None,
    **view: Any,
) -> Result[figures.TreeFigure]:
    """The tree with the trait beside one ``group`` of `traits`, or beside the strongest findings.

    ``view`` is as for `figure`: ``format``, ``shape``, ``colour`` and so on. Up to 100 tips
    have ``labels`` by default.

    >>> "Phototroph" in metaphylo.trait_figure(metaphylo.load(preset="traits"), "Phototroph")
    True
    """
    about = tested(dataset, trait, of=of, tree=tree, outgroup=outgroup, seed=seed)
    found = about.value
    columns, caption = _shown(found, group)
    table = found.table.iloc[columns]
    brackets = tuple(
        f"Group {n}, p = {p:.2g}" for n, p in zip(table["group"], table["p"], strict=True)
    )
    heatmap = replace(found.characters.only(columns), classes=brackets, notes=())
    annotated = replace(
        backbone(dataset, tree, ids_of(dataset, outgroup)).annotated,
        tree=found.tree,
        title=found.trait.title,
    )
    is_small = len(found.dataset) <= MOST_NAMED_TIPS
    view["labels"] = is_small if labels is None else labels
    drawn = figures.figure(
        found.dataset, annotated, heatmap=heatmap, tracks=[_track(found)], **view
    ).value
    about = about.noting([caption])
    return about.holding(replace(drawn, about=about.holding(drawn.about.value)))


def _shown(found: Findings, group: int | None) -> tuple[Sequence[int], str]:
    """The rows of the table to draw, and a sentence on them."""
    groups = found.table["group"].to_numpy()
    if group is None:
        firsts = np.unique(groups, return_index=True)[1]
        count = min(found.significant, MOST_COLUMNS // 2)
        if not count:
            return firsts[:1].tolist(), f"No group has p ≤ {LEVEL}; the figure shows the strongest."
        caption = f"The figure shows one member of each of the {count} strongest groups."
        return firsts[:count].tolist(), caption if count > 1 else ""
    if not len(rows := np.flatnonzero(groups == group)):
        raise InputError(f"There is no group {group}: they are numbered from 1 to {groups[-1]:,}")
    caption = f"The figure shows {MOST_COLUMNS} of the group's {len(rows):,} members."
    return rows[:MOST_COLUMNS].tolist(), caption if len(rows) > MOST_COLUMNS else ""


def _track(found: Findings) -> Track:
    trait = found.trait
    if not trait.classes:
        return Bars(trait.column, dict(trait.values))
    return by_column(
        trait.title, {id_: "yes" if value else "no" for id_, value in trait.values.items()}
    )
