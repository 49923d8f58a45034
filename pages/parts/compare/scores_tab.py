"""The Scores tab: the trees against the reference, as a whole and taxon by taxon."""

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from metaphylo.api.charts import rank_chart, score_chart
from pages.parts.frame import show


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    scores = metaphylo.compare(dataset, recipes).reset_index()
    if scores["clade_recovery"].notna().any():
        show.chart(
            score_chart(scores),
            "Clade recovery is the share of the reference's groups that a tree finds. Cousin "
            "similarity, the MMAL paper's score, asks whether close relatives are equally close in "
            "both trees. Robinson–Foulds counts the branches that only one of the trees has; since "
            "a taxonomy leaves many branches undecided, no tree gets below the dashed line.",
        )
        show.download("Scores", "scores.tsv", lambda: scores)
    else:
        st.info(
            "There is nothing to score these trees against. That takes four or more organisms, "
            "which the taxonomy or your own tree divides into groups. Strains of one species form "
            "no groups: add other organisms on the Data page, or upload your own tree there.",
            icon=":material/info:",
        )

    names = [recipe.method.name for recipe in recipes]
    taxa = show.result(metaphylo.named_taxa, dataset, recipes).reset_index()
    if taxa.empty:
        return
    st.header("Named taxa", anchor=False)
    show.chart(
        rank_chart(taxa, names),
        "The share of each rank's taxa that a tree keeps whole, with their number in brackets.",
    )
    columns = {"taxon": "Taxon", "rank": "Rank", "organisms": "Organisms"}
    columns |= {recipe.method.name: recipe.method.title for recipe in recipes}
    marks = {name: taxa[name].map({True: "✓ whole", False: "split"}) for name in names}
    show.table(taxa.assign(**marks), column_config=columns)
    st.caption("A taxon is whole when one branch cuts off all of its organisms and no other.")
