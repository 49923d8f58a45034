"""Finding a module, reaction or KO, and the panel on its history."""

from typing import Any

import streamlit as st

from metaphylo.analyses.ancestors import tables
from metaphylo.analyses.ancestors.history import History
from metaphylo.analyses.ancestors.titles import node_titles
from metaphylo.api.results import Result
from metaphylo.figures.ancestors import WORTH_MENTIONING
from pages.parts.ancestors import summary
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import kegg_links, link, show, widgets

MOST_MATCHES = 200


def paint(words: str) -> None:
    """The panel turns from the last node to what is found."""
    link.put(trace=words)
    link.drop("node", "match")


def box(traced: Traced, beside: Any) -> Result[History] | None:
    """The history of the character that the visitor has found, if any. Matches go ``beside``."""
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
        return None
    if not (matches := _matches(traced, words)):
        beside.caption(f"No organism in this tree has anything like “{show.plain(words)}”.")
        return None
    id_ = next(iter(matches))
    if len(matches) > 1:
        titles = {key: title for key, (_, title) in list(matches.items())[:MOST_MATCHES]}
        with beside:
            id_ = widgets.choice("match", f"Matches ({len(matches):,})", titles)
    found = traced.history(matches[id_][0])
    return found.holding(found.value.only([id_]))


def _matches(traced: Traced, text: str) -> dict[str, tuple[str, str]]:
    """Each id's kind and title, modules and the commonest first. A whole id finds only itself."""
    words, matches = text.casefold().split(), {}
    for kind, history in traced.histories().items():
        for column in (-history.holders).argsort(kind="stable").tolist():
            id_, name = history.ids[column], history.names[column]
            title = name if name == id_ else f"{name} ({id_})"
            if id_.casefold() == text.strip().casefold():
                return {id_: (kind, title)}
            if all(word in title.casefold() for word in words):
                matches[id_] = kind, title
    return matches


def panel(history: History) -> None:
    (id_,), (name,), backbone = history.ids, history.names, history.backbone
    present, gains, losses = history.totals
    st.subheader(kegg_links.markdown(id_, name), anchor="details")
    st.markdown(
        f"Found in **{history.holders[0]:,} of {len(backbone.dataset):,}** organisms. Their last "
        f"common ancestor had it with a probability of **{present[0]:.0%}**. The model expects "
        f"**{gains.sum():.1f} gains** and **{losses.sum():.1f} losses** in the whole tree."
    )
    if part_of := summary.module_names(id_):
        st.caption(f"Part of: {show.plain(part_of)}")
    events = tables.events(history, least=WORTH_MENTIONING).reset_index()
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
