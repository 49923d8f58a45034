"""Predicting a trait for the organisms that have no value."""

from dataclasses import replace
from typing import Annotated, Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.modules.characters import DEFINED, TITLES
from metaphylo.analyses.phylogeny.backbone import AUTO, CIRCULAR, Backbone
from metaphylo.analyses.prediction.prediction import INTERVAL, prediction
from metaphylo.analyses.prediction.prediction import Prediction as Prediction
from metaphylo.analyses.traits.trait import read_trait
from metaphylo.api import figures, reporting
from metaphylo.api.arguments import SHARE, Data, Kind, ModuleShare, Outgroup, Seed, kind_of
from metaphylo.api.backbone import TreeChoice, backbone_of, or_weighted
from metaphylo.api.datasets import Trait, with_column
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of, taken
from metaphylo.api.pictures import PICTURES, Figure, figure_job
from metaphylo.api.reporting import counted
from metaphylo.errors import some
from metaphylo.figures.predictions import strips

TABLES = ("predictions", "accuracy", "genes")
NAMED = 5


@job()
def predict(
    dataset: Data,
    trait: Trait,
    table: Annotated[str, Option("What to list.", "TABLE", TABLES)] = "predictions",
    *,
    of: Kind = None,
    module_share: ModuleShare = SHARE,
    tree: TreeChoice = AUTO,
    outgroup: Outgroup = (),
    seed: Seed = 0,
) -> pd.DataFrame:
    """A trait for every organism, learnt from those that have a value.

    Those get the prediction of a model that never saw their clade. ``accuracy`` says how good
    such predictions are, and ``genes`` what they rest on.

    >>> found = metaphylo.predict(metaphylo.load(preset="traits"), "Phototroph")
    >>> int(found.loc["syn", "predicted"])
    1
    """
    dataset, asked = with_column(dataset, trait, "trait")
    real = dataset.select(each.id for each in dataset.organisms if not each.ancestor)
    read, of = read_trait(real.metadata, real.ids, asked), kind_of(dataset, of)
    known = real.select(read.values)
    base = backbone_of(known, tree=or_weighted(known, tree), outgroup=outgroup)
    found = memory.results.remember(
        ("prediction", dataset.digest, base.key, asked, of, seed, module_share),
        lambda: prediction(dataset, base, read, of, seed, module_share),
    )
    reporting.answer(found.accuracy.sentence, found)
    rule = {"module_share": module_share} if of in DEFINED else {}
    reporting.compared(dataset, None, trait=asked, of=of, **rule, **base.settings, seed=seed)
    unlike = found.organisms.index[found.organisms["unlike_training"]]
    _warn(found, base)
    if len(unlike):
        reporting.warn(
            f"The accuracy does not hold for {counted(len(unlike), 'genome')} unlike any that the "
            f"model was trained on: {some(unlike)}."
        )
    reporting.note(*_notes(found, TITLES[of]), *found.notes, *base.notes[:1])
    tables = found.organisms, found.accuracy.table(), found.characters
    chosen = tables[TABLES.index(table)].copy()
    chosen.attrs["is_predicted"] = True
    return chosen


@figure_job(
    options_of(predict, "of", "module_share", "tree", "outgroup", "seed"),
    options_of(figures.figure, "shape", "labels"),
    formats=[*PICTURES, "zip"],
)
def prediction_figure(dataset: Data, trait: Trait, **options: Any) -> Figure | str | bytes:
    """The tree with a strip of the known values, and one of those that `predict` gives the rest.

    >>> "predicted" in metaphylo.prediction_figure(metaphylo.load(preset="traits"), "Phototroph")
    True
    """
    asked = taken(options, options_of(predict))
    _, said = reporting.reported(predict, dataset, trait, **asked)
    found: Prediction = said.details
    tree = or_weighted(dataset, asked.get("tree", AUTO))
    base = backbone_of(dataset, tree=tree, outgroup=asked.get("outgroup", ()))
    reporting.listener.get().add(reporting.Report(said.answer, provenance=said.provenance))
    _warn(found, base)
    reporting.note(said.answer)
    tracks = strips(found.trait, found.organisms)
    subject = replace(base.annotated, title=found.trait.title)
    return figures.of_analysis(base.dataset, subject, tracks=tracks, **options)


def _warn(found: Prediction, base: Backbone) -> None:
    """The tree only says which clades to hold out, so one built from genes is not circular."""
    reporting.warn(found.accuracy.caveat, *(each for each in base.warnings if each != CIRCULAR))


def _notes(found: Prediction, kind: str) -> list[str]:
    rest = found.organisms[found.organisms["value"].isna()]["predicted"].dropna()
    trained = (
        f"The model was trained on {found.examples:,} organisms, in {found.accuracy.clades} clades."
    )
    if not len(rest):
        outcome = "Every organism has a value already."
    elif found.trait.classes:
        outcome = (
            f"It predicts the trait for {rest.sum():,} of the {len(rest):,} without a value. The "
            f"cut-off is a probability of {found.mean:.2f}, the trait's share among the known."
        )
    else:
        outcome = (
            f"It predicts the {len(rest):,} without a value, each with a range. Such ranges held "
            f"{INTERVAL:.0%} of the known values."
        )
    named = [
        f"{each.name or id_} ({'+' if each.weight > 0 else '−'})"
        for id_, each in zip(
            found.characters.index, found.characters.head(NAMED).itertuples(), strict=False
        )
    ]
    most = f"{len(found.characters):,} {kind}, most on " * (len(found.characters) > NAMED)
    rests = f"It rests on {most}{'; '.join(named)}."
    return [f"{trained} {outcome}", rests * bool(named)]
