"""The panel on one node: the events on the branch above it, and what it could do."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.ancestors import BIAS_COLUMN
from metaphylo.api.reporting import counted
from metaphylo.api.tables import TITLES
from pages.parts.ancestors import listing, summary
from pages.parts.ancestors.traced import ABILITIES, Traced
from pages.parts.frame import evidence, link, selection, show, widgets

EVENTS, STATE = "events", "state"
MOST_LISTED = 8


def most_changed(traced: Traced, of: str) -> int:
    """The branch to open on. Those that carry most of the tree are the least certain."""
    backbone, branches = traced.backbone, traced.table("branches", of)
    small = branches[2 * branches["organisms"] <= backbone.sizes[traced.clade]]
    return backbone.number_of[(small["gains"] - small["losses"]).abs().idxmax()]


def panel(traced: Traced, node: int, of: str) -> None:
    size, name, title = traced.backbone.sizes[node], traced.backbone.names[node], traced.title(node)
    st.subheader(show.plain(f"Ancestor of {title}" if size > 1 else title), anchor="details")
    show.notes(
        [
            f"{size:,} organisms descend from it." * (size > 1),
            f"Code: {name}" * (name != title),
        ]
    )
    if size > 1:
        with st.container(horizontal=True, gap="xsmall"):
            if st.button(
                "Add to the selection",
                icon=":material/add:",
                help="As an inferred organism, to compare with its descendants on the other pages.",
            ):
                _add(traced, node)
            zoom_button(traced, node)
    if node:
        had = "What it could do" if size > 1 else "What it can do"
        side, tab = widgets.tabs("about", {EVENTS: "Changes on the branch to it", STATE: had})
    else:
        side, tab = STATE, st.container()
    with tab:
        (_events if side == EVENTS else _state)(traced, node, of)


def zoom_button(traced: Traced, node: int) -> None:
    if node != traced.clade and traced.backbone.sizes[node] > 1:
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


def _events(traced: Traced, node: int, of: str) -> None:
    for kind, events in traced.tables("events", of, node).items():
        if kind in ABILITIES:
            _abilities_changed(traced, node, kind, events)
            continue
        [branch] = traced.table("branches", kind, node).itertuples()
        st.markdown(
            f"**{traced.kinds[kind]}: {_about(branch.gains)} gained, {_about(branch.losses)} lost**"
        )
        _table(events, kind)
    st.caption(
        "The lists hold events with a probability above 50%. Totals also count less likely ones, "
        "each by its probability. Tick a row to see its history on the tree."
    )
    show.notes({summary.estimate_note(traced.backbone, kind, node) for kind in traced.kinds})


def _about(count: float) -> str:
    return f"about {count:,.0f}" if round(count) else "none"


def _abilities_changed(traced: Traced, node: int, kind: str, events: pd.DataFrame) -> None:
    """The surest open their steps in the organisms below the branch."""
    if events.empty:
        st.markdown(f"No {TITLES[kind]} are likely to have been gained or lost here.")
    backbone = traced.backbone
    mark = " ≈" if summary.estimate_note(backbone, kind, node) else ""
    for change, own in events.groupby("change"):
        count = counted(len(own), TITLES[kind].removesuffix("s"))
        st.markdown(f"**{summary.CHANGES[str(change)]}: {count}{mark}**")
        with st.container(horizontal=True, gap="xxsmall"):
            for event in own[:MOST_LISTED].itertuples():
                doubt = ", bias?" * bool(getattr(event, BIAS_COLUMN, False))
                name = show.plain(event.name.replace("=>", "→"))
                label = f":gray[{event.probability:.0%}{doubt}] {name}"
                evidence.popover(label, backbone.dataset, event.id, backbone.tree.tips_below(node))
        if len(own) > MOST_LISTED:
            with st.expander(f"{len(own) - MOST_LISTED:,} more", type="compact"):
                _table(own[MOST_LISTED:].drop(columns="change"), kind, str(change))


def _state(traced: Traced, node: int, of: str) -> None:
    for kind, characters in traced.tables("characters", of, node).items():
        had = characters[characters["probability"] > 0.5].reset_index()
        mark = " ≈" if summary.estimate_note(traced.backbone, kind, node) else ""
        st.markdown(f"**{len(had):,} {TITLES[kind]}{mark}**")
        _table(had, kind)
    st.caption(
        "The lists hold what it had with a probability above 50%. Anything that all descendants "
        "lost may be missing. Tick a row for its history and its evidence."
    )
    show.notes({summary.estimate_note(traced.backbone, kind, node) for kind in traced.kinds})


def _table(rows: pd.DataFrame, kind: str, key: str = "node") -> None:
    columns = {
        "change": st.column_config.TextColumn("Change", width=62),
        "name": listing.name(),
        "probability": listing.probability(),
    }
    listing.characters(rows.replace({"change": summary.CHANGES}).round(2), kind, columns, key)
