"""What exactly is computed, and how do the papers' results reproduce?"""

import streamlit as st

from metaphylo import memory
from metaphylo.analyses.comparison.reproduction import reproduction
from metaphylo.figures import examples
from metaphylo.methods.registry import METHODS
from pages.parts.frame import frame, selection, show

with frame.page("Methods"):
    st.title("Methods", anchor=False)
    st.markdown(
        "Each method turns two organisms' networks into a distance, and the distances into a "
        "tree. None of them sees names or lineages: those only score the result."
    )

    st.header("MMAL: align pathways, compare modules")
    words, picture = st.columns(2, gap="large")
    words.markdown(
        "For each pathway that all organisms have, MMAL matches their reactions by enzyme and by "
        "compound structure, and clusters the alignment into modules. Two organisms score by the "
        "largest connected part that they share in the largest module. Their distance is 1 minus "
        "the mean score over pathways.\n\n"
        "**Where we depart from the paper.** Its compound scores are not public, so we compare "
        "Morgan fingerprints. Ties follow fixed rules, and the clustering's seed is a parameter. "
        "Even identical organisms come out far apart, so its trees open without branch lengths."
    )
    words.caption(METHODS["mmal"].citation)
    graph, reading = examples.mmal_example()
    picture.graphviz_chart(graph)
    picture.caption(reading)

    st.header("RDL: describe one network, given the other")
    words, picture = st.columns(2, gap="large")
    words.markdown(
        "A network can be written down by naming what each compound is made from. Knowing a "
        "related network makes that cheaper. RDL is the cost with that help over the cost "
        "without it, summed both ways: 0 for equal networks, about 2 for unrelated ones.\n\n"
        "**Where we depart from the paper.** It names the parents that a compound keeps, which "
        "puts a network far from itself; we name those that it drops. We also run stage 3, which "
        "describes a new compound by a similar one, in full."
    )
    words.caption(METHODS["rdl"].citation)
    graph, reading = examples.rdl_example()
    picture.graphviz_chart(graph)
    picture.caption(reading)

    st.header("Jaccard and Weighted: count reactions")
    words, picture = st.columns(2, gap="large")
    words.markdown(
        f"**Jaccard.** {METHODS['jaccard'].summary} Any method should beat it.\n\n"
        "**Weighted** is this project's own. Two organisms are close if each lacks little of what "
        "the other has. A reaction counts for more the better near neighbours agree on it, and "
        "reactions that come and go together share one weight. Large differences are damped, so "
        "that a parasite is placed by what it kept. The weights are learnt from the selection "
        "itself, once it has more than eight organisms."
    )
    presence, jaccard = examples.presence_example()
    picture.table(presence, border="horizontal")
    picture.caption(
        f"By Jaccard, A and B are {jaccard:.2f} apart, with every reaction counting the same. "
        "By weight, reactions that near neighbours agree on count most."
    )

    st.header("The papers' results, on this data")
    whole = selection.dataset()
    with st.spinner("Building the papers' trees…"):
        results = memory.results.remember(
            ("reproduction", whole.digest), lambda: reproduction(whole)
        )
    titles = {
        "preset": "Set",
        "method": "Method",
        "organisms": "Organisms here",
        "found": "Groups found",
        "missed": "Groups missed",
        "untestable": "Too few here to test",
        "published": "Published (rivals)",
        "cousin_similarity": "Cousin similarity",
        "clade_recovery": "Clade recovery",
    }
    shown = results.rename(columns=titles).style.format(precision=2, na_rep="")
    st.table(shown, border="horizontal", hide_index=True)
    show.notes(
        [
            f"Computed now, on {selection.origin()}. The published scores are cousin similarities "
            "from an older KEGG, an older taxonomy and a program that is no longer available, so "
            "ours need not equal them. Groups are given by organism code; choose a set on the "
            "Data page to see its tree."
        ]
    )
