"""The Two organisms tab: what their distance is made of, and what only one of them can do."""

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import Recipe
from metaphylo.api.charts import breakdown_chart
from metaphylo.api.labels import short_names
from metaphylo.api.reporting import reported
from pages.parts.frame import evidence, kegg_links, recipes, selection, show, widgets


def tab(dataset: Dataset, available: list[Recipe]) -> None:
    titles = selection.titles(dataset)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = widgets.choice("first", "First organism", titles, "eco")
        others = {id_: title for id_, title in titles.items() if id_ != first}
        second = widgets.choice("second", "Second organism", others, "bsu")
        recipe = recipes.one_of(available, "by")
    names = short_names([dataset.organism(first), dataset.organism(second)])
    _distance(dataset, recipe, first, second, names)
    if evidence.kinds(dataset):
        _modules(dataset, first, second, names)


def _distance(
    dataset: Dataset, recipe: Recipe, first: str, second: str, names: dict[str, str]
) -> None:
    parts, said = reported(metaphylo.explain, dataset, first, second, recipe)
    distance = metaphylo.distances(dataset, recipe).loc[first, second]
    st.subheader(f"{recipe.method.title} distance {distance:.3f}", anchor=False)
    if parts.empty:
        st.markdown("This method sees no difference between the two.")
        return
    show.report(said)
    if parts["value"].nunique() > 1:
        show.chart(breakdown_chart(dataset, parts), "")
    ids, id_column = kegg_links.ids(parts.index)
    table = parts.assign(id=ids, only_in=parts["only_in"].map(names).fillna(""))
    unit = parts.attrs["unit"]
    columns = {
        "name": unit[0].upper() + unit[1:],
        "value": st.column_config.NumberColumn(parts.attrs["value"], format="%.3g"),
        "only_in": "Only in",
        "id": id_column,
    }
    show.table(table[list(columns)], 320, column_config=columns)
    show.download("Table", "distance-parts.tsv", lambda: parts)


def _modules(dataset: Dataset, first: str, second: str, names: dict[str, str]) -> None:
    st.subheader("What only one of them can do", anchor=False)
    of = widgets.segments("module_kind", "Show", evidence.kinds(dataset))
    modules = show.result(
        metaphylo.explain, dataset, first, second, of=of, module_share=evidence.share()
    )
    if modules.empty:
        return
    completeness = {
        column: st.column_config.ProgressColumn(
            names[id_], min_value=0, max_value=1, format="percent", color="blue"
        )
        for column, id_ in (("first", first), ("second", second))
    }
    columns = {
        "name": of[:-1].capitalize(),
        "only_in": "Only in",
        **completeness,
        "evidence": st.column_config.TextColumn("Its steps in the other", width="large"),
        **({"id": kegg_links.column()} if of == "modules" else {}),
    }
    table = modules.round(2).assign(
        id=modules.index.map(kegg_links.url), only_in=modules["only_in"].map(names)
    )
    show.table(table[list(columns)], 400, column_config=columns)
    show.download(of.capitalize(), f"{of[:-1]}-differences.tsv", lambda: modules)
