"""How much of a tree survives errors in the data?"""

from pathlib import Path

import streamlit as st

from pages.parts.frame import frame, recipes, show, widgets
from pages.parts.robustness import errors, simulations, triplets

with frame.page("Robustness"):
    st.html(Path(errors.__file__).with_name("layout.css"))
    st.title("Robustness")
    dataset, settings = recipes.header()

    check, tab = widgets.tabs(
        "check",
        {
            "errors": "Errors in the data",
            "triangles": "Triangle inequality",
            "simulation": "Simulated evolution",
        },
    )
    with tab, show.messages():
        sections = {"errors": errors, "triangles": triplets, "simulation": simulations}
        sections[check].section(dataset, list(settings.values()))
