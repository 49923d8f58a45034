"""A branch's gains and losses in a few lines, for this page and for Compare."""

from typing import Any

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api.backbone import Backbone, backbone_of
from metaphylo.api.reporting import counted
from pages.parts.frame import kegg_links, link, selection

MOST_LISTED = 8
MOST_ON_A_CLICK = 500
"""Above so many organisms, a reconstruction is worth a page of its own."""
CHANGES = {"gain": "Gained", "loss": "Lost"}


def node_setting(backbone: Backbone, node: int) -> str:
    """A node as the ancestor of two organisms, which keeps its meaning on another tree."""
    below = backbone.tree.tips_below(node)
    return selection.join_ids(sorted({below[0], below[-1]}))


def modules_changed(events: pd.DataFrame) -> None:
    if events.empty:
        st.markdown("No module is likely to have been gained or lost here.")
    for change, own in events.groupby("change"):
        listed = own[:MOST_LISTED].itertuples()
        lines = [f"{kegg_links.markdown(e.id, e.name)} :gray[{e.probability:.0%}]" for e in listed]
        lines += [f"and {len(own) - len(lines):,} more"] * (len(own) > len(lines))
        heading = f"**{CHANGES[str(change)]}: {counted(len(own), 'module')}**\n"
        st.markdown("\n- ".join([heading, *lines]))


def of_clade(dataset: Dataset, ids: list[str]) -> None:
    """For a clade of any tree. Only one that the reference has too has a branch to trace."""
    try:
        backbone = backbone_of(dataset)
        tree = backbone.tree
        node = tree.ancestor(placed := tree.node_of.keys() & set(ids))
    except InputError:
        return  # no tree, or none of the clade in it: the comparison above is all there is
    where = backbone.annotated.title.lower().replace("taxonomy", "the taxonomy")
    if len(tree.tips_below(node)) > len(placed):
        st.caption(f"This group is no clade in {where}, so no gains or losses are given for it.")
        return
    if node and len(dataset) <= MOST_ON_A_CLICK:
        [branch] = metaphylo.ancestors(dataset, "branches", node=backbone.names[node]).itertuples()
        st.markdown(
            f"**Reconstructed on {where}:** the branch to this group gained about "
            f"{counted(branch.gains, 'reaction')} and lost about {branch.losses:,.0f}."
        )
    st.page_link(
        "pages/ancestors.py",
        label="See its gains and losses" if node else "See what their ancestor could do",
        icon=":material/history:",
        query_params=link.address() | {"node": node_setting(backbone, node)},
    )


def probability() -> Any:
    """For a table's column."""
    return st.column_config.NumberColumn("Probability", format="percent", step=0.01, width="small")
