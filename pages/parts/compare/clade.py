"""The selected clade: what sets it apart today, and what changed on the branch to it."""

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.labels import clade_name, part_of
from metaphylo.api.modules import is_estimate
from metaphylo.api.reporting import counted, reported
from pages.parts.ancestors import summary
from pages.parts.frame import evidence, kegg_links, link, selection, show

MOST_LISTED = 8
_SHARES = {
    "change": "Difference",
    "inside": st.column_config.NumberColumn("In the clade", format="percent", step=0.01),
    "outside": st.column_config.NumberColumn("Elsewhere", format="percent", step=0.01),
}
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
        if dataset.is_plain:
            st.markdown("Plain networks have no reactions or modules to describe a clade by.")
            return
        with show.messages():
            _signature(dataset, ids, name)
            summary.of_clade(dataset, ids)


def _signature(dataset: Dataset, ids: list[str], name: str) -> None:
    usual, said = reported(metaphylo.signature, dataset, ids)
    defined = {
        of: metaphylo.signature(dataset, ids, of, module_share=evidence.share())
        for of in evidence.kinds(dataset)
    }
    show.warnings_of(said)
    # The signature may lie below the window, so its gist stays in sight.
    first = next((each for each in defined.values() if len(each)), usual)
    firsts = first.drop_duplicates("change").sort_values("change", ascending=False)
    gist = "; ".join(f"{row.change}: {row.name}" for row in firsts.itertuples())
    gist += " (estimated)" * bool(gist and first is not usual and is_estimate(dataset))
    parts = f"**{show.plain(name)}**", show.plain(gist), "[Full signature](#signature)"
    st.bottom.markdown(" · ".join(filter(None, parts)))
    if first.empty:
        st.markdown("Nothing clearly sets this group apart from the other organisms.")
        return
    if first is not usual:
        _defined(dataset, ids, defined)
    if usual.index.name == "reaction":
        _reactions(usual.reset_index())
    else:
        _families(usual.reset_index())
    show.report(said)
    with st.container(horizontal=True):
        for of, table in defined.items():
            show.download(of.capitalize(), f"signature-{of}.tsv", table.reset_index)
        title = "Reactions" if dataset.has_reactions else "Families"
        show.download(title, "signature.tsv", usual.reset_index)


def _defined(dataset: Dataset, ids: list[str], tables: dict[str, pd.DataFrame]) -> None:
    """Functions, and modules where there is room."""
    for column, change in zip(st.columns(2), ("enriched", "depleted"), strict=True):
        own = {of: table[table["change"] == change] for of, table in tables.items()}
        counts = ", ".join(counted(len(table), of[:-1]) for of, table in own.items())
        column.markdown(
            f"**{change.capitalize()}: {counts}**{', estimated' * is_estimate(dataset)}\n"
            + "".join(
                f"\n- {kegg_links.markdown(str(id_), row['name'])}: in {row['inside']:.0%}, "
                f"elsewhere {row['outside']:.0%}" + f" ({_DRAFTS})" * bool(row["incomplete"])
                for id_, row in pd.concat(own.values()).head(MOST_LISTED).iterrows()
            )
        )
    names = pd.concat(tables.values())["name"].to_dict()
    with st.expander("Steps and genes"):
        evidence.show(dataset, str(st.selectbox("Of", list(names), format_func=names.get)), ids)


def _families(families: pd.DataFrame) -> None:
    columns = {"name": "Family", "id": "Id", **_SHARES}
    show.table(families[list(columns)], column_config=columns, max_height=320)


def _reactions(reactions: pd.DataFrame) -> None:
    shown = reactions.sort_values("change", ascending=False, kind="stable").assign(
        modules=lambda rows: rows["reaction"].map(part_of),
        reaction=lambda rows: rows["reaction"].map(kegg_links.url),
    )
    columns = {
        "name": st.column_config.TextColumn("Reaction", width="large"),
        **_SHARES,
        "reaction": kegg_links.column(),
        "enzymes": st.column_config.TextColumn("EC", width="small"),
        "modules": "Part of",
    }
    if shown["incomplete"].any():
        columns["incomplete"] = st.column_config.CheckboxColumn("Draft gap?", help=f"It {_DRAFTS}.")
    if (shown["genes"] != "").any():
        columns["genes"] = "Genes"
    show.table(shown[list(columns)], column_config=columns, max_height=320)
