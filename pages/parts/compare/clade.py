"""The selected clade's signature."""

import pandas as pd
import streamlit as st

from metaphylo.analyses.phylogeny.losses import CONTRAST
from metaphylo.api import comparison
from metaphylo.figures.names import clade_name
from metaphylo.model.dataset import Dataset
from pages.parts.frame import kegg_links, link, selection, show

MOST_PATHWAYS = 8
_DRAFTS = "could be missing from incomplete genomes"


def section(dataset: Dataset, ids: list[str]) -> None:
    members = [dataset.organism(id_) for id_ in ids]
    name = f"{clade_name(members)} ({len(ids):,} organisms)" if ids[1:] else members[0].name
    joined = selection.join_ids(ids)
    with st.container(border=True, key="signature"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(show.plain(name), anchor="signature")
            if len(ids) > 2:
                st.button("Show only this clade", on_click=link.put, kwargs={"only": joined})
            st.button("Root here", on_click=link.put, kwargs={"root": joined})
            st.button("Close", icon=":material/close:", on_click=link.drop, args=["clade"])
        with show.messages():
            _signature(dataset, ids, name)


def _signature(dataset: Dataset, ids: list[str], name: str) -> None:
    found = show.result(comparison.signature(dataset, ids))
    # The signature may lie below the window, so its gist stays in sight.
    firsts = found.pathways.drop_duplicates("change").sort_values("change")
    gist = "; ".join(f"{row.change} {row.name}" for row in firsts.itertuples())
    parts = f"**{show.plain(name)}**", show.plain(gist), "[Full signature](#signature)"
    st.bottom.markdown(" · ".join(filter(None, parts)))
    if found.reactions.empty:
        st.markdown("No reaction clearly sets this group apart from the other organisms.")
        return
    for column, change in zip(st.columns(2), ("gained", "lost"), strict=True):
        count = (found.reactions["change"] == change).sum()
        pathways = found.pathways[found.pathways["change"] == change].head(MOST_PATHWAYS)
        column.markdown(
            f"**{change.capitalize()}: {count:,} reactions**\n"
            + "".join(
                f"\n- {kegg_links.markdown(row.pathway, row.name)}: {row.reactions}"
                + (f" ({_DRAFTS})" if row.incomplete else "")
                for row in pathways.itertuples()
            )
        )
    _reactions(dataset, found.reactions)
    st.caption(
        f"Reactions whose shares inside and outside the clade differ by {CONTRAST:.0%} or more. "
        "A pathway is named only for reactions that belong to it alone."
    )
    show.download("Signature", "signature.tsv", lambda: found.reactions)


def _reactions(dataset: Dataset, reactions: pd.DataFrame) -> None:
    names = dataset.catalogue.pathway_names
    shown = reactions.sort_values("change", kind="stable").assign(
        reaction=lambda rows: rows["reaction"].map(kegg_links.url),
        pathway=lambda rows: rows["pathway"].map(lambda id_: names.get(id_, id_)),
    )
    share = st.column_config.NumberColumn
    columns = {
        "name": st.column_config.TextColumn("Reaction", width="large"),
        "change": "Change",
        "inside": share("In the clade", format="percent", step=0.01),
        "outside": share("Elsewhere", format="percent", step=0.01),
        "reaction": kegg_links.column(),
        "enzymes": st.column_config.TextColumn("EC", width="small"),
        "pathway": "Specific to",
    }
    if shown["incomplete"].any():
        columns["incomplete"] = st.column_config.CheckboxColumn("Draft gap?", help=f"It {_DRAFTS}.")
    if (shown["genes"] != "").any():
        columns["genes"] = "Genes"
    show.table(shown[list(columns)], column_config=columns, max_height=320)
