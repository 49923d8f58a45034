"""Which metabolism goes with this trait, beyond common descent?"""

import streamlit as st

from metaphylo.api import traits
from pages.parts.frame import frame, show
from pages.parts.traits import findings, question

with frame.page("Traits"):
    st.title("Traits")
    dataset = question.organisms()
    asked = question.menus(dataset)
    found = traits.tested(dataset, **asked)
    findings.summary(found.value)
    show.warnings(found.warnings)
    listed = findings.ranked(found.value)
    findings.figure(dataset, found.value, listed, asked)
    st.subheader("What was tested", anchor=False)
    findings.method(found)
