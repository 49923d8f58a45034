"""The visitor's own organisms, once they are in use: their nearest relatives, and saving them."""

import streamlit as st

from metaphylo.api import neighbours
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import own_ids, with_atlas
from pages.parts.frame import link, selection, show, widgets


def offer(whole: Dataset, chosen: Dataset) -> None:
    if not (own := own_ids(whole)):
        return
    st.subheader("Your organisms", anchor=False)
    # Plain networks have no reactions to be placed by.
    genomes = [i for i in own_ids(chosen) if whole.sources[whole.organism(i).source].reportable]
    if genomes:
        with show.messages():
            _nearest(chosen, genomes)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if genomes:
            _add_neighbours(whole, chosen, genomes)
        show.download(
            "Save the dataset",
            f"genomes{dataset_file.SUFFIX}",
            lambda: dataset_file.to_bytes(whole.select([*own, *chosen.ids])),
        )
    st.caption(
        "The file holds all your organisms, and those of the atlas that are selected. Drop it "
        "above to open it again. Until it is saved, closing this browser tab discards them."
    )


def _nearest(chosen: Dataset, genomes: list[str]) -> None:
    found = show.result(neighbours.neighbours_of_all(chosen.select(genomes), 1)).reset_index()
    rows = found.assign(query=found["query"].map(selection.titles(chosen))).drop(columns="organism")
    rows.columns = ["Yours", "Nearest in the atlas", "Distance", "Lineage"]
    show.table(
        rows,
        column_config={"Distance": st.column_config.NumberColumn(format="%.2f")},
        max_height=390,
    )
    st.caption(
        "The distance is the share of two organisms' reactions that only one of them has. Tools "
        "disagree, so even one species lies apart from itself: take a neighbour as a hint."
    )


def _add_neighbours(whole: Dataset, chosen: Dataset, genomes: list[str]) -> None:
    usual = neighbours.ADDED_NEIGHBOURS
    top = widgets.number("neighbours", "For each genome", 1, 20, usual, st.number_input, width=130)
    if st.button("Add nearest atlas organisms", type="primary", icon=":material/group_add:"):
        added = neighbours.with_neighbours(whole, top, genomes).value
        if set(added.ids) <= whole.position.keys() and link.is_attached("data"):
            selection.choose([*added.ids, *chosen.ids])
        else:
            selection.use(with_atlas(whole), [*added.ids, *chosen.ids])
        st.rerun()
