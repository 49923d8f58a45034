"""The ranked findings, and the tree beside the one that is opened."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.labels import some
from metaphylo.api.reporting import Report
from metaphylo.api.traits import LEVEL, MOST_NAMED_TIPS, SIMULATIONS, TITLES, Findings
from pages.parts.frame import kegg_links, link, options, show, tree_menus, tree_view, widgets

MOST_LISTED = 200
LISTED_IF_NONE = 5
ALL = "all"
_HEADINGS = {"name": "Members of the group", "modules": "Modules", "kos": "KOs", "genes": "Genes"}


def summary(found: Findings) -> None:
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


def ranked(found: Findings) -> dict[str, tuple[int, str]]:
    """Gives each listed group's number and title, by its first id."""
    if found.caveat:
        return {}
    kind = TITLES[found.characters.of]
    if not found.significant:
        st.info(
            f"No {kind} go with this trait more than common descent and chance explain (p ≤ "
            f"{LEVEL}). The strongest are listed below, and are no findings."
        )
    count = min(found.significant or LISTED_IF_NONE, MOST_LISTED)
    members = found.table[found.table["group"] <= count].reset_index()
    firsts = members.drop_duplicates("group")
    rows = _rows(found, members, firsts)

    def opened() -> None:
        picked = st.session_state[key].selection.rows
        link.put(finding=firsts["id"].iloc[picked[0]] if picked else ALL)

    key = f"findings {found.dataset.digest} {found.trait.title} {kind}"
    formats = {"p": "%.2g", "Effect": "%+.2f"} if found.trait.classes else {"p": "%.2g"}
    columns = {name: st.column_config.NumberColumn(format=f) for name, f in formats.items()}
    columns["Finding"] = st.column_config.TextColumn(width="large")
    columns["KEGG"] = kegg_links.column()
    show.table(
        rows, 320, column_config=columns, key=key, on_select=opened, selection_mode="single-row"
    )
    effect = (
        "The effect is how much likelier the trait is in an organism that has them than in a "
        "relative that lacks them."
        if found.trait.classes
        else "The effect is how much higher the number is in an organism that has them than in a "
        "relative that lacks them."
    )
    more = f" The download has all {found.significant:,}." if found.significant > count else ""
    st.caption(
        f"Each row is a group of {kind} that the same organisms have. {effect} "
        f"Tick a row to open it on the tree.{more}"
    )
    listed = zip(firsts["id"], firsts["group"], rows["Finding"], strict=True)
    return {id_: (group, f"{group}. {name}") for id_, group, name in listed}


def figure(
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
    st.caption(
        "A finding is convincing where its column switches on and off with the trait in several "
        "separate parts of the tree."
    )
    if group:
        members = found.table[found.table["group"] == group].reset_index()
        details = members.filter(["name", "modules", "kos", "genes"]).rename(columns=_HEADINGS)
        details = details.loc[:, (details != "").any()].assign(
            KEGG=[*map(kegg_links.url, members["id"])]
        )
        show.table(details, 320, column_config={"KEGG": kegg_links.column()})


def method(said: Report) -> None:
    show.report(said)
    st.caption(
        "Relatives share traits and genes by descent, so the trait is compared with "
        f"{SIMULATIONS:,} random traits that evolved on the same tree. p is the chance that such a "
        "trait has any match this strong; it needs no further correction. A finding is an "
        "association, not a proof of cause."
    )


def _rows(found: Findings, members: pd.DataFrame, firsts: pd.DataFrame) -> pd.DataFrame:
    def joined(column: str, separator: str, most: int) -> list[str]:
        """The different entries of each group."""
        cells = members.groupby("group")[column].agg(separator.join)
        return [some(filter(None, dict.fromkeys(each.split(separator))), most) for each in cells]

    def counts(side: str) -> list[str]:
        if found.characters.of == "modules":
            return [f"{mean:.0%} complete" for mean in firsts[f"mean_{side}"]]
        pairs = zip(firsts[f"present_{side}"], firsts[f"known_{side}"], strict=True)
        return [f"{present:,} of {known:,}" for present, known in pairs]

    rows: dict[str, Any] = {"Group": firsts["group"], "Finding": joined("name", "\n", 2)}
    rows |= {"p": firsts["p"], "Effect": firsts["effect"]}
    if found.trait.classes:
        rows |= {"With the trait": counts("with"), "Without it": counts("without")}
    else:
        rows |= {"Have it": firsts["present"], "Their mean": firsts["mean_present"]}
        rows |= {"Lack it": firsts["absent"], "Mean of those": firsts["mean_absent"]}
    rows["KEGG"] = [*map(kegg_links.url, firsts["id"])]
    for column, separator in (("modules", "; "), ("genes", "\n"), ("kos", " ")):
        if column in members and members[column].any():
            rows[_HEADINGS[column]] = joined(column, separator, 2)
    return pd.DataFrame(rows)
