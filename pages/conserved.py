"""Which parts of the networks did evolution keep?"""

import streamlit as st

from pages.parts.conserved import controls, explorer, findings, mmal_modules
from pages.parts.frame import frame, selection, show, widgets

with frame.page("Conserved regions"):
    st.title("Conserved regions", anchor=False)
    dataset = controls.compared(selection.for_analysis())
    explorer.follow_former_link(dataset)

    sliders, histogram = st.columns([2, 3], gap="large")
    with sliders:
        found = controls.conservation(dataset)
    if found:
        with histogram:
            findings.overview(found)

        titles = {
            "regions": "Regions",
            "pathways": "Pathways",
            "degree": "Score and degree",
            "modules": "MMAL modules",
            "tables": "Tables and downloads",
        }
        if not dataset.has_reactions:
            del titles["pathways"], titles["modules"]
        if found.found.tested:
            del titles["degree"]
        section, tab = widgets.tabs("kept", titles)
        with tab, show.messages():
            if section == "regions":
                explorer.section(found)
            elif section == "pathways":
                findings.enriched_pathways(found)
            elif section == "degree":
                findings.degree(found)
            elif section == "modules":
                mmal_modules.section(dataset)
            else:
                findings.tables(found)
