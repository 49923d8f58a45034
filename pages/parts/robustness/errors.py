"""The tree under errors. It reaches the screen first, and the replicates fill in behind it."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from metaphylo.analyses.robustness import kinds, summary, trials
from metaphylo.analyses.robustness.trials import Trial
from metaphylo.api import figures, robustness
from metaphylo.api.results import Result
from metaphylo.api.robustness import Experiment
from metaphylo.api.trees import tree as tree_of
from metaphylo.errors import InputError
from metaphylo.figures import palette, robustness_trees, trees
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import link, recipes, show, tree_view, widgets
from pages.parts.robustness import slider
from pages.parts.robustness.curves import Curves
from pages.parts.server import hosting, queue

RESTING_SECONDS = 0.25
"""How long the slider must rest before the charts follow. They cost more than the tree."""
NARROWEST_FOR_COUNT = 600


def replicates_setting() -> int:
    most = 30 if hosting.is_hosted() else 100
    return widgets.number(
        "tries", "Replicates", 1, most, trials.REPLICATES, st.number_input, width=130
    )


def section(dataset: Dataset, methods: list[Recipe]) -> None:
    trial, replicates = _settings(dataset, methods)
    trials.applicable_to(dataset, [trial.recipe], trial.kind)
    slider_place, verdict_place = st.container(), st.container(key="verdict")
    tree_place, splits_place = st.container(key="beside-tree").columns([2.1, 1])
    with tree_place:
        picture = _two_trees(dataset, trial)
    with slider_place:
        moved = slider.show(trial.rate)
    _prepare_next_steps(dataset, trial, pause=moved)

    shown = trials.outcome(dataset, trial)
    places = [splits_place.container(), *st.columns(2)]
    curves = Curves(dataset, methods, shown, replicates, verdict_place, places)
    with st.container(horizontal=True):
        curves.downloads()
        if picture:
            name = _file_name("perturbed-tree", trial, f"-replicate-{trial.replicate}.svg")
            show.download("The two trees (SVG)", name, lambda: figures.captioned(picture))
    link.publish()  # the address must not wait for the replicates
    curves.draw()
    queue.go_on_in_background()

    st.header(f"What survives at {kinds.percent(trial.rate)}", anchor=False)
    _survival(dataset, trial, replicates)

    curves.fill()


def _prepare_next_steps(dataset: Dataset, trial: Trial, pause: bool) -> None:
    """Builds the trees of the rates beside this one. While the slider moves, that is all we do."""
    end = time.monotonic() + RESTING_SECONDS * pause
    for rate in slider.beside(trial.rate) if len(dataset) <= trials.MOST_SIDE_BY_SIDE else ():
        with suppress(InputError):
            trials.tree(dataset, trial._replace(rate=rate))
    time.sleep(max(0, end - time.monotonic()))


def _file_name(content: str, trial: Trial, ending: str) -> str:
    return f"{content}-{trial.recipe.method.name}-{trial.kind}-{100 * trial.rate:g}pct{ending}"


def _described(trial: Trial) -> str:
    errors = kinds.KINDS[trial.kind].title.lower()
    return f"{trial.recipe.method.title}, with {errors} at a rate of {kinds.percent(trial.rate)}."


def _settings(dataset: Dataset, methods: list[Recipe]) -> tuple[Trial, int]:
    titles = {name: kind.title for name, kind in kinds.KINDS.items()}
    usual = kinds.kind_for(dataset)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipe = recipes.one_of(methods, "tested")
        kind = widgets.segments("errors", "Kind of error", titles, default=usual)
        replicates = replicates_setting()
        numbers = {str(number): str(number) for number in trials.numbered(replicates)}
        replicate = widgets.choice("try", "Replicate shown", numbers, width=130)
    return Trial(recipe, kind, slider.rate(), int(replicate)), replicates


def _original(dataset: Dataset, recipe: Recipe) -> trees.Panel:
    """Without lengths: the splits that break are the short branches, too short to see."""
    title = f"{recipe.method.title} without errors"
    return trees.Panel(tree_of(dataset, recipe).value.tree, title, lengths=False)


def _two_trees(dataset: Dataset, trial: Trial) -> Result[str] | None:
    original, rate = _original(dataset, trial.recipe), kinds.percent(trial.rate)
    try:
        errors: dict[str, Any] = {"kind": trial.kind, "replicate": trial.replicate}
        found = robustness.perturbed_tree(dataset, trial.recipe, rate=trial.rate, **errors)
    except InputError as error:
        show.warnings([f"With {rate} errors this replicate gives no tree. {error}"])
        return None
    perturbed, splits = show.result(found).tree, original.tree.splits
    scene = trees.Scene.of(dataset, tree_view.width("column"))
    title = f"With {rate} errors"
    if scene.width >= NARROWEST_FOR_COUNT:
        title += f": {len(splits & perturbed.splits):,} of {len(splits):,} splits kept"
    picture = robustness_trees.before_and_after(original, perturbed, title, scene)
    tree_view.show(picture, "perturbed", place="column")
    st.caption(
        f"{kinds.explained(trial.kind, trial.rate)} A split is a branch that parts the organisms "
        "into two groups: dashed ones are in only one of the trees. Branch lengths are not drawn."
    )
    return found.holding(picture).noting([_described(trial)])


def _survival(dataset: Dataset, trial: Trial, replicates: int) -> None:
    original = _original(dataset, trial.recipe)
    errors: dict[str, Any] = {"kind": trial.kind, "replicates": replicates}
    splits = robustness.split_survival(dataset, [trial.recipe], rate=trial.rate, **errors)
    moving = robustness.moving_organisms(dataset, [trial.recipe], rate=trial.rate, **errors).value
    outcomes = list(Experiment.of(dataset, [trial.recipe], rates=trial.rate, **errors).outcomes())
    tree_place, ranking_place = st.container(key="beside-survival").columns([2.1, 1])
    with tree_place:
        scene = trees.Scene.of(dataset, tree_view.width("column"))
        shares = summary.survival(original.tree, outcomes)
        picture = robustness_trees.by_survival(original, shares, scene)
        tree_view.show(picture, "survival", place="column")
        st.caption(
            f"The error-free tree, coloured by the share of {len(outcomes)} replicates that keep "
            "each split. Trust a group on a dashed branch least."
        )
        with st.container(horizontal=True):
            name, drawn = partial(_file_name, "split-survival", trial), splits.holding(picture)
            drawn = drawn.noting([_described(trial), f"{len(outcomes)} replicates."])
            show.download("This tree (SVG)", name(".svg"), lambda: figures.captioned(drawn))
            show.download("Splits (TSV)", name(".tsv"), lambda: splits.value)
    with ranking_place:
        _ranking(moving, scene, trial)


def _ranking(table: pd.DataFrame, scene: trees.Scene, trial: Trial) -> None:
    st.subheader("Organisms that move most", anchor=False)
    moved = table[table["branches_crossed"] > 0]
    if moved.empty:
        outcome = "gives a tree" if table["branches_crossed"].isna().all() else "moves an organism"
        st.caption(f"No replicate at this rate {outcome}.")
        return
    bar = st.column_config.ProgressColumn(
        format="%.2f", max_value=max(1.0, moved["branches_crossed"].max()), color=palette.BLUE
    )
    names = moved["organism"].map(scene.names)
    show.table(
        pd.DataFrame({"Organism": names, "Branches crossed": moved["branches_crossed"]}),
        column_config={"Branches crossed": bar},
    )
    st.caption(
        "How far the errors move an organism, on average, counted in branches of the error-free "
        "tree."
    )
    show.download("Organisms (TSV)", _file_name("moving-organisms", trial, ".tsv"), lambda: table)
