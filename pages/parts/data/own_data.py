"""The Data page's first line: what there is to choose from, and the ways back and out."""

import streamlit as st

from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import own_ids
from pages.parts.frame import link, revisit, selection, show
from pages.parts.server import uploads


def choices(whole: Dataset, chosen: Dataset) -> None:
    own = own_ids(whole) if link.is_attached("data") else []
    if own:
        among = f"your {len(own):,} organisms and the atlas's {len(whole) - len(own):,}"
    else:
        name = "the atlas" if link.is_attached("data") else selection.built_in_name()
        among = f"the {len(whole):,} organisms of {name}"
    st.markdown(f"Choose from {among}.", width="content")
    if own and set(own) != set(chosen.ids):
        st.button(f"Select my {len(own):,}", on_click=selection.choose, args=[own])
    if any(link.is_attached(name) for name in revisit.OWN if name != "organisms") and st.button(
        f"Back to {selection.built_in_name()}"
    ):
        _ask_before_removing(whole if own else None)


def save_button(whole: Dataset) -> None:
    show.download(
        "Save my organisms",
        f"genomes{dataset_file.SUFFIX}",
        lambda: dataset_file.to_bytes(whole.select(own_ids(whole))),
    )


@st.dialog("Remove your data?")
def _ask_before_removing(whole: Dataset | None) -> None:
    st.markdown(
        "This deletes your uploads from the server, which would otherwise keep them for "
        f"{uploads.kept_days()} days. Links that you have shared keep working. To choose atlas "
        "organisms, you need not remove anything."
    )
    with st.container(horizontal=True):
        if whole:
            save_button(whole)
        if st.button("Remove my data", type="primary"):
            revisit.forget()
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
