"""What the conserved nodes have in common, and all of them as tables."""

import streamlit as st

from metaphylo.analyses.conserved import pathways, reports
from metaphylo.analyses.conserved.regions import Conservation
from metaphylo.figures.conserved import charts
from pages.parts.conserved import maps
from pages.parts.frame import show, widgets

_number = st.column_config.NumberColumn


def overview(found: Conservation) -> None:
    st.markdown(f"**{found.summary()}**")
    show.chart(
        charts.score_histogram(found),
        "A node's score says how much its surroundings differ between organisms: 0 if they are "
        "identical. Nodes left of the dashed line count as conserved.",
    )


def enriched_pathways(found: Conservation) -> None:
    table = pathways.enrichment(found)
    if table.empty:
        st.info("No pathway has enough scored compounds to test.", icon=":material/info:")
        return
    beyond = int((table["q"] < pathways.FALSE_DISCOVERIES).sum())
    st.markdown(
        f"**{beyond} of {len(table)} pathways are more conserved than expected by chance.**"
    )
    show.chart(
        charts.enrichment_chart(table),
        "Bars show the conserved compounds in each pathway. The diamond marks the number expected "
        "by chance. q is the p-value corrected for testing many pathways. Neighbouring compounds "
        "are not independent, so both are too small: use them to rank pathways.",
    )
    conserved, members = set(found.nodes.tolist()), pathways.scored_members(found)
    links = [
        maps.url(id_, (found.networks.view.nodes[n] for n in sorted(members[id_] & conserved)))
        for id_ in table["pathway"]
    ]
    show.table(
        table.assign(pathway=links),
        column_order=["name", "conserved", "nodes", "expected", "p", "q", "pathway"],
        column_config={
            "name": "Pathway",
            "conserved": "Conserved",
            "nodes": "Scored",
            "expected": _number("Expected", format="%.1f"),
            "p": _number(format="%.2g"),
            "q": _number(format="%.2g"),
            "pathway": st.column_config.LinkColumn("KEGG map", display_text="Coloured"),
        },
    )
    show.download("Pathways as TSV", "conserved-pathways.tsv", lambda: table)


def degree(found: Conservation) -> None:
    degrees = found.networks.degrees
    others = found.ranked[found.scores[found.ranked] > found.threshold]
    if len(found.nodes) and len(others):
        st.markdown(
            f"**Conserved nodes have {degrees[found.nodes].mean():.1f} neighbours on average, and "
            f"the other scored nodes {degrees[others].mean():.1f}.**"
        )
    rho = reports.degree_correlation(found)
    show.chart(
        charts.degree_chart(found),
        "Each dot is a node. If the median falls to the right, well-connected nodes are the better "
        "conserved ones, as Chor and Tuller found."
        + ("" if rho is None else f" Spearman's correlation is {rho:.2f}."),
    )


def tables(found: Conservation) -> None:
    titles = {"regions": "Regions", "nodes": "Conserved nodes", "edges": "Their edges"}
    which = widgets.segments("listing", "Table", titles, label_visibility="collapsed")
    table = reports.TABLES[which](found)
    headings: dict[str, object] = {column: column.capitalize() for column in table}
    headings |= {
        "score": _number("Score", format="%.3f"),
        "degree": _number("Degree", format="%.1f"),
    }
    show.table(table, column_config=headings | {"bits": _number("Bits saved", format="%.0f")})
    with st.container(horizontal=True):
        show.download("This table as TSV", f"conserved-{which}.tsv", lambda: table)
        show.download("GraphML for Cytoscape", "conserved.graphml", lambda: reports.graphml(found))
