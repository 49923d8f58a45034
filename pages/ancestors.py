"""What could the ancestors do, and what changed on each branch?"""

from functools import partial

import streamlit as st

import metaphylo
from metaphylo.api.ancestors import node_titles
from pages.parts.ancestors import node, picture, recurring, search, tree_choice
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import frame, link, options, own_tables, selection, show

with frame.page("Gains and losses"):
    st.title("Gains and losses", anchor=False)
    dataset = selection.for_analysis()
    kind, finder, matches = st.columns([3, 4, 4], vertical_alignment="bottom")
    buttons = st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        traced = Traced(dataset, tree_choice.menu(dataset))
        own_tables.uploads(dataset)
    backbone = traced.backbone
    with kind:
        overall = options.control(metaphylo.ancestors, "of", "Count", titles=traced.kinds)
    with finder:
        one = search.box(traced, matches)
    with buttons:
        look = picture.menus(backbone)

    clade, clicked = traced.node("zoom") or 0, traced.node("node")
    if not backbone.tree.children[clade]:
        clade = 0
    if clicked is None and not one:
        clicked = node.most_changed(traced, overall["of"], clade)
    is_wide = look.get("heatmap") or look.get("tracks")
    left, right = (st.container(), st.container()) if is_wide else st.columns([3, 2], gap="medium")
    asked, zoomed = one or overall, backbone.names[clade] if clade else None
    draw = partial(metaphylo.ancestors_figure, dataset, node=zoomed, **asked, **traced.tree, **look)
    with left:
        picture.tree(backbone, draw, clicked, "page" if is_wide else "column")
    with buttons:
        picture.downloads(traced, draw, asked)
        if clade:
            st.button("Show the whole tree", on_click=link.drop, args=["zoom"], type="tertiary")
    with right, st.container(border=True, key="details"), show.messages():
        if clicked is None:
            search.panel(traced, **one)
        else:
            node.panel(traced, clicked)
    if link.address().get("node") and clicked is not None:
        # The panel may lie outside the window.
        [title] = node_titles(backbone, [clicked])
        st.bottom.markdown(f"**{show.plain(title)}** · [Details](#details)")

    recurring.section(traced, overall["of"])
