"""What the selected organisms can do: the heatmap of functions, and the tables to download."""

from functools import partial
from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.modules import most_columns
from metaphylo.api.reporting import reported
from metaphylo.api.tables import TITLES, kinds_in
from metaphylo.api.writing import SHARES
from pages.parts.frame import evidence, options, show, tree_menus, tree_view, widgets

_CLICKED = "clicked module"


def heatmap(chosen: Dataset) -> None:
    if chosen.is_plain:
        return
    if kinds := evidence.kinds(chosen):
        st.header("What each organism can do", anchor=False)
        asked = _question(kinds)
        with show.messages():
            _figure(chosen, asked)
    share = evidence.share()
    with st.container(horizontal=True):
        if kinds:
            show.download("These rows", "shown.tsv", partial(metaphylo.modules, chosen, **asked))
            figure = partial(metaphylo.modules_figure, chosen, **asked)
            tree_menus.pictures("Heatmap", "modules", figure)
        for kind in kinds_in(chosen):
            show.download(
                f"All {TITLES[kind]}", f"{kind}.tsv", partial(_table, chosen, kind, share)
            )
    if clicked := st.session_state.pop(_CLICKED, None):
        _steps(chosen, *clicked)


def _question(kinds: dict[str, str]) -> dict[str, Any]:
    with st.container(horizontal=True, vertical_alignment="bottom", key="module-question"):
        of = widgets.segments("module_kind", "Show", kinds)
        search = widgets.text(
            "module_search",
            "Find functions or modules",
            placeholder="methanogen, butyrate, vitamins, nifH, K00399 …",
            help="A function is something that an organism can do, and a KEGG module a short "
            "pathway. Search by words, genes or ids. Put commas between several searches.",
        )
        with st.popover("Rule", icon=":material/tune:"):
            share = options.control(
                metaphylo.modules, evidence.SETTING, "Share of the steps that it takes"
            )
            st.caption("It holds on all pages. Key steps are always needed.")
    return {"search": search, "of": of, **share}


def _figure(chosen: Dataset, asked: dict[str, Any]) -> None:
    width, total, part = tree_view.width(), len(chosen), 1
    if total > (most := most_columns(width)):
        starts = enumerate(range(0, total, most), 1)
        parts = {part: f"{start + 1:,} to {min(start + most, total):,}" for part, start in starts}
        label, key = (
            f"Organisms shown, of {total:,}",
            f"module columns {chosen.digest} {most} {asked}",
        )
        part = st.selectbox(label, list(parts), format_func=parts.__getitem__, key=key, width=240)
    draw: partial[Any] = partial(metaphylo.modules_figure, chosen, **asked)
    figure, said = reported(draw, part=part, width=width)

    def clicked(row: int, column: int) -> None:
        if row < total and column < len(said.details.ids):
            st.session_state[_CLICKED] = said.details.ids[column], chosen.ids[row]

    show.report(said)
    tree_view.show(figure, "modules", clicked)
    st.caption(
        f"{said.answer} The number after a row counts the organisms that have it. "
        "Click a cell for its steps and genes."
    )


@st.dialog("Steps and genes", width="large")
def _steps(chosen: Dataset, module: str, organism: str) -> None:
    evidence.show(chosen, module, [organism])


def _table(chosen: Dataset, kind: str, share: float) -> str:
    return SHARES.write(metaphylo.table(chosen, kind, module_share=share), "tsv")
