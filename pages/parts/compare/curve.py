"""The Pathways tab: the MMAL paper's curve of similarity against the number of pathways."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api import charts
from metaphylo.api.arguments import Recipe
from metaphylo.api.figures import REFERENCE
from pages.parts.frame import link, show, tree_view, widgets

_SCORES = {"cousin_similarity": "Cousin similarity", "clade_recovery": "Clade recovery"}


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    with st.container(horizontal=True):
        score = widgets.segments("score", "Score", _SCORES)
        orders = int(widgets.segments("orders", "Random orders", {n: n for n in ("3", "10", "30")}))
    curve = pd.concat(show.result(metaphylo.pathway_curve, dataset, r, orders) for r in recipes)

    def clicked() -> None:
        for point in st.session_state["curve"].selection.points[:1]:
            link.put(point=f"{point['customdata'][0]},{round(point['x'])}")

    show.chart(
        charts.pathway_curve_chart(curve, score),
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
    tree, names = charts.tree_of_point(dataset, recipe, order, count)
    tree_view.show(metaphylo.figure(dataset, tree, REFERENCE, width=tree_view.width()), "point")
    show.notes([f"The order whose score lies nearest the mean. Its pathways: {names}."])
