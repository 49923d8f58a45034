"""Which metabolism goes with a trait, beyond common descent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd

from metaphylo import memory
from metaphylo.analyses.modules.characters import TITLES as TITLES
from metaphylo.analyses.phylogeny.backbone import AUTO
from metaphylo.analyses.traits import example
from metaphylo.analyses.traits.association import SIMULATIONS as SIMULATIONS
from metaphylo.analyses.traits.example import PRESET as PRESET
from metaphylo.analyses.traits.findings import LEVEL as LEVEL
from metaphylo.analyses.traits.findings import Findings as Findings
from metaphylo.analyses.traits.findings import findings
from metaphylo.analyses.traits.trait import read_trait, testable
from metaphylo.api import figures, reporting
from metaphylo.api.arguments import Data, Kind, Outgroup, Seed, kind_of
from metaphylo.api.backbone import TreeChoice, backbone_of
from metaphylo.api.datasets import with_column
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of, taken
from metaphylo.api.pictures import PICTURES, Figure, figure_job
from metaphylo.errors import InputError
from metaphylo.figures.colouring import by_column
from metaphylo.figures.trees.tracks import Bars, Track
from metaphylo.model.dataset import Dataset

MOST_COLUMNS = 24
MOST_NAMED_TIPS = 100
Trait = Annotated[
    str | pd.Series,
    Option(
        "A column of the metadata, or COLUMN=CLASS for one class against the rest.",
        "COLUMN",
        flags=("--trait",),
    ),
]


@job()
def traits(
    dataset: Data,
    trait: Trait,
    *,
    of: Kind = None,
    tree: TreeChoice = AUTO,
    outgroup: Outgroup = (),
    seed: Seed = 0,
) -> pd.DataFrame:
    """What goes with a trait, strongest first. The trait may also be a Series, by organism.

    ``p`` allows for the tree and for the number of tests. Ids of one pattern share a ``group``.

    >>> found = metaphylo.traits(metaphylo.load(preset="traits"), "Phototroph")
    >>> bool(found["p"].iloc[0] <= 0.05)
    True
    """
    dataset, asked = with_column(dataset, trait, "trait")
    column = read_trait(dataset.metadata, dataset.ids, asked).column  # refused before any work
    base, of = backbone_of(dataset, tree=tree, outgroup=outgroup), kind_of(dataset, of)
    found = memory.results.remember(
        ("traits", base.key, asked, of, seed),
        lambda: findings(base, read_trait(dataset.metadata, base.dataset.ids, asked), of, seed),
    )
    reporting.answer(f"{reporting.counted(found.significant, 'finding')}.", found)
    settings = {"trait": asked, "of": of, **base.settings, "simulations": SIMULATIONS, "seed": seed}
    reporting.compared(dataset, None, **settings)
    reporting.warn(*base.warnings, found.caveat)
    is_example = example.is_example(column, dataset.metadata[column])
    reporting.note(*found.trait.notes, example.NOTE * is_example, *base.notes, *found.notes)
    return found.table


@figure_job(options_of(traits), options_of(figures.figure, "shape"), formats=[*PICTURES, "zip"])
def trait_figure(
    dataset: Data,
    trait: Trait,
    group: Annotated[int | None, Option("Figures: this group. Default: the strongest.")] = None,
    *,
    labels: Annotated[bool | None, Option("Figures: name the tips. Default: up to 100.")] = None,
    **options: Any,
) -> Figure | str | bytes:
    """The tree with the trait beside one group of `traits`, or beside the strongest findings.

    It takes the options of `traits` and of `figure`.

    >>> "Phototroph" in metaphylo.trait_figure(metaphylo.load(preset="traits"), "Phototroph")
    True
    """
    traits(dataset, trait, **taken(options, options_of(traits)))
    found: Findings = reporting.listener.get().details
    columns, caption = _shown(found, group)
    reporting.note(caption)
    rows = found.table.iloc[columns]
    brackets = tuple(
        f"Group {n}, p = {p:.2g}" for n, p in zip(rows["group"], rows["p"], strict=True)
    )
    is_small = len(found.dataset) <= MOST_NAMED_TIPS
    return figures.of_analysis(
        found.dataset,
        replace(found.tree, title=found.trait.title),
        heatmap=replace(found.characters.only(columns), classes=brackets, notes=()),
        tracks=[_track(found)],
        labels=is_small if labels is None else labels,
        **options,
    )


def trait_titles(dataset: Dataset) -> dict[str, str]:
    """Each trait that can be asked for, with a title. Columns that cannot be tested come last."""
    ways = memory.results.remember(
        ("testable", dataset.digest), lambda: testable(dataset.metadata, dataset.ids)
    )
    titles = {
        asked: column + f": {asked[len(column) + 1 :]} against the rest" * (asked != column)
        for column, own in ways.items()
        for asked in own
    }
    return titles | {name: f"{name} (cannot be tested)" for name, own in ways.items() if not own}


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
