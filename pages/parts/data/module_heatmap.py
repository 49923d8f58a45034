"""What the selected organisms can do: the heatmap of KEGG modules, and the tables to download."""

from functools import partial

import numpy as np
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.modules import most_columns
from metaphylo.api.reporting import reported
from metaphylo.api.tables import TITLES, kinds_in
from metaphylo.api.writing import SHARES
from pages.parts.frame import show, tree_menus, tree_view, widgets

_HEADINGS = {
    "name": "Enzyme",
    "completeness": "Present",
    "found": "Has",
    "missing": "Lacks",
    "genes": "Genes",
    "definition": "KEGG's definition",
}
_CLICKED = "clicked module"


def heatmap(chosen: Dataset) -> None:
    if not chosen.has_reactions:
        return
    st.header("What each organism can do", anchor=False)
    search = widgets.text(
        "module_search",
        "Find modules",
        placeholder="methanogen, denitrification, sulfate reduction, vitamins, K00399 …",
        help="A KEGG module is a short pathway with one job. Search by words of its name or class, "
        "or by the id of a module, a KO or a reaction. Put commas between several searches.",
    )
    with show.messages():
        _figure(chosen, search)
    _downloads(chosen, search)
    if clicked := st.session_state.pop(_CLICKED, None):
        _steps(chosen, *clicked)


def _figure(chosen: Dataset, search: str) -> None:
    width, total, part = tree_view.width(), len(chosen), 1
    if total > (most := most_columns(width)):
        starts = enumerate(range(0, total, most), 1)
        parts = {part: f"{start + 1:,} to {min(start + most, total):,}" for part, start in starts}
        label, key = (
            f"Organisms shown, of {total:,}",
            f"module columns {chosen.digest} {most} {search}",
        )
        part = st.selectbox(label, list(parts), format_func=parts.__getitem__, key=key, width=240)
    figure, said = reported(metaphylo.modules_figure, chosen, search, part=part, width=width)

    def clicked(row: int, column: int) -> None:
        if row < total and column < len(said.details.ids):
            st.session_state[_CLICKED] = said.details.ids[column], chosen.ids[row]

    show.report(said)
    tree_view.show(figure, "modules", clicked)
    st.caption(
        f"{said.answer} The number after a row counts the organisms in which the module is "
        "complete. Click a cell for its steps and genes."
    )


@st.dialog("Steps of a module", width="large")
def _steps(chosen: Dataset, module: str, organism: str) -> None:
    steps, said = reported(metaphylo.module_steps, chosen, module, organism)
    st.markdown(f"**{show.plain(said.answer.replace('=>', '→'))}**")
    present = [
        "not known" if np.isnan(share) else f"{share:.0%}" for share in steps["completeness"]
    ]
    shown = steps.assign(completeness=present).rename(columns=_HEADINGS).rename_axis("Step")
    st.table(shown.loc[:, (shown != "").any()].map(show.plain))
    show.notes(said.notes)
    st.link_button(f"{module} at KEGG", f"https://www.kegg.jp/module/{module}")


def _downloads(chosen: Dataset, search: str) -> None:
    with st.container(horizontal=True):
        show.download("These modules", "shown.tsv", partial(metaphylo.modules, chosen, search))
        tree_menus.pictures("Heatmap", "modules", partial(metaphylo.modules_figure, chosen, search))
        for kind in kinds_in(chosen):
            show.download(f"All {TITLES[kind]}", f"{kind}.tsv", partial(_table, chosen, kind))


def _table(chosen: Dataset, kind: str) -> str:
    return SHARES.write(metaphylo.table(chosen, kind), "tsv")
