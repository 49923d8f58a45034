"""Which metabolism goes with this trait, beyond common descent?"""

import streamlit as st

import metaphylo
from metaphylo.api.reporting import reported
from pages.parts.frame import frame, show, widgets
from pages.parts.traits import findings, prediction, question

with frame.page("Traits"):
    st.title("Traits")
    dataset = question.organisms()
    asked = question.menus(dataset)
    asking, tab = widgets.tabs("asking", {"test": "What goes with it", "predict": "Predict it"})
    with tab, show.messages():
        if asking == "predict":
            prediction.section(dataset, asked)
        else:
            _, said = reported(metaphylo.traits, dataset, **asked)
            findings.summary(said.details)
            show.warnings_of(said)
            listed = findings.ranked(said.details)
            findings.figure(dataset, said.details, listed, asked)
            st.subheader("What was tested", anchor=False)
            findings.method(said)
