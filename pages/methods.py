"""What exactly is computed, and which of the papers' results reproduce?"""

import streamlit as st

from metaphylo.api import papers
from metaphylo.api.arguments import METHODS
from pages.parts.frame import frame, selection, show


def paper(method: str, title: str, example: tuple[str, str], text: str) -> None:
    st.header(title)
    words, picture = st.columns(2, gap="large")
    words.markdown(text)
    words.caption(METHODS[method].citation)
    picture.graphviz_chart(example[0])
    picture.caption(example[1])


with frame.page("Methods"):
    st.title("Methods", anchor=False)
    st.markdown(
        "Each method turns two organisms' metabolism into a distance, and a tree is built from "
        "the distances. No method sees names or lineages: those are used only to score the tree."
    )

    paper(
        "mmal",
        "MMAL: align pathways, compare modules",
        papers.mmal_example(),
        "In each pathway, MMAL matches the organisms' reactions by enzyme and by compound "
        "structure, and groups similar reactions into modules (its own, not KEGG's). Two organisms "
        "score by the largest connected part that they share in the largest module. Their "
        "distance is 1 minus the mean score. Even identical organisms come out far apart, so "
        "MMAL's trees open without branch lengths.\n\n"
        "**Differences from the paper.** The paper uses only the pathways that all organisms "
        "have, so one reduced genome can remove most of them. We use those that half have; "
        "Parameters offers the paper's rule. The paper's compound scores are not public, so we "
        "compare chemical fingerprints.",
    )

    paper(
        "rdl",
        "RDL: describe one network, given the other",
        papers.rdl_example(),
        "A network can be written down by saying what each compound is made from. That takes "
        "fewer bits if the reader knows a related network. RDL divides the bits needed with that "
        "help by the bits needed without it, and adds both directions. It is 0 for equal networks "
        "and about 2 for unrelated ones.\n\n"
        "**Differences from the paper.** The paper lists the precursors that a compound keeps, "
        "which puts a network far from itself. We list those that it loses. We also describe each "
        "new compound by a similar one (the paper's stage 3), where the paper offers a shortcut.",
    )

    st.header("Weighted: count what is inherited")
    words, picture = st.columns(2, gap="large")
    words.markdown(
        "Weighted is this project's own method, and the most accurate of the four in our tests. "
        "It compares KOs if every organism has them, else EC numbers, else reactions; a "
        "pangenome is compared on its gene families. Copy numbers count where all are known. Two "
        "organisms are close if each lacks little of what the other has.\n\n"
        "A function counts for more if close organisms usually agree on it, and functions that "
        "come and go together share one weight. The weights are learnt from the atlas and, above "
        "12 organisms, also from your selection. Large differences are damped, so that a parasite "
        "is placed by what it kept.\n\n"
        "**Jaccard** is the baseline: the share of two organisms' reactions, or else gene "
        "families, that only one of them has. Each counts the same."
    )
    picture.table(papers.weights_example(), border="horizontal")
    picture.caption(
        "Five reactions in four organisms of the atlas. Making methane stays within lineages and "
        "weighs much. Splitting lactose is often gained and lost, and weighs little."
    )

    st.header("Which of the papers' results reproduce?")
    whole = selection.built_in()
    with st.spinner("Building the papers' trees…"):
        results = papers.reproduced(whole)
    st.markdown("\n".join(f"- {verdict}" for verdict in papers.verdicts(results)))
    titles = {
        "preset": "Set",
        "method": "Method",
        "organisms": "Organisms here",
        "found": "Groups found",
        "missed": "Groups missed",
        "untestable": "Too few here to test",
        "published": "Published cousin similarity (rival methods)",
        "cousin_similarity": "Our cousin similarity",
        "clade_recovery": "Clade recovery",
    }
    shown = results.rename(columns=titles).style.format(precision=2, na_rep="")
    st.container(key="papers").table(shown, border="horizontal", hide_index=True)
    show.notes(
        [
            f"Computed on {selection.built_in_name()}, with MMAL's published rule for pathways. "
            "The published scores come from an older KEGG, an older taxonomy and a scoring program "
            "that are no longer available, so we cannot tell which causes a difference. "
            "Groups are given by KEGG's organism codes. "
            "Choose a set on the Data page to see its tree."
        ]
    )
