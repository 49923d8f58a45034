"""A branch's gains and losses in a few lines, for this page and for Compare."""

import streamlit as st

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api.arguments import kind_of
from metaphylo.api.backbone import Backbone, backbone_of
from metaphylo.api.modules import is_estimate
from metaphylo.api.reporting import counted
from metaphylo.api.tables import TITLES
from pages.parts.ancestors.traced import ABILITIES
from pages.parts.frame import link, selection

MOST_ON_A_CLICK = 500
"""Above so many organisms, a reconstruction is worth a page of its own."""
CHANGES = {"gain": "Gained", "loss": "Lost"}


def node_setting(backbone: Backbone, node: int) -> str:
    """A node as the ancestor of two organisms, which keeps its meaning on another tree."""
    below = backbone.tree.tips_below(node)
    return selection.join_ids(sorted({below[0], below[-1]}))


def estimate_note(backbone: Backbone, kind: str, node: int) -> str:
    if kind in ABILITIES and is_estimate(backbone.dataset, backbone.tree.tips_below(node)):
        return "≈ Estimated from reactions, which cannot tell apart pathways of the same chemistry."
    return ""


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
        kind = TITLES[kind_of(dataset, None)]
        st.markdown(
            f"**Reconstructed on {where}:** the branch to this group gained about "
            f"{counted(branch.gains, kind.replace('families', 'family').rstrip('s'), kind)} "
            f"and lost about {branch.losses:,.0f}."
        )
    st.page_link(
        "pages/ancestors.py",
        label="See its gains and losses" if node else "See what their ancestor could do",
        icon=":material/history:",
        query_params=link.address() | {"node": node_setting(backbone, node)},
    )
