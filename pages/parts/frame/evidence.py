"""The steps of a module or function: which are missing, in how many organisms, and the genes."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.arguments import SHARE
from metaphylo.api.labels import some
from metaphylo.api.options import options_of
from metaphylo.api.reporting import reported
from metaphylo.api.tables import kinds_in
from pages.parts.frame import kegg_links, link
from pages.parts.frame import show as frame

MOST_GENOMES = 5
SETTING = "module_share"
_HEADINGS = {
    "name": "Step",
    "key": "Key step",
    "present": "Present",
    "found": "Found",
    "missing": "Missing",
    "genes": "Genes",
    "definition": "Definition",
}


def kinds(dataset: Dataset) -> dict[str, str]:
    """Those of the two that these organisms can have, with titles for a menu."""
    titles = {"functions": "Functions", "modules": "KEGG modules"}
    return {kind: title for kind, title in titles.items() if kind in kinds_in(dataset)}


def share() -> float:
    """How much of a module an organism must have. The Data page sets it for all pages."""
    check = options_of(metaphylo.modules)[SETTING].checked
    return link.read(SETTING, str(SHARE), lambda text: float(check(float(text))))


def show(dataset: Dataset, id_: str, organisms: Sequence[str] | None) -> None:
    steps, said = reported(metaphylo.module_steps, dataset, id_, organisms, module_share=share())
    st.markdown(f"**{frame.plain(said.answer.replace('=>', '→'))}**")
    is_one = len(dataset if organisms is None else organisms) == 1
    counts = zip(steps["completeness"], steps["lacking"], steps["organisms"], strict=True)
    shown = (
        steps.assign(
            name=steps["name"] + np.where(steps["estimated"] & ~steps["estimated"].all(), " ≈", ""),
            key=steps["key"].map({True: "yes", False: ""}),
            genes=[some(each.split("; "), MOST_GENOMES) for each in steps["genes"]],
            present=[_present(*each, is_one) for each in counts],
        )[list(_HEADINGS)]
        .rename(columns=_HEADINGS)
        .rename_axis(None)
    )
    st.table(shown.loc[:, (shown != "").any()].map(frame.plain), border="horizontal")
    frame.whole_lists(" ".join(shown["Genes"]))
    frame.notes(said.notes)
    if kegg_links.url(id_):
        st.link_button(f"{id_} at KEGG", f"https://www.kegg.jp/module/{id_}")


def popover(label: str, dataset: Dataset, id_: str, organisms: Sequence[str] | None) -> None:
    with (opened := st.popover(label, key=f"steps {id_} {label}", on_change="rerun")):
        if opened.open:
            show(dataset, id_, organisms)


def _present(completeness: float, lacking: int, organisms: int, is_one: bool) -> str:
    if np.isnan(completeness):
        return "not known"
    return f"{completeness:.0%}" if is_one else f"in {organisms - lacking:,} of {organisms:,}"
