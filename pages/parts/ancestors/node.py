"""The panel on one node: the events on the branch above it, and what it could do."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.ancestors import node_titles
from metaphylo.api.labels import part_of
from metaphylo.api.tables import TITLES
from pages.parts.ancestors import summary
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import kegg_links, link, selection, show, widgets

EVENTS, STATE = "events", "state"


def most_changed(traced: Traced, of: str, clade: int) -> int:
    """The branch to open on. Those that carry most of the tree are the least certain."""
    tree, branches = traced.backbone.tree, traced.table("branches", of)
    net, sizes = (
        (branches["gains"] - branches["losses"]).abs().tolist(),
        branches["organisms"].tolist(),
    )
    small = (n for n in tree.subtree(clade)[1:] if 2 * sizes[n - 1] <= len(tree.tips_below(clade)))
    return max(small, key=lambda node: net[node - 1], default=clade)


def panel(traced: Traced, node: int) -> None:
    backbone = traced.backbone
    size = len(backbone.tree.tips_below(node))
    [title] = node_titles(backbone, [node])
    st.subheader(show.plain(f"Ancestor of {title}" if size > 1 else title), anchor="details")
    name = backbone.names[node]
    show.notes(
        [
            f"{size:,} organisms descend from it." * (size > 1),
            f"Code: {name}" * (name != title),
        ]
    )
    if size > 1:
        _buttons(traced, node)
    if node:
        had = "What it could do" if size > 1 else "What it can do"
        side, tab = widgets.tabs("about", {EVENTS: "Changes on the branch to it", STATE: had})
    else:
        side, tab = STATE, st.container()
    with tab:
        (_events if side == EVENTS else _state)(traced, node)


def _buttons(traced: Traced, node: int) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(
            "Add to the selection",
            icon=":material/add:",
            help="As an inferred organism, to compare with its descendants on the other pages.",
        ):
            _add(traced, node)
        if node:
            setting = summary.node_setting(traced.backbone, node)
            st.button("Show only this clade", on_click=link.put, kwargs={"zoom": setting})


def _add(traced: Traced, node: int) -> None:
    name = traced.backbone.names[node]
    both = metaphylo.with_ancestor(traced.dataset, name, **traced.tree)
    whole = selection.dataset()
    if new := set(both.ids) - set(whole.ids):
        merged = Dataset.merged([whole, both.select(new)])
        selection.amend(replace(merged, reference=whole.reference), both.ids)
    else:
        selection.choose(both.ids)
    st.toast("The ancestor is now in the selection, for Compare and Conserved regions.")
    st.rerun()


def _events(traced: Traced, node: int) -> None:
    for kind, events in traced.tables("events", node).items():
        if kind == "modules":
            summary.modules_changed(events)
            continue
        [branch] = traced.table("branches", kind, node).itertuples()
        st.markdown(
            f"**About {branch.gains:,.0f} {TITLES[kind]} gained, and {branch.losses:,.0f} lost**"
        )
        _table(events.assign(change=events["change"].map(summary.CHANGES)), kind)
    st.caption(
        "Listed are the events that are more likely than not, each with its probability. The "
        "totals add up all probabilities, so they can exceed the lists."
    )


def _state(traced: Traced, node: int) -> None:
    for kind, characters in traced.tables("characters", node).items():
        had = characters[characters["probability"] > 0.5].reset_index()
        st.markdown(f"**{len(had):,} {'complete ' * (kind == 'modules')}{TITLES[kind]}**")
        _table(had, kind)
    st.caption("Listed is what it more likely had than not. What all descendants lost is unseen.")


def _table(rows: pd.DataFrame, kind: str) -> None:
    if rows.empty:
        return
    ids = rows["id"]
    columns = {
        "change": st.column_config.TextColumn("Change", width=62),
        "name": st.column_config.TextColumn("Name", width=190),
        "probability": summary.probability(),
        "id": kegg_links.column(),
        "group": "Class" if kind == "modules" else "Part of",
    }
    shown = rows.assign(
        id=ids.map(kegg_links.url),
        group=ids.map(part_of),
        probability=rows["probability"].astype(float).round(2),
    )
    if kind == "modules":
        shown = shown.sort_values("group", kind="stable")
    show.table(shown[[c for c in columns if c in shown]], column_config=columns, max_height=353)
