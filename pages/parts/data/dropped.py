"""The files that the visitor has dropped on the Data page and has not used yet."""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metaphylo.api.labels import some
from pages.parts.data.answers import Answers
from pages.parts.frame import show
from pages.parts.server import hosting, uploads


@dataclass
class _Dropped:
    round: int = 0
    """Boxes with a new key are empty."""
    in_boxes: list[UploadedFile] = field(default_factory=list)
    earlier: list[UploadedFile] = field(default_factory=list)
    answers: Answers = field(default_factory=Answers)


def files() -> list[UploadedFile]:
    """Draws the upload boxes. A file dropped again replaces its namesake from before."""
    state = st.session_state.setdefault("dropped", _Dropped())
    # Streamlit empties the boxes when their tab or page is left.
    if f"files {state.round}" not in st.session_state:
        state.earlier += state.in_boxes
    left, right = st.columns(2)
    largest = hosting.largest_upload_mb()
    state.in_boxes = [
        *left.file_uploader(
            "Files or zip archives",
            accept_multiple_files=True,
            key=f"files {state.round}",
            max_upload_size=largest,
        ),
        *right.file_uploader(
            "A whole folder",
            accept_multiple_files="directory",
            key=f"folder {state.round}",
            max_upload_size=largest,
        ),
    ]
    names = {file.name for file in state.in_boxes}
    state.earlier = [file for file in state.earlier if file.name not in names]
    if state.earlier or state.in_boxes:
        with st.container(horizontal=True, vertical_alignment="center"):
            if state.earlier:
                show.notes([f"Dropped earlier: {some(file.name for file in state.earlier)}."])
            st.button(
                "Discard these files", on_click=clear, type="tertiary", icon=":material/close:"
            )
    else:
        st.caption(
            "**Genomes:** eggNOG-mapper, KofamScan, BlastKOALA, GhostKOALA, DRAM, Prokka, Bakta, "
            "anvi'o, METABOLIC, MicrobeAnnotator, GenBank, GFF3; Roary, Panaroo, PPanGGOLiN, "
            "OrthoFinder; lists or tables of KOs, EC numbers, Pfam, CAZy or COG (also .xlsx); "
            "SBML, COBRA JSON, MATLAB, KGML.  \n**With them, if you have them:** lineages, "
            "GTDB-Tk's summary, CheckM's table, your tree, traits, your own functions.  \n"
            "**Or:** protein networks with a table of homologs, a saved dataset, an analysis file."
            f"  \nYour data is kept for {uploads.kept_days()} days, for this browser only."
        )
    return [*state.earlier, *state.in_boxes]


def answers() -> Answers:
    """They last as long as the files."""
    return st.session_state["dropped"].answers


def clear() -> None:
    st.session_state["dropped"] = _Dropped(st.session_state["dropped"].round + 1)
