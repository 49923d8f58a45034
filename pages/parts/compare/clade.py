"""The selected clade: what sets it apart today, and what changed on the branch to it."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.labels import clade_name, part_of
from metaphylo.api.reporting import counted, reported
from pages.parts.ancestors import summary
from pages.parts.frame import kegg_links, link, selection, show

MOST_MODULES = 8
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
        if not dataset.has_reactions:
            st.markdown("Plain networks have no reactions or modules to describe a clade by.")
            return
        with show.messages():
            _signature(dataset, ids, name)
            summary.of_clade(dataset, ids)


def _signature(dataset: Dataset, ids: list[str], name: str) -> None:
    found, said = reported(metaphylo.signature, dataset, ids)
    reactions, modules = (
        found.reset_index(),
        metaphylo.signature(dataset, ids, "modules").reset_index(),
    )
    show.warnings_of(said)
    # The signature may lie below the window, so its gist stays in sight.
    firsts = modules.drop_duplicates("change").sort_values("change", ascending=False)
    gist = "; ".join(f"{row.change}: {row.name}" for row in firsts.itertuples())
    parts = f"**{show.plain(name)}**", show.plain(gist), "[Full signature](#signature)"
    st.bottom.markdown(" · ".join(filter(None, parts)))
    if reactions.empty and modules.empty:
        st.markdown("Nothing clearly sets this group apart from the other organisms.")
        return
    for column, change in zip(st.columns(2), ("enriched", "depleted"), strict=True):
        count = (reactions["change"] == change).sum()
        own = modules[modules["change"] == change]
        column.markdown(
            f"**{change.capitalize()}: {counted(len(own), 'module')}, "
            f"{counted(count, 'reaction')}**\n"
            + "".join(
                f"\n- {kegg_links.markdown(row.module, row.name)}: {row.inside:.0%} complete, "
                f"elsewhere {row.outside:.0%}" + (f" ({_DRAFTS})" if row.incomplete else "")
                for row in own.head(MOST_MODULES).itertuples()
            )
        )
    _reactions(reactions)
    show.report(said)
    with st.container(horizontal=True):
        show.download("Modules", "signature-modules.tsv", lambda: modules)
        show.download("Reactions", "signature.tsv", lambda: reactions)


def _reactions(reactions: pd.DataFrame) -> None:
    shown = reactions.sort_values("change", ascending=False, kind="stable").assign(
        modules=lambda rows: rows["reaction"].map(part_of),
        reaction=lambda rows: rows["reaction"].map(kegg_links.url),
    )
    share = st.column_config.NumberColumn
    columns = {
        "name": st.column_config.TextColumn("Reaction", width="large"),
        "change": "Difference",
        "inside": share("In the clade", format="percent", step=0.01),
        "outside": share("Elsewhere", format="percent", step=0.01),
        "reaction": kegg_links.column(),
        "enzymes": st.column_config.TextColumn("EC", width="small"),
        "modules": "Part of",
    }
    if shown["incomplete"].any():
        columns["incomplete"] = st.column_config.CheckboxColumn("Draft gap?", help=f"It {_DRAFTS}.")
    if (shown["genes"] != "").any():
        columns["genes"] = "Genes"
    show.table(shown[list(columns)], column_config=columns, max_height=320)
