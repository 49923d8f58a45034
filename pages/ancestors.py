"""What could the ancestors do, and what changed on each branch?"""

from dataclasses import replace
from functools import partial

import streamlit as st

import metaphylo
from pages.parts.ancestors import node, picture, quality, recurring, search, tree_choice
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import evidence, frame, link, options, own_tables, selection, show

with frame.page("Gains and losses"):
    st.title("Gains and losses", anchor=False)
    dataset = selection.for_analysis()
    question = st.container(horizontal=True, vertical_alignment="bottom")
    buttons = st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        traced = Traced(dataset, tree_choice.menu(dataset), evidence.share())
        own_tables.uploads(dataset)
    backbone = traced.backbone
    if (zoom := traced.node("zoom")) and backbone.sizes[zoom] > 1:
        traced = replace(traced, clade=zoom)
    with question:
        kinds, first = traced.kinds, traced.first_kind
        overall = options.control(metaphylo.ancestors, "of", "Count", titles=kinds, default=first)
        one = search.box(traced)
    with buttons:
        look = picture.menus(backbone)

    if (clicked := traced.node("node")) not in backbone.tree.subtree(traced.clade):
        clicked = None
    if clicked is None and not one:
        clicked = node.most_changed(traced, overall["of"])
    is_wide = look.get("heatmap") or look.get("tracks")
    above = st.container()
    left, right = (st.container(), st.container()) if is_wide else st.columns([3, 2], gap="medium")
    asked = one or overall
    figure = partial(metaphylo.ancestors_figure, dataset, module_share=traced.share, **traced.scope)
    draw = partial(figure, **asked, **look)
    with left:
        picture.tree(traced, draw, clicked, "page" if is_wide else "column", above)
    with buttons:
        picture.downloads(traced, draw, partial(figure, **asked), asked)
        if traced.clade:
            st.button("Show the whole tree", on_click=link.drop, args=["zoom"], type="tertiary")
    with right, st.container(border=True, key="details"), show.messages():
        if one:
            search.panel(traced, clicked, **one)
        elif clicked is not None:
            node.panel(traced, clicked, overall["of"])
    if link.address().get("node") and clicked is not None:
        # The panel may lie outside the window.
        st.bottom.markdown(f"**{show.plain(traced.title(clicked))}** · [Details](#details)")

    recurring.section(traced, overall["of"])
    quality.section(traced, overall["of"])
