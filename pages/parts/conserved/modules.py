"""MMAL's conserved modules, one pathway at a time."""

import streamlit as st

from metaphylo.analyses.conserved import modules
from metaphylo.figures.conserved.modules import alignment_grid, module_figure
from metaphylo.methods import mmal
from metaphylo.model.dataset import Dataset
from pages.parts.conserved import controls
from pages.parts.frame import link, recipes, show, tree_view, widgets

CITRATE_CYCLE = "00020"
MOST_CELLS = 20_000


def section(dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menu = st.container()
        recipe = recipes.settings()["mmal"]
    with menu:
        pathway = widgets.choice("map", "Pathway", modules.maps(dataset, recipe), CITRATE_CYCLE)
    alignment = modules.alignment(dataset, pathway, recipe)
    grid = st.container()

    st.subheader("One module in two organisms", anchor=False)
    pair = controls.pair(dataset)
    count = int(alignment.modules.max()) + 1
    titles = {"scored": "The one that MMAL scores this pair on"}
    titles |= {str(number): f"Module {number}" for number in range(1, count + 1)}
    chosen = widgets.choice("module", "Module", titles)
    comparison = mmal.compare_module(
        alignment, *pair, int(chosen) - 1 if chosen.isdigit() else None
    )
    figure = module_figure(dataset, alignment, comparison, pair, tree_view.width())
    tree_view.show(figure, "module")
    st.caption(
        f"Module {comparison.module + 1}. Nodes are reactions, and an arrow leads to one that uses "
        "the product. Blue marks the largest connected part that both organisms have, with "
        f"{len(comparison.largest_common)} arrows."
    )
    show.download("Module as SVG", f"module-{comparison.module + 1}.svg", lambda: figure)

    with grid:
        _grid(dataset, alignment, comparison.module)


def _grid(dataset: Dataset, alignment: mmal.Alignment, module: int) -> None:
    cells = ""
    if len(dataset) * len(alignment.nodes) > MOST_CELLS:
        st.info("The grid is too large to draw: select fewer organisms.", icon=":material/info:")
    else:
        cells = alignment_grid(dataset, alignment, module, tree_view.width())
        tree_view.show(cells, "grid", lambda _, clicked: link.put(module=str(clicked + 1)))
        st.caption(
            "Each column is a reaction of "
            f"{show.plain(dataset.organism(alignment.largest).name)}, which has the most in this "
            "pathway, with the reactions that MMAL aligns to it. MMAL's modules are groups of such "
            "columns, not KEGG modules. Click one to open it below."
        )
    with st.container(horizontal=True):
        show.download("Alignment as TSV", "alignment.tsv", lambda: modules.table(alignment))
        if cells:
            show.download("Grid as SVG", "alignment.svg", lambda: cells)
