"""The ranked findings, and the tree beside the one that is opened."""

import math
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.reporting import reported
from metaphylo.api.traits import DEFINED, LEVEL, MOST_NAMED_TIPS, SIMULATIONS, TITLES, Findings
from pages.parts.frame import (
    evidence,
    kegg_links,
    link,
    options,
    show,
    tree_menus,
    tree_view,
    widgets,
)
from pages.parts.traits import question

MOST_LISTED = 200
ALL = "all"
_STRICT = f"p ≤ {LEVEL}"
_HEADINGS = {"name": "Members of the group", "modules": "Modules", "kos": "KOs", "genes": "Genes"}


def section(dataset: Dataset, asked: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        asked = asked | question.kind(dataset, "Test it against", "trait_of")
        asked |= question.covariates(dataset, asked["trait"])
    _, said = reported(metaphylo.traits, dataset, **asked)
    _summary(said.details)
    show.warnings_of(said)
    _figure(dataset, said.details, _ranked(said.details), asked)
    st.subheader("What was tested", anchor=False)
    show.report(said, math.inf)
    st.caption(
        "Relatives share traits and genes by descent, so the trait is compared with "
        f"{SIMULATIONS:,} random traits that evolved on the same tree. p is the chance that such a "
        "trait has any match this strong, and q the expected share of false findings among those "
        "this strong. Neither needs further correction. A finding is an association, not a proof "
        "of cause."
    )


def _summary(found: Findings) -> None:
    trait, history = found.trait, found.origins
    facts = {"Findings": f"{found.significant:,}", "Organisms": f"{len(trait.values):,}"}
    if history:
        facts["With the trait"] = f"{sum(trait.values.values()):,.0f}"
        facts["Independent origins"], facts["Losses"] = (f"{count:,}" for count in history)
    if left_out := sum(map(len, trait.left_out.values())):
        facts["Left out: no clear value"] = f"{left_out:,}"
    with st.container(horizontal=True, gap="medium"):
        for label, value in facts.items():
            st.metric(label, value, width="content")


def _ranked(found: Findings) -> dict[str, tuple[int, str]]:
    """Gives each listed group's number and title, by its first id."""
    if not found.is_testable:
        return {}
    kind = TITLES[found.characters.of]
    if not found.significant:
        st.info(
            f"No {kind} go with this trait more than common descent and chance explain (q ≤ "
            f"{LEVEL}). The download has all that were tested."
        )
        return {}
    count = min(found.significant, MOST_LISTED)
    members = found.table[found.table["group"] <= count].reset_index()
    firsts = members.drop_duplicates("group")
    rows = _rows(found, members, firsts)

    def opened() -> None:
        picked = st.session_state[key].selection.rows
        link.put(finding=firsts["id"].iloc[picked[0]] if picked else ALL)

    key = f"findings {found.dataset.digest} {found.trait.title} {kind}"
    columns = {name: st.column_config.NumberColumn(format="%.2g") for name in "pq"}
    columns[_STRICT] = st.column_config.CheckboxColumn()
    columns["Finding"] = st.column_config.TextColumn(width="large")
    columns["KEGG"] = kegg_links.column()
    show.table(
        rows, 320, column_config=columns, key=key, on_select=opened, selection_mode="single-row"
    )
    effect = (
        "how much likelier the trait is, in percentage points,"
        if found.trait.classes
        else f"how much higher {show.plain(found.trait.column)} is, in its own unit,"
    )
    more = f" The download has all {found.significant:,}." if found.significant > count else ""
    st.caption(
        f"{kind[0].upper()}{kind[1:]} that exactly the same organisms have share a row. About one "
        f"finding in twenty may be false; those with {_STRICT} pass a stricter test. The effect is "
        f"{effect} in an organism that has them than in a relative that lacks them. "
        f"Tick a row on the left to see it on the tree, with its evidence.{more}"
    )
    listed = firsts[["id", "group", "name"]].itertuples(index=False)
    return {id_: (group, f"{group}. {name}") for id_, group, name in listed}


def _figure(
    dataset: Dataset, found: Findings, listed: dict[str, tuple[int, str]], asked: dict[str, Any]
) -> None:
    titles = {ALL: "The strongest findings"} | {id_: title for id_, (_, title) in listed.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        opened = widgets.choice("finding", "On the tree", titles, width=420) if listed else ALL
        group = listed[opened][0] if opened in listed else None
        view = options.control(metaphylo.trait_figure, "shape", "Shape")
        named = len(found.dataset) <= MOST_NAMED_TIPS
        view["labels"] = widgets.switch("trait_names", "Tip names", named)
        draw: partial[Any] = partial(metaphylo.trait_figure, dataset, group=group, **asked, **view)
        with tree_menus.downloads(draw, "trait"):
            show.download("All results (TSV)", "traits.tsv", lambda: found.table)
    tree_view.show(draw(width=tree_view.width()), "trait tree")
    if listed:
        st.caption(
            "A finding is convincing where its column changes with the trait in several separate "
            f"parts of the tree. * marks {_STRICT}."
        )
    if not group:
        return
    members = found.table[found.table["group"] == group].reset_index()
    if found.characters.of in DEFINED:
        having = [id_ for id_, value in found.trait.values.items() if value]
        whose = "with the trait" if found.trait.classes else "that were tested"
        st.markdown(f"The steps, in the organisms {whose}:")
        for id_ in members["id"]:
            evidence.show(found.dataset, id_, having if found.trait.classes else None)
    else:
        details = members.filter(["name", "modules", "kos", "genes"]).rename(columns=_HEADINGS)
        ids, column = kegg_links.ids(members["id"])
        details = details.loc[:, (details != "").any()].assign(id=ids)
        show.table(details, 320, column_config={"id": column})


def _rows(found: Findings, members: pd.DataFrame, firsts: pd.DataFrame) -> pd.DataFrame:
    def joined(column: str, separator: str) -> list[str]:
        """The different entries of each group."""
        cells = members.groupby("group")[column].agg(separator.join)
        return [show.cell(filter(None, dict.fromkeys(c.split(separator))), 2) for c in cells]

    def counts(side: str) -> list[str]:
        pairs = zip(firsts[f"present_{side}"], firsts[f"known_{side}"], strict=True)
        return [f"{present:,} of {known:,}" for present, known in pairs]

    rows: dict[str, Any] = {"Group": firsts["group"], "Finding": joined("name", "\n")}
    if found.characters.of not in DEFINED and not any(map(kegg_links.url, firsts["id"])):
        rows["Id"] = joined("id", "\n")
    scale, style, unit = (100, ".0f", " points") if found.trait.classes else (1, ".3g", "")
    rows["Effect (95% interval)"] = [
        f"{effect:{style}}{unit} ({low:{style}} to {high:{style}})".replace("-", "−")
        for effect, low, high in firsts[["effect", "effect_low", "effect_high"]].to_numpy() * scale
    ]
    rows |= {"q": firsts["q"], "p": firsts["p"], _STRICT: firsts["p"] <= LEVEL}
    if found.trait.classes:
        rows |= {"Found with the trait": counts("with"), "Found without it": counts("without")}
    else:
        rows |= {"Have it": firsts["present"], "Their mean": firsts["mean_present"]}
        rows |= {"Lack it": firsts["absent"], "Mean of those": firsts["mean_absent"]}
    if any(links := [*map(kegg_links.url, firsts["id"])]):
        rows["KEGG"] = links
    if "estimated" in firsts and firsts["estimated"].any():
        rows["Evidence"] = "estimated from reactions"
    if "annotation_bias" in members:
        rows["May be annotation bias"] = members.groupby("group")["annotation_bias"].any().tolist()
    for column, separator in (("modules", "; "), ("genes", "\n"), ("kos", " ")):
        if column in members and members[column].any():
            rows[_HEADINGS[column]] = joined(column, separator)
    return pd.DataFrame(rows)
