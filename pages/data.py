"""Which organisms, from where, and how complete is each?"""

import streamlit as st

from pages.parts.data import choosers, kegg_source, module_heatmap, own_data, own_files, roster
from pages.parts.frame import frame, own_tables, selection, show, widgets

WAYS = {
    "preset": ("Preset", choosers.preset),
    "search": ("Search", choosers.search),
    "taxon": ("Taxon", choosers.taxon),
    "paste": ("Paste a list", choosers.pasted),
    "upload": ("Your files", own_files.upload),
    "kegg": ("KEGG", kegg_source.download),
}

with frame.page("Data"):
    st.title("Data", anchor=False)
    own_data.datasets()
    whole, chosen = selection.dataset(), selection.chosen()
    with st.container(horizontal=True, vertical_alignment="center"):
        own_data.choices(whole, chosen)

    way, tab = widgets.tabs("way", {key: title for key, (title, _) in WAYS.items()})
    with tab, show.messages():
        WAYS[way][1](whole, chosen)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(f"{len(chosen):,} selected", width="content", anchor=False)
        if len(chosen):
            own_tables.uploads(chosen)
        frame.link_to("Compare", "Compare their trees", ":material/arrow_forward:")
    if len(chosen) < 3:
        st.info("A tree needs at least three organisms.", icon=":material/info:")
    if len(chosen):
        roster.organisms(chosen)
        module_heatmap.heatmap(chosen)
