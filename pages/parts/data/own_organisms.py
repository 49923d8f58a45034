"""The visitor's own organisms, once they are in use: their nearest relatives, and saving them."""

from typing import Any

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.reporting import reported
from metaphylo.api.stored import dataset_file, own_ids, with_atlas
from pages.parts.frame import link, options, selection, show


def offer(whole: Dataset, chosen: Dataset) -> None:
    if not (own := own_ids(whole)):
        return
    st.subheader("Your organisms", anchor=False)
    # Plain networks have no reactions to be placed by.
    genomes = [i for i in own_ids(chosen) if whole.sources[whole.organism(i).source].reportable]
    if genomes:
        with show.messages():
            _nearest(chosen, genomes)
            _offer_lineages(whole, chosen, genomes)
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
        "above to open it again, here or on another computer."
    )


def _nearest(chosen: Dataset, genomes: list[str]) -> None:
    found = show.result(metaphylo.neighbours, chosen.select(genomes), top=1).reset_index()
    rows = found.assign(query=found["query"].map(selection.titles(chosen))).drop(columns="organism")
    rows.columns = ["Yours", "Nearest in the atlas", "Distance", "Its lineage", "Trusted down to"]
    rows.insert(3, "Trusted down to", rows.pop("Trusted down to").replace("", "no rank"))
    show.table(
        rows,
        column_config={"Distance": st.column_config.NumberColumn(format="%.2f")},
        max_height=390,
    )
    st.caption(
        "The distance is the share of two organisms' reactions that only one of them has. "
        "Annotation tools disagree, so it is above 0 even within a species. Your genome probably "
        "shares its neighbour's lineage down to the trusted rank."
    )


def _offer_lineages(whole: Dataset, chosen: Dataset, genomes: list[str]) -> None:
    table, said = reported(metaphylo.predicted_lineages, chosen.select(genomes))
    if not (count := int((table["rank"] != "").sum())):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if any(chosen.organism(id_).predicted_lineage for id_ in table.index):
            st.markdown("Genomes without a lineage carry a predicted one.", width="content")
        elif st.button(
            f"Use predicted lineages for {count:,} genome{'s' * (count != 1)}",
            icon=":material/account_tree:",
            help="Genomes without a lineage take the trusted part of their neighbour's.",
        ):
            selection.amend(metaphylo.with_predicted_lineages(whole), chosen.ids)
            st.rerun()
        show.download("Predicted lineages", "predicted-lineages.tsv", lambda: table)
    show.report(said)


def _add_neighbours(whole: Dataset, chosen: Dataset, genomes: list[str]) -> None:
    box: dict[str, Any] = {"most": 20, "widget": st.number_input, "width": 170}
    top = options.control(
        metaphylo.with_neighbours, "top", "Relatives per genome", "neighbours", **box
    )
    if st.button("Add nearest atlas organisms", type="primary", icon=":material/group_add:"):
        added = metaphylo.with_neighbours(whole, organisms=genomes, **top)
        if set(added.ids) <= whole.position.keys() and link.is_attached("data"):
            selection.choose([*added.ids, *chosen.ids])
        else:
            selection.amend(with_atlas(whole), [*added.ids, *chosen.ids])
        st.rerun()
