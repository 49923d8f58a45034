"""Finding a module, reaction or KO, and the panel on its history."""

from typing import Any

import streamlit as st

from metaphylo.api.ancestors import WORTH_MENTIONING, node_titles
from metaphylo.api.labels import part_of
from pages.parts.ancestors import summary
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import kegg_links, link, show, widgets

MOST_MATCHES = 200


def paint(words: str) -> None:
    """The panel turns from the last node to what is found."""
    link.put(trace=words)
    link.drop("node", "match")


def box(traced: Traced, beside: Any) -> dict[str, str]:
    """The ``character`` that the visitor has found, if any, and what it is ``of``."""
    words = link.read("trace", "", lambda given: given[:200])
    st.text_input(
        "Find a module, reaction or KO",
        words,
        max_chars=200,
        placeholder="For example: histidine, or R01092",
        key=(key := widgets.tied("trace", words)["key"]),
        on_change=lambda: paint(st.session_state[key]),
    )
    if not words.strip():
        return {}
    if not (matches := _matches(traced, words)):
        beside.caption(f"No organism in this tree has anything like “{show.plain(words)}”.")
        return {}
    id_ = next(iter(matches))
    if len(matches) > 1:
        titles = {key: title for key, (_, title) in list(matches.items())[:MOST_MATCHES]}
        with beside:
            id_ = widgets.choice("match", f"Matches ({len(matches):,})", titles)
    return {"of": matches[id_][0], "character": id_}


def _matches(traced: Traced, text: str) -> dict[str, tuple[str, str]]:
    """Each id's kind and title, modules and the commonest first. A whole id finds only itself."""
    words, matches = text.casefold().split(), {}
    for kind, found in traced.tables("characters").items():
        for id_, name in found.sort_values("organisms", ascending=False, kind="stable")[
            "name"
        ].items():
            title = name if name == id_ else f"{name} ({id_})"
            if id_.casefold() == text.strip().casefold():
                return {id_: (kind, title)}
            if all(word in title.casefold() for word in words):
                matches[id_] = kind, title
    return matches


def panel(traced: Traced, of: str, character: str) -> None:
    backbone = traced.backbone
    [found] = traced.table("characters", of, character=character).itertuples()
    st.subheader(kegg_links.markdown(character, found.name), anchor="details")
    st.markdown(
        f"Found in **{found.organisms:,} of {len(backbone.dataset):,}** organisms. Their last "
        f"common ancestor had it with a probability of **{found.probability:.0%}**. The model "
        f"expects **{found.gains:.1f} gains** and **{found.losses:.1f} losses** in the whole tree."
    )
    if of != "modules" and part_of(character):
        st.caption(f"Part of: {show.plain(part_of(character))}")
    events = traced.table("events", of, character=character, least=WORTH_MENTIONING).reset_index()
    if len(events):
        node_of = {name: node for node, name in enumerate(backbone.names)}
        nodes = [node_of[name] for name in events["node"]]
        shown = events.assign(
            node=[
                f"the ancestor of {title}" if backbone.tree.children[node] else title
                for node, title in zip(nodes, node_titles(backbone, nodes), strict=True)
            ],
            change=events["change"].map(summary.CHANGES),
            probability=events["probability"].round(2),
        ).sort_values("probability", ascending=False, kind="stable")
        columns = {
            "change": "Change",
            "probability": summary.probability(),
            "node": "On the branch to",
        }
        show.table(shown[list(columns)], column_config=columns, max_height=420)
    st.button("Show all gains and losses", on_click=link.drop, args=["trace", "match"])
