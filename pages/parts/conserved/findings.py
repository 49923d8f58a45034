"""What the conserved nodes have in common, and all of them as tables."""

import streamlit as st

from metaphylo import Conserved
from metaphylo.api import charts
from metaphylo.api.conserved import FALSE_DISCOVERIES
from metaphylo.api.places import conserved_in
from pages.parts.conserved import maps
from pages.parts.frame import show, widgets

_number = st.column_config.NumberColumn


def overview(found: Conserved) -> None:
    st.markdown(f"**{found.report.answer}**")
    show.chart(*charts.conservation_histogram(found))


def enriched_pathways(found: Conserved) -> None:
    table = found.pathways.reset_index()
    if table.empty:
        show.info("No pathway has enough scored compounds to test.")
        return
    beyond = int((table["q"] <= FALSE_DISCOVERIES).sum())
    st.markdown(
        f"**{beyond} of {len(table)} pathways are more conserved than other parts of the network** "
        f"(q ≤ {FALSE_DISCOVERIES})."
    )
    show.chart(
        charts.enrichment_chart(table),
        "The diamond marks what a random choice of compounds would give. Neighbours are conserved "
        "together, so p compares a pathway with connected patches of its size. q corrects p for "
        "testing many pathways.",
    )
    members = conserved_in(found)
    links = [maps.url(id_, members[id_]) for id_ in table["pathway"]]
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


def degree(found: Conserved) -> None:
    scored = found.scores
    degrees = scored["degree"].groupby(scored.index.isin(found.nodes.index)).mean()
    if len(degrees) == 2:
        st.markdown(
            f"**Conserved nodes have {degrees[True]:.1f} neighbours on average, and the other "
            f"scored nodes {degrees[False]:.1f}.**"
        )
    show.chart(*charts.degree_chart(found))


def tables(found: Conserved) -> None:
    titles = {"regions": "Regions", "nodes": "Conserved nodes", "edges": "Their edges"}
    which = widgets.segments("listing", "Table", titles, label_visibility="collapsed")
    table = getattr(found, which).reset_index(drop=which == "edges")
    headings: dict[str, object] = {column: column.capitalize() for column in table}
    headings |= {
        "score": _number("Score", format="%.3f"),
        "degree": _number("Degree", format="%.1f"),
        "shared_partners": "Shared partners",
        "p": _number("p", format="%.2g"),
        "q": _number("q", format="%.2g"),
    }
    show.table(table, column_config=headings | {"bits": _number("Bits saved", format="%.0f")})
    with st.container(horizontal=True):
        show.download("This table as TSV", f"conserved-{which}.tsv", lambda: table)
        show.download("GraphML for Cytoscape", "conserved.graphml", found.graphml)
