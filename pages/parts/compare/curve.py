"""The Pathways tab: the MMAL paper's curve of similarity against the number of pathways."""

import pandas as pd
import streamlit as st

from metaphylo.analyses.comparison.pathway_curve import (
    pathway_order,
    tree_on_pathways,
)
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.api import comparison, figures
from metaphylo.errors import some
from metaphylo.figures.scores import pathway_curve_chart
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import link, show, tree_view, widgets

_SCORES = {"cousin_similarity": "Cousin similarity", "clade_recovery": "Clade recovery"}


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    with st.container(horizontal=True):
        score = widgets.segments("score", "Score", _SCORES)
        orders = int(widgets.segments("orders", "Random orders", {n: n for n in ("3", "10", "30")}))
    curve = pd.concat(show.result(comparison.pathway_curve(dataset, r, orders)) for r in recipes)

    def clicked() -> None:
        for point in st.session_state["curve"].selection.points[:1]:
            link.put(point=f"{point['customdata'][0]},{round(point['x'])}")

    show.chart(
        pathway_curve_chart(curve, score),
        "Pathways are added in random order, first those that all organisms have. MMAL skips the "
        "rare ones. Bars are standard errors. Click a point to see its tree.",
        key="curve",
        on_select=clicked,
        selection_mode="points",
    )
    show.download("Curve", "pathway-curve.tsv", lambda: curve)

    points = {f"{m},{count}": rows for (m, count), rows in curve.groupby(["method", "pathways"])}
    rows = link.read("point", "", lambda text: points[text] if text else None)
    if rows is not None:
        typical = rows.iloc[(rows[score] - rows[score].mean()).abs().argmin()]
        recipe = next(each for each in recipes if each.method.name == typical["method"])
        _tree(dataset, recipe, int(typical["order"]), int(typical["pathways"]))


def _tree(dataset: Dataset, recipe: Recipe, order: int, count: int) -> None:
    pathways = pathway_order(dataset, recipe.seed, order)[:count]
    tree = tree_on_pathways(dataset, recipe, pathways)
    assert tree is not None  # it has a score
    title = f"{recipe.method.title} on {count} pathway{'s' * (count != 1)}"
    shown = AnnotatedTree(tree, title, recipe.method.shows_lengths)
    drawn = figures.figure(dataset, shown, figures.REFERENCE, width=tree_view.width())
    tree_view.show(drawn.value.drawing(), "point")
    names = some((dataset.catalogue.pathway_names.get(id_, id_) for id_ in pathways), 8)
    show.notes([f"The order whose score lies nearest the mean. Its pathways: {names}."])
