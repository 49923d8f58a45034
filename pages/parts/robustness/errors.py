"""The tree under errors. It reaches the screen first, and the replicates fill in behind it."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset, Figure, InputError
from metaphylo.api.arguments import Recipe
from metaphylo.api.curves import (
    MOST_SIDE_BY_SIDE,
    Curves,
    Trial,
    explained,
    felt,
    kind_for,
    percent,
)
from metaphylo.api.labels import short_names
from metaphylo.api.reporting import reported
from metaphylo.api.robustness import planned
from pages.parts.frame import link, options, recipes, show, tree_view, widgets
from pages.parts.robustness import slider
from pages.parts.robustness.curves import Charts
from pages.parts.server import hosting, queue

RESTING_SECONDS = 0.25
"""How long the slider must rest before the charts follow. They cost more than the tree."""


def replicates_setting() -> int:
    most = 30 if hosting.is_hosted() else 100
    box: dict[str, Any] = {"most": most, "widget": st.number_input, "width": 130}
    chosen = options.control(metaphylo.robustness, "replicates", "Replicates", "tries", **box)
    return chosen["replicates"]


def section(dataset: Dataset, methods: list[Recipe]) -> None:
    trial, replicates = _settings(dataset, methods)
    planned(dataset, [trial.recipe], trial.kind, trial.rate, 1)  # refused before anything is drawn
    slider_place, verdict_place = st.container(), st.container(key="verdict")
    tree_place, splits_place = st.container(key="beside-tree").columns([2.1, 1])
    with tree_place:
        has_tree = _two_trees(dataset, trial)
    with slider_place:
        moved = slider.show(trial.rate)
    _prepare_next_steps(dataset, trial, pause=moved)

    places = [splits_place.container(), *st.columns(2)]
    curves = Charts(Curves(dataset, methods, trial, replicates), verdict_place, places)
    with st.container(horizontal=True):
        curves.downloads(download_place := st.empty())
        if has_tree:
            name = _file_name("perturbed-tree", trial, f"-replicate-{trial.replicate}.svg")
            show.download("The two trees (SVG)", name, partial(_perturbed, dataset, trial))
    link.publish()  # the address must not wait for the replicates
    curves.draw()
    queue.go_on_in_background()

    st.header(f"What survives at {percent(trial.rate)}", anchor=False)
    _survival(dataset, trial, replicates)

    if not curves.curves.is_complete:
        curves.fill()
        curves.downloads(download_place)


def _prepare_next_steps(dataset: Dataset, trial: Trial, pause: bool) -> None:
    """Builds the trees of the rates beside this one. While the slider moves, that is all we do."""
    end = time.monotonic() + RESTING_SECONDS * pause
    for rate in slider.beside(trial.rate) if len(dataset) <= MOST_SIDE_BY_SIDE else ():
        with suppress(InputError):
            metaphylo.perturbed_tree(dataset, **_arguments(trial._replace(rate=rate)))
    time.sleep(max(0, end - time.monotonic()))


def _file_name(content: str, trial: Trial, ending: str) -> str:
    return f"{content}-{trial.recipe.method.name}-{trial.kind}-{100 * trial.rate:g}pct{ending}"


def _arguments(trial: Trial) -> dict[str, Any]:
    return dict(zip(["method", "kind", "rate", "replicate"], trial, strict=True))


def _perturbed(dataset: Dataset, trial: Trial, **look: Any) -> Figure:
    return metaphylo.perturbed_figure(dataset, **_arguments(trial), **look)


def _settings(dataset: Dataset, methods: list[Recipe]) -> tuple[Trial, int]:
    """Only methods and kinds that suit the data are offered, so earlier choices give way."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipe = recipes.one_of([each for each in methods if felt(dataset, each)], "tested", "rdl")
        kind = widgets.segments("errors", "Kind of error", felt(dataset, recipe), kind_for(dataset))
        replicates = replicates_setting()
        numbers = {str(number): str(number) for number in range(1, replicates + 1)}
        replicate = widgets.choice("try", "Replicate shown", numbers, width=130)
    return Trial(recipe, kind, slider.rate(), int(replicate)), replicates


def _two_trees(dataset: Dataset, trial: Trial) -> bool:
    """Whether the errors leave a tree to show."""
    try:
        figure, said = reported(_perturbed, dataset, trial, width=tree_view.width("column"))
    except InputError as error:
        show.warnings([f"With {percent(trial.rate)} errors this replicate gives no tree. {error}"])
        return False
    show.warnings_of(said)
    tree_view.show(figure, "perturbed", place="column")
    st.caption(
        f"{explained(dataset, trial.kind, trial.rate)} A split is a branch that parts the "
        "organisms into two groups: dashed ones are in only one of the trees. Branch lengths are "
        "not drawn."
    )
    return True


def _survival(dataset: Dataset, trial: Trial, replicates: int) -> None:
    errors: dict[str, Any] = {"kind": trial.kind, "rate": trial.rate, "replicates": replicates}
    draw: partial[Any] = partial(metaphylo.survival_figure, dataset, [trial.recipe], **errors)
    tree_place, ranking_place = st.container(key="beside-survival").columns([2.1, 1])
    with tree_place:
        tree_view.show(draw(width=tree_view.width("column")), "survival", place="column")
        st.caption(
            f"The error-free tree, coloured by the share of {replicates} replicates that keep "
            "each split. Trust a group on a dashed branch least."
        )
        with st.container(horizontal=True):
            name = partial(_file_name, "split-survival", trial)
            splits = partial(metaphylo.split_survival, dataset, [trial.recipe], **errors)
            show.download("This tree (SVG)", name(".svg"), draw)
            show.download("Splits (TSV)", name(".tsv"), splits)
    with ranking_place:
        _ranking(dataset, metaphylo.moving_organisms(dataset, [trial.recipe], **errors), trial)


def _ranking(dataset: Dataset, table: pd.DataFrame, trial: Trial) -> None:
    st.subheader("Organisms that move most", anchor=False)
    moved = table[table["branches_crossed"] > 0]
    if moved.empty:
        outcome = "gives a tree" if table["branches_crossed"].isna().all() else "moves an organism"
        st.caption(f"No replicate at this rate {outcome}.")
        return
    bar = st.column_config.ProgressColumn(
        format="%.2f", max_value=max(1.0, moved["branches_crossed"].max()), color="blue"
    )
    names = moved["organism"].map(short_names(dataset.organisms))
    show.table(
        pd.DataFrame({"Organism": names, "Branches crossed": moved["branches_crossed"]}),
        column_config={"Branches crossed": bar},
    )
    st.caption(
        "How far the errors move an organism, on average, counted in branches of the error-free "
        "tree."
    )
    show.download("Organisms (TSV)", _file_name("moving-organisms", trial, ".tsv"), lambda: table)
