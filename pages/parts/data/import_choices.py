"""What uploaded files leave to the visitor: splitting genomes, and filtering networks.

These settings shape the dataset, which the address then names, so they are not part of it.
"""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from metaphylo.sources.annotations.splitting import GeneNames, splitter
from metaphylo.sources.networks import Filters
from pages.parts.frame import show

_WHOLE, _BY_TEXT = "whole", "text"
_RULES = {
    _WHOLE: "The file's name: do not split",
    "1": "The first word of the gene's name",
    "2": "The first two words",
    "3": "The first three words",
    "4": "The first four words",
    _BY_TEXT: "What stands before a certain text",
}
MOST_PREVIEWED = 4


def splits(files: Sequence[GeneNames], key: str) -> dict[str, str]:
    """The rule for each file that is to be split."""
    if not files:
        return {}
    suspects = [each for each in files if each.suggested_rule]
    with st.expander("Several genomes in one file?", expanded=bool(suspects)):
        names = [each.file for each in files]
        if len(files) > 1:
            default = [each.file for each in suspects]
            names = st.multiselect("Files to split", names, default, key=f"split files {key}")
        titles = _RULES | {
            e.suggested_rule: f"{_RULES[e.suggested_rule]} (suggested)" for e in suspects
        }
        left, right = st.columns(2)
        rule = left.selectbox(
            "A genome's name is",
            list(titles),
            format_func=titles.__getitem__,
            key=f"split rule {key}",
            help="Words end at a space or at one of _ - . | : ~",
        )
        if rule == _BY_TEXT:
            rule = right.text_input("That text", placeholder="_scaffold", max_chars=50)
        rule = "" if rule == _WHOLE else rule
        _preview([each for each in files if each.file in names], rule)
    return dict.fromkeys(names, rule) if rule else {}


def _preview(files: Sequence[GeneNames], rule: str) -> None:
    rows = [
        (
            each.file,
            gene,
            (splitter(rule)(gene) or "The rule does not fit") if rule else "Not split",
        )
        for each in files[:MOST_PREVIEWED]
        for gene in each.examples
    ]
    if rows:
        show.table(pd.DataFrame(rows, columns=["File", "Gene", "Its genome"]))


def filters(key: str) -> Filters:
    with st.expander("Which interactions to keep", expanded=True):
        score, species, physical = st.columns(3, vertical_alignment="bottom")
        least = score.number_input(
            "Least score",
            value=None,
            format="%g",
            placeholder="Any",
            key=f"least score {key}",
            help="STRING calls 400 medium confidence, and 700 high.",
        )
        taxon = species.text_input(
            "Species", placeholder="Any; or 9606, Homo sapiens", max_chars=200, key=f"species {key}"
        )
        only = physical.checkbox("Physical interactions only", key=f"physical {key}")
    return Filters(least, only, taxon.strip() or None)
