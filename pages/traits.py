"""Which metabolism goes with this trait, beyond common descent?"""

import streamlit as st

from pages.parts.frame import frame, show, widgets
from pages.parts.traits import findings, prediction, question

with frame.page("Traits"):
    st.title("Traits", anchor=False)
    dataset, asked = question.asked()
    asking, tab = widgets.tabs("asking", {"test": "What goes with it", "predict": "Predict it"})
    with tab, show.messages():
        (prediction if asking == "predict" else findings).section(dataset, asked)
