"""The trait predicted for organisms without a value. First comes how well that works."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import kind_of
from metaphylo.api.prediction import Prediction
from metaphylo.api.reporting import reported
from pages.parts.frame import kegg_links, options, show, tree_menus, tree_view
from pages.parts.traits import question

MOST_GENES = 100


def section(dataset: Dataset, asked: dict[str, Any]) -> None:
    asked = asked | question.kind(dataset, "Predict it from", "predict_of", kind_of(dataset, None))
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

    st.subheader("What the predictions rest on", anchor=False)
    genes = found.characters.head(MOST_GENES).reset_index()
    ids, id_column = kegg_links.ids(genes["id"])
    columns = {
        "weight": st.column_config.NumberColumn("Weight", format="%+.2g", width="small"),
        "name": st.column_config.TextColumn("Name", width="large"),
        "share": st.column_config.NumberColumn("Share of the model", format="percent", step=0.001),
        "id": id_column,
    }
    show.table(genes.assign(id=ids)[list(columns)], 320, column_config=columns)
    st.caption(
        "A positive weight raises the prediction for an organism that has it. A gene can predict "
        "a trait just by marking a clade: for evidence of a link, see “What goes with it”."
    )


def _accuracy(found: Prediction) -> None:
    st.subheader("How well it works on clades that it never saw", anchor=False)
    with st.container(horizontal=True, gap="medium"):
        for guess, score in found.accuracy.table().itertuples():
            title = "The model" if guess == "the model" else f"Guessing {guess}"
            st.metric(title, f"{score:.2f}", width="content", border=True)
    st.caption(
        "Balanced accuracy: the share of right calls, averaged over organisms with the trait and "
        "without it. Chance gives 0.5, and 1 is perfect."
        if found.trait.classes
        else "R²: the share of the number's variation that a guess explains. 1 is perfect."
    )


def _organisms(table: Any, is_class: bool) -> None:
    columns: dict[str, Any] = {"name": "Organism", "predicted": "Predicted", "value": "Known"}
    table = table.assign(is_known=table["value"].notna()).sort_values(
        ["is_known", "probability", "predicted"], ascending=[True, False, False]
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
    if table["unlike_training"].any():
        columns["unlike_training"] = st.column_config.CheckboxColumn("Unlike the training genomes")
    show.table(table[list(columns)], 390, column_config=columns)
    st.caption(
        "Organisms without a known value come first. The others are predicted by a model that "
        "never saw their clade."
    )
