"""What the selected organisms can do: the heatmap of KEGG modules, and the tables to download."""

from functools import partial

import numpy as np
import streamlit as st

from metaphylo.analyses.modules.characters import TITLES, Characters
from metaphylo.api import modules
from metaphylo.figures import modules as figure
from metaphylo.model.dataset import Dataset
from pages.parts.frame import show, tree_view, widgets

MOST_FOUND = 80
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
        _figure(chosen, show.result(modules.shown_modules(chosen, search)), bool(search.strip()))
    _downloads(chosen, search)
    if clicked := st.session_state.pop(_CLICKED, None):
        _steps(chosen, *clicked)


def _figure(chosen: Dataset, found: Characters, searched: bool) -> None:
    if not found.ids:
        st.info("These organisms have no step of any module.", icon=":material/info:")
        return
    if len(found.ids) > MOST_FOUND:
        st.caption(f"The first {MOST_FOUND} of {len(found.ids)} modules. Add a word to find fewer.")
        found = found.only(range(MOST_FOUND))
    width = tree_view.width()
    rows = sorted(range(len(chosen)), key=lambda row: chosen.organisms[row].lineage)
    order = "taxonomic order"
    if len(rows) > (most := figure.most_columns(width)):
        if searched:
            best = np.nan_to_num(found.values, nan=-1).max(axis=1)
            rows, order = sorted(rows, key=lambda row: -best[row]), "order of completeness"
        parts = {s: f"{s + 1:,} to {min(s + most, len(rows)):,}" for s in range(0, len(rows), most)}
        label = f"Organisms shown, of {len(rows):,}"
        key = f"module columns {chosen.digest} {most} {found.ids}"
        start = st.selectbox(label, list(parts), format_func=parts.__getitem__, key=key, width=240)
        rows = rows[start : start + most]

    def clicked(row: int, column: int) -> None:
        if row < len(chosen) and column < len(found.ids):
            st.session_state[_CLICKED] = found.ids[column], chosen.ids[row]

    tree_view.show(figure.module_heatmap(chosen, found, rows, width), "modules", clicked)
    st.caption(
        ("" if searched else "These are the modules in which the organisms differ most. ")
        + f"Organisms stand in {order}, and the number after a row counts those in which the "
        "module is complete. Click a cell for its steps and genes."
    )


@st.dialog("Steps of a module", width="large")
def _steps(chosen: Dataset, module: str, organism: str) -> None:
    found = modules.module_steps(chosen, module, organism)
    verdict, *notes = found.notes
    st.markdown(f"**{show.plain(verdict.replace('=>', '→'))}**")
    steps = found.value
    present = [
        "not known" if np.isnan(share) else f"{share:.0%}" for share in steps["completeness"]
    ]
    shown = steps.assign(completeness=present).rename(columns=_HEADINGS).rename_axis("Step")
    st.table(shown.loc[:, (shown != "").any()].map(show.plain))
    show.notes(notes)
    st.link_button(f"{module} at KEGG", f"https://www.kegg.jp/module/{module}")


def _downloads(chosen: Dataset, search: str) -> None:
    has_kos = chosen.kos.listed.any()
    offered = {"modules": True, "reactions": True, "kos": has_kos}
    offered["enzymes"] = has_kos or chosen.enzymes.listed.any()
    with st.container(horizontal=True):
        show.download("These modules", "shown.tsv", lambda: modules.modules(chosen, search).value)
        for kind in filter(offered.get, offered):
            show.download(f"All {TITLES[kind]}", f"{kind}.tsv", partial(_table, chosen, kind))


def _table(chosen: Dataset, kind: str) -> str:
    return modules.table_text(chosen, kind).value
