"""Finding a function, module, reaction or gene, and the panel on its history."""

import streamlit as st

import metaphylo
from metaphylo import InputError
from metaphylo.api.ancestors import BIAS_COLUMN, WORTH_MENTIONING
from metaphylo.api.histories import titled
from metaphylo.api.labels import part_of
from metaphylo.api.reporting import reported
from pages.parts.ancestors import listing, summary
from pages.parts.ancestors import node as node_panel
from pages.parts.ancestors.traced import ABILITIES, Traced
from pages.parts.frame import evidence, kegg_links, link, show, widgets

MOST_MATCHES = 200


def box(traced: Traced) -> dict[str, str]:
    """The ``character`` that the visitor has found, if any, and what it is ``of``."""

    def typed() -> None:
        link.put(trace=st.session_state[key])
        link.drop("node", "match")

    words = link.read("trace", "", lambda given: given[:200])
    st.text_input(
        "Find a function, module, reaction or gene",
        words,
        max_chars=200,
        placeholder="For example: histidine, GAL1 or R01092",
        key=(key := widgets.tied("trace", words)["key"]),
        on_change=typed,
        width=340,
    )
    if not words.strip():
        return {}
    try:
        matches = _matches(traced, words)
    except InputError as refusal:
        st.caption(show.plain(f"{refusal}."))
        return {}
    id_ = next(iter(matches))
    if len(matches) > 1:
        titles = {key: title for key, (_, title) in list(matches.items())[:MOST_MATCHES]}
        id_ = widgets.choice("match", f"Matches ({len(matches):,})", titles, width=400)
    return {"of": matches[id_][0], "character": id_}


def _matches(traced: Traced, text: str) -> dict[str, tuple[str, str]]:
    """Each id's kind and title, best first. Only what some organism has can be traced."""
    found, said = reported(metaphylo.search, traced.backbone.dataset, text)
    show.warnings_of(said)
    held = {kind: traced.ids(kind) for kind in set(found["kind"])}
    matches: dict[str, tuple[str, str]] = {}
    for id_, kind, name in found[["kind", "name"]].itertuples():
        if id_ in held[kind]:
            matches.setdefault(id_, (kind, name if kind == "functions" else titled(id_, name)))
    if not matches:
        raise InputError(
            f"No organism in this tree has {found['name'].iloc[0]}, by what all sources can report"
            if found["kind"].iloc[0] not in ABILITIES
            else f"No organism in this tree has enough steps of {found['name'].iloc[0]}"
        )
    return matches


def panel(traced: Traced, clicked: int | None, of: str, character: str) -> None:
    backbone = traced.backbone
    found = traced.table("characters", of, character=character).iloc[0]
    st.subheader(kegg_links.markdown(character, found["name"]), anchor="details")
    size = backbone.sizes[traced.clade]
    where = f"in {show.plain(traced.title(traced.clade))}" if traced.clade else "in the whole tree"
    st.markdown(
        f"Found in **{found['organisms']:,} of {size:,}** organisms. The ancestor of all {size:,} "
        f"had it with a probability of **{found['probability']:.0%}**. The model expects "
        f"**{found['gains']:.1f} gains** and **{found['losses']:.1f} losses** {where}."
    )
    show.notes(
        [
            f"Part of: {part_of(character)}." * bool(of not in ABILITIES and part_of(character)),
            summary.estimate_note(traced.backbone, of, traced.clade),
            "One source reports it more often than another in close relatives, so these events "
            "may be annotation bias." * bool(found.get(BIAS_COLUMN)),
            f"It is patchy: the model takes it to be overlooked in {found['missed']:.0%} of the "
            "genomes that have it." * bool(found["patchy"]),
        ]
    )
    if clicked is not None:
        with st.container(border=True, key="clicked"):
            _at_node(traced, clicked, of, character)
    elif of in ABILITIES:
        organisms = backbone.tree.tips_below(traced.clade)
        evidence.popover("Its steps in these organisms", backbone.dataset, character, organisms)
    _events(traced, of, character)
    st.button("Show all gains and losses", on_click=link.drop, args=["trace", "match"])


def _at_node(traced: Traced, node: int, of: str, character: str) -> None:
    backbone, title = traced.backbone, show.plain(traced.title(node))
    here = traced.table("characters", of, node, character=character).iloc[0]
    if (size := backbone.sizes[node]) > 1:
        text = (
            f"**Ancestor of {title}** had it with a probability of **{here['probability']:.0%}**. "
            f"It is found in {here['organisms']:,} of its {size:,} descendants."
        )
    else:
        seen = "Found" if here["organisms"] else "Not found"
        text = f"{seen} in **{title}**, which has it with a probability of "
        text += f"**{here['probability']:.0%}**."
    for branch in traced.table("branches", of, node, character=character).itertuples():
        text += f" On the branch to it: gain {branch.gains:.0%}, loss {branch.losses:.0%}."
    st.markdown(text)
    with st.container(horizontal=True, gap="xsmall"):
        if of in ABILITIES:
            organisms = backbone.tree.tips_below(node)
            evidence.popover("Its steps here", backbone.dataset, character, organisms)
        node_panel.zoom_button(traced, node)
        st.button("All changes here", on_click=link.drop, args=["trace", "match"])


def _events(traced: Traced, of: str, character: str) -> None:
    events = traced.table("events", of, character=character, least=WORTH_MENTIONING)
    events = events.reset_index().sort_values("probability", ascending=False, kind="stable")
    if events.empty:
        return

    def lead(row: int) -> None:
        node = traced.backbone.number_of[events["node"].iloc[row]]
        link.put(node=summary.node_setting(traced.backbone, node), about=node_panel.EVENTS)

    columns = {
        "change": st.column_config.TextColumn("Change", width=62),
        "probability": listing.probability(),
        "title": "On the branch to",
        "organisms": "Organisms",
    }
    shown = events.assign(change=events["change"].map(summary.CHANGES))
    listing.leading(shown.round(2), columns, "events", lead)
    st.caption("Tick a row to mark its branch on the tree.")
