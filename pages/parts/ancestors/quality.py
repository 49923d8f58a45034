"""How far the genomes and their annotation can be trusted."""

import math

import streamlit as st

from metaphylo.api.reporting import Report, reported
from metaphylo.api.tables import TITLES
from pages.parts.ancestors import listing
from pages.parts.ancestors.traced import Traced
from pages.parts.frame import show

_GENOMES = {
    "name": "Genome",
    "fitted_completeness": "Complete, %",
    "completeness": "Complete by your table",
    "universal_genes": "By universal genes",
    "fitted_contamination": "Foreign, %",
    "contamination": "Foreign by your table",
    "worse_than_table": "Worse than its table",
}


def section(traced: Traced, of: str) -> None:
    genes = traced.gene_kind(of)
    genomes, said = reported(traced.table, "genomes", genes)
    worse = int(genomes["worse_than_table"].sum())
    odd = f": {worse:,} worse than your table says" * bool(worse)
    with st.expander(f"Completeness and contamination, as the model fitted them{odd}"):
        show.warnings_of(said)
        known = genomes.dropna(axis=1, how="all").reset_index(drop=True)
        show.table(known, column_config=_GENOMES, max_height=353)
        st.caption(f"Fitted to their {TITLES[genes]}. The least complete come first.")
        show.report(Report(notes=said.notes), math.inf)
    if len(biased := traced.table("biased", of).reset_index()):
        with st.expander(f"Possible annotation bias: {len(biased):,} {TITLES[of]}"):
            columns = {"name": listing.name(), "organisms": "Organisms"}
            listing.characters(biased, of, columns, "biased")
            st.caption(
                "One source reports these more often than another does in closely related "
                "organisms. Their gains and losses may be real, or come from the tools."
            )
