"""MMAL's conserved modules, one pathway at a time."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.alignment import Aligned, maps
from metaphylo.api.reporting import reported
from pages.parts.conserved import controls
from pages.parts.frame import link, recipes, show, tree_view, widgets

CITRATE_CYCLE = "00020"
MOST_CELLS = 20_000


def section(dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menu = st.container()
        recipe = recipes.settings()["mmal"]
    with menu:
        pathway = widgets.choice("map", "Pathway", maps(dataset, recipe), CITRATE_CYCLE)
    settings = {"seed": recipe.seed, **dict(recipe.options)}
    table, said = reported(metaphylo.align_pathway, dataset, pathway, **settings)
    grid = st.container()

    st.subheader("One module in two organisms", anchor=False)
    pair = controls.pair(dataset)
    titles = {"scored": "The one that MMAL scores this pair on"}
    titles |= {str(number): f"Module {number}" for number in table["module"].unique()}
    chosen = widgets.choice("module", "Module", titles)
    wanted = int(chosen) if chosen.isdigit() else None
    figure, module, arrows = said.details.in_pair(pair, wanted, tree_view.width())
    tree_view.show(figure, "module")
    st.caption(
        f"Module {module}. Nodes are reactions, and an arrow leads to one that uses "
        "the product. Blue marks the largest connected part that both organisms have, with "
        f"{arrows} arrows."
    )
    show.download("Module as SVG", f"module-{module}.svg", lambda: figure)

    with grid:
        _grid(said.details, table, module)


def _grid(aligned: Aligned, table: pd.DataFrame, module: int) -> None:
    dataset, cells = aligned.dataset, ""
    if len(dataset) * len(table) > MOST_CELLS:
        show.info("The grid is too large to draw. Select fewer organisms.")
    else:
        cells = aligned.grid(module, tree_view.width())
        tree_view.show(cells, "grid", lambda _, clicked: link.put(module=str(clicked + 1)))
        st.caption(
            "Each column is a reaction of "
            f"{show.plain(dataset.organism(aligned.found.largest).name)}, which has the most in "
            "this pathway, with the reactions that MMAL aligns to it. MMAL's modules are groups of "
            "such columns, not KEGG modules. Click one to open it below."
        )
    with st.container(horizontal=True):
        show.download("Alignment as TSV", "alignment.tsv", lambda: table)
        if cells:
            show.download("Grid as SVG", "alignment.svg", lambda: cells)
