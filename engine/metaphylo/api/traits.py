"""Which metabolism goes with a trait, beyond common descent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd

from metaphylo import memory
from metaphylo.analyses.modules.biased import keeping_biased
from metaphylo.analyses.modules.characters import DEFINED as DEFINED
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
from metaphylo.api.arguments import SHARE, Data, Kind, ModuleShare, Outgroup, Seed, kind_of
from metaphylo.api.backbone import TreeChoice, backbone_of, or_weighted
from metaphylo.api.datasets import Trait, with_column
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of, taken
from metaphylo.api.pictures import PICTURES, Figure, figure_job
from metaphylo.api.prediction import predict, prediction_figure
from metaphylo.errors import InputError
from metaphylo.figures.colouring import by_column
from metaphylo.figures.trees.tracks import Bars, Track
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import mixing_note

FEW = 5
MOST_COLUMNS = 24
MOST_NAMED_TIPS = 100


@job()
def traits(
    dataset: Data,
    trait: Trait,
    *,
    table: Annotated[
        str, Option("The test, or what `predict` gives.", "TABLE", ("findings", "predictions"))
    ] = "findings",
    of: Kind = None,
    covariates: Annotated[
        str | Sequence[str],
        Option("Columns of the metadata to allow for, such as habitat.", "COLUMNS", repeats=True),
    ] = (),
    genome_size: Annotated[
        bool | None, Option("Allow for genome size. Default: where it follows the trait closely.")
    ] = None,
    module_share: ModuleShare = SHARE,
    tree: TreeChoice = AUTO,
    outgroup: Outgroup = (),
    seed: Seed = 0,
) -> pd.DataFrame:
    """What goes with a trait, strongest first. The trait may also be a Series, by organism.

    Findings have a false discovery rate ``q`` of 0.05 or less; ``p`` is the stricter chance of any
    false one. Both allow for the tree. Ids of one pattern share a ``group``.

    >>> found = metaphylo.traits(metaphylo.load(preset="traits"), "Phototroph")
    >>> bool(found["p"].iloc[0] <= 0.05)
    True
    """
    if table == "predictions":
        return predict(
            dataset,
            trait,
            of=of,
            module_share=module_share,
            tree=tree,
            outgroup=outgroup,
            seed=seed,
        )
    dataset, asked = with_column(dataset, trait, "trait")
    column = read_trait(dataset.metadata, dataset.ids, asked).column  # refused before any work
    base = backbone_of(dataset, tree=or_weighted(dataset, tree), outgroup=outgroup)
    of = kind_of(dataset, of)
    own = _columns(dataset, covariates)
    if column.casefold() in (each.casefold() for each in own):
        raise InputError(f"{column!r} is the trait, so it cannot also be a covariate")
    found = memory.results.remember(
        ("traits", base.key, asked, of, own, genome_size, seed, module_share),
        lambda: findings(base, asked, of, own, genome_size, seed, module_share),
    )
    reporting.answer(_answer(found), found)
    settings = {"trait": asked, "of": of, **base.settings, "simulations": SIMULATIONS, "seed": seed}
    settings |= {"covariates": ",".join(own)} if own else {}
    settings |= {} if genome_size is None else {"genome_size": genome_size}
    settings |= {"module_share": module_share} if of in DEFINED else {}
    reporting.record(dataset, **settings)
    reporting.warn(mixing_note(keeping_biased(dataset)), *base.warnings, *found.warnings)
    is_example = example.is_example(column, dataset.metadata[column])
    reporting.note(*found.trait.notes, example.NOTE * is_example, *base.notes, *found.notes)
    return found.table


@figure_job(options_of(traits), options_of(figures.figure, "shape"), formats=[*PICTURES, "zip"])
def trait_figure(
    dataset: Data,
    trait: Trait,
    group: Annotated[int | None, Option("Figures: this group. Default: the findings.")] = None,
    *,
    labels: Annotated[bool | None, Option("Figures: name the tips. Default: up to 100.")] = None,
    **options: Any,
) -> Figure | str | bytes:
    """The tree with the trait beside one group of `traits`, or beside the strongest findings.

    It takes the options of `traits` and of `figure`.

    >>> "Phototroph" in metaphylo.trait_figure(metaphylo.load(preset="traits"), "Phototroph")
    True
    """
    if options.pop("table", None) == "predictions":
        return prediction_figure(dataset, trait, labels=labels is not False, **options)
    traits(dataset, trait, **taken(options, options_of(traits)))
    found: Findings = reporting.listener.get().details
    columns, caption = _shown(found, group)
    reporting.caption(caption)
    rows = found.table.iloc[columns]
    brackets = tuple(map(_bracket, rows["group"], rows["p"], rows["q"]))
    heatmap = replace(found.characters.only(columns), classes=brackets, notes=(), completeness=None)
    is_small = len(found.dataset) <= MOST_NAMED_TIPS
    return figures.of_analysis(
        found.dataset,
        replace(found.tree, title=found.trait.title),
        heatmap=heatmap if columns else None,
        tracks=[_track(found)],
        labels=is_small if labels is None else labels,
        **options,
    )


def trait_titles(dataset: Dataset) -> dict[str, str]:
    """Each trait that can be asked for, with a title. Columns that cannot be tested come last.

    Those with a few values come first: one with many may well hold ids, or a genome's statistics.
    """
    columns = sorted(dataset.metadata.items(), key=lambda each: len({*each[1].values()}) > FEW)
    ways = memory.results.remember(
        ("testable", dataset.digest), lambda: testable(dict(columns), dataset.ids)
    )
    titles = {
        asked: column + f": {asked[len(column) + 1 :]} against the rest" * (asked != column)
        for column, own in ways.items()
        for asked in own
    }
    return titles | {name: f"{name} (cannot be tested)" for name, own in ways.items() if not own}


def _columns(dataset: Dataset, given: str | Sequence[str]) -> tuple[str, ...]:
    """Commas part names, unless they belong to a column's own."""
    texts = [given] if isinstance(given, str) else given
    parts = (p for text in texts for p in ([text] if text in dataset.metadata else text.split(",")))
    return tuple(sorted({part.strip() for part in parts} - {""}))


