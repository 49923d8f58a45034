"""The trait predicted for organisms without a value. First comes how well that works."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.options import options_of
from metaphylo.api.prediction import Prediction
from metaphylo.api.reporting import reported
from pages.parts.frame import kegg_links, options, show, tree_menus, tree_view

MOST_GENES = 100


def section(dataset: Dataset, question: dict[str, Any]) -> None:
    asked = {
        name: value for name, value in question.items() if name in options_of(metaphylo.predict)
    }
    table, said = reported(metaphylo.predict, dataset, **asked)
    found: Prediction = said.details
    _accuracy(found)
    show.report(said)

    st.subheader("Predictions", anchor=False)
    _organisms(table.reset_index(), bool(found.trait.classes))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shape = options.control(metaphylo.prediction_figure, "shape", "Shape")
        draw: partial[Any] = partial(metaphylo.prediction_figure, dataset, **asked, **shape)
        with tree_menus.downloads(draw, "predictions"):
            for name in ("predictions", "accuracy", "genes"):
                make = partial(metaphylo.predict, dataset, table=name, **asked)
                show.download(f"{name.capitalize()} (TSV)", f"predict-{name}.tsv", make)
    with show.messages():
        tree_view.show(draw(width=tree_view.width()), "predictions")
        st.caption("The second strip holds predictions. They are never used in a test.")

    st.subheader("What the predictions rest on", anchor=False)
    genes = found.characters.head(MOST_GENES).reset_index()
    columns = {
        "name": st.column_config.TextColumn("Name", width="large"),
        "weight": st.column_config.NumberColumn("Weight", format="%+.2g"),
        "share": st.column_config.NumberColumn("Share of the model", format="percent"),
        "id": kegg_links.column(),
    }
    shown = genes.assign(id=genes["id"].map(kegg_links.url))[list(columns)]
    show.table(shown, 320, column_config=columns)
    st.caption(
        "Having one with a positive weight raises the prediction. A gene can predict a trait "
        "without causing it, so these are no findings."
    )


def _accuracy(found: Prediction) -> None:
    st.subheader("How well it works on clades that it never saw", anchor=False)
    with st.container(horizontal=True, gap="medium"):
        for guess, score in found.accuracy.table().itertuples():
            st.metric(guess.capitalize(), f"{score:.2f}", width="content", border=True)
    st.caption(
        "Balanced accuracy: the share of right calls, averaged over organisms with the trait and "
        "without it. Chance gives 0.5, and 1 is perfect."
        if found.trait.classes
        else "R²: the share of the number's variation that a guess explains. 1 is perfect."
    )


def _organisms(table: Any, is_class: bool) -> None:
    columns: dict[str, Any] = {"name": "Organism", "value": "Known", "predicted": "Predicted"}
    table = table.sort_values("predicted", ascending=False).sort_values(
        "value", na_position="first", kind="stable"
    )
    if is_class:
        words = {
            name: table[name].map({1: "yes", 0: "no"}).fillna("") for name in ("value", "predicted")
        }
        table = table.assign(**words)
        columns["probability"] = st.column_config.ProgressColumn(
            "Probability of the trait", min_value=0, max_value=1, format="%.3f"
        )
    else:
        columns |= {"low": "From", "high": "To"}
    columns["unlike_training"] = st.column_config.CheckboxColumn("Unlike the training genomes")
    show.table(table[list(columns)], 390, column_config=columns)
    st.caption("An organism with a known value is predicted by a model that never saw its clade.")
