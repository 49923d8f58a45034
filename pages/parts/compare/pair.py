"""The Two organisms tab: what their distance is made of."""

import streamlit as st

from metaphylo.api import comparison, trees
from metaphylo.figures.distances import breakdown_chart
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from pages.parts.frame import kegg_links, recipes, selection, show, widgets


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    titles = selection.titles(dataset)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = widgets.choice("first", "First organism", titles, "eco")
        others = {id_: title for id_, title in titles.items() if id_ != first}
        second = widgets.choice("second", "Second organism", others, "bsu")
        recipe = recipes.one_of(available, "by")
    explained = comparison.explain(dataset, first, second, recipe)
    parts, matrix = explained.value, trees.distances(dataset, recipe).value.matrix
    distance = matrix[dataset.row(first), dataset.row(second)]
    st.subheader(f"{recipe.method.title} distance {distance:.3f}", anchor=False)
    if parts.empty:
        st.markdown("This method sees no difference between the two.")
        return
    if parts["value"].nunique() > 1:
        show.chart(breakdown_chart(dataset, parts), "")
    show.result(explained)
    table = parts.assign(
        id=parts.index.map(kegg_links.url),
        only_in=parts["only_in"].map(lambda id_: titles.get(id_, "")),
    )
    columns = {
        "name": parts.attrs["unit"].capitalize(),
        "value": st.column_config.NumberColumn(parts.attrs["value"], format="%.4g"),
        "only_in": "Only in",
        "id": kegg_links.column(),
    }
    show.table(table[list(columns)], column_config=columns)
    show.download("Table", "distance-parts.tsv", lambda: parts)