def _answer(found: Findings) -> str:
    answer = f"{reporting.counted(found.significant, 'finding')} at q ≤ {LEVEL}"
    if (ids := int((found.table["q"] <= LEVEL).sum())) > found.significant:
        answer += f" ({ids:,} {TITLES[found.characters.of]})"
    strict = f", and {found.groups_within_level('p'):,} at the stricter p ≤ {LEVEL}"
    return f"{answer}{strict * bool(found.significant)}."


def _bracket(group: int, p: float, q: float) -> str:
    if q > LEVEL:
        return f"Group {group}, no finding (q = {q:.2g})"
    return f"Group {group}, q = {q:.2g}" + " *" * (p <= LEVEL)


def _shown(found: Findings, group: int | None) -> tuple[list[int], str]:
    """The rows of the table to draw, and a sentence on them."""
    groups = found.table["group"].to_numpy()
    if group is None:
        count = min(found.significant, MOST_COLUMNS // 2)
        rows = np.unique(groups, return_index=True)[1][:count]
        caption = f"The figure shows the {count} strongest findings, each by one of its members."
        if count < 2:
            caption = "" if count else "There is no finding, so the figure shows the trait alone."
    elif len(rows := np.flatnonzero(groups == group)):
        caption = f"The figure shows {MOST_COLUMNS} of the group's {len(rows):,} members."
        rows, caption = rows[:MOST_COLUMNS], caption * (len(rows) > MOST_COLUMNS)
    else:
        raise InputError(f"There is no group {group}: they are numbered from 1 to {groups[-1]:,}")
    is_starred = bool((found.table["p"].iloc[rows] <= LEVEL).any())
    return rows.tolist(), (caption + f" * marks p ≤ {LEVEL}." * is_starred).strip()


def _track(found: Findings) -> Track:
    trait = found.trait
    if not trait.classes:
        return Bars(trait.column, dict(trait.values))
    return by_column(
        trait.title, {id_: "yes" if value else "no" for id_, value in trait.values.items()}
    )
