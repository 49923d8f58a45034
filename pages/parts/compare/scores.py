"""The Scores tab: the trees against the reference, as a whole and taxon by taxon."""

import streamlit as st

from metaphylo import memory
from metaphylo.analyses.comparison.scoring import compare
from metaphylo.analyses.comparison.taxa import kept_whole
from metaphylo.analyses.phylogeny import inference
from metaphylo.figures.scores import rank_chart, score_chart
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import show


def tab(dataset: Dataset, recipes: list[Recipe]) -> None:
    result = compare(dataset, recipes)
    if result.table["clade_recovery"].notna().any():
        show.chart(
            score_chart(result.table),
            "Clade recovery is the share of the reference's splits that a tree has; cousin "
            "similarity is the MMAL paper's score. Robinson–Foulds also counts the splits that "
            "the taxonomy leaves open, so no resolved tree gets below the dashed line.",
        )
        show.download("Scores", "scores.tsv", lambda: result.table)

    trees = {recipe.method.name: inference.tree(dataset, recipe) for recipe in result.recipes}
    key = ("taxa kept", dataset.digest, *result.recipes)
    taxa = memory.results.remember(key, lambda: kept_whole(dataset, trees))
    if taxa.empty:
        return
    st.header("Named taxa", anchor=False)
    show.chart(
        rank_chart(taxa, list(trees)),
        "The share of each rank's taxa that a tree keeps whole, with their number in brackets.",
    )
    columns = {"taxon": "Taxon", "rank": "Rank", "organisms": "Organisms"}
    columns |= {recipe.method.name: recipe.method.title for recipe in result.recipes}
    marks = {name: taxa[name].map({True: "✓ whole", False: "split"}) for name in trees}
    show.table(taxa.assign(**marks), column_config=columns)
    st.caption("A taxon is whole when one branch cuts off all of its organisms and no other.")
