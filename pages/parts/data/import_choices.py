"""What uploaded files leave to the visitor: tables' columns, splits and filters.

These settings shape the dataset, which the address then names, so they are not part of it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from metaphylo.errors import some
from metaphylo.importing import checks
from metaphylo.importing.assembly import NothingImported
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import Imported
from metaphylo.sources.annotations.roles import Given, Preview, Role
from metaphylo.sources.annotations.splitting import GeneNames, splitter
from metaphylo.sources.networks import Filters, graphs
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
_ROLES = {
    Role.ID: "KOs, EC numbers or reactions",
    Role.GENOME: "Genome",
    Role.GENE: "Gene",
    Role.COUNT: "Count; 0 or empty means absent",
    Role.SCORE: "Score",
    Role.THRESHOLD: "Threshold that the score must reach",
    Role.IGNORE: "Not used",
}
MOST_PREVIEWED, MOST_MENUS = 4, 12
Outcome = Imported | NothingImported


def settled(
    run: Callable[[str, ImportOptions], Outcome], options: ImportOptions, key: str
) -> Outcome:
    """The import under the visitor's choices. ``run`` keeps one outcome for each name."""
    outcome = run("plain", options)
    if given := columns(outcome.previews, key):
        options = replace(options, columns=given)
        outcome = run("columns", options)
    if isinstance(outcome, NothingImported):
        return outcome
    wanted = replace(options, splits=splits(outcome.gene_names, key))
    if graphs.SOURCE in outcome.dataset.sources and outcome.has_organisms:
        wanted = replace(wanted, filters=filters(key))
    if wanted != options:
        outcome = run("chosen", wanted)
    has_small = any(report.format == checks.SMALL for report in outcome.reports)
    if has_small and st.checkbox("Keep genomes that have almost no reactions", key=f"small {key}"):
        outcome = run("small", replace(wanted, keep_small=True))
    return outcome


def columns(previews: Sequence[Preview], key: str) -> dict[str, Given]:
    """The roles that the visitor has changed, by file. Files with one header share their menus."""
    alike: dict[object, list[Preview]] = {}
    for each in sorted(previews, key=lambda preview: not preview.questions):
        alike.setdefault((*each.titles.values(), *each.questions), []).append(each)
    given: dict[str, Given] = {}
    for number, files in enumerate(list(alike.values())[:MOST_PREVIEWED]):
        title = f"Columns of {show.plain(some((each.file for each in files), 1))}"
        with st.expander(title, expanded=bool(files[0].questions)):
            if roles := _menus(files[0], f"columns {number} {key}"):
                given |= {each.file: roles for each in files}
    return given


def _menus(preview: Preview, key: str) -> Given:
    if preview.questions:
        st.markdown("**Choose what each marked column is.** Your organisms depend on it.")
    for question in preview.questions.values():
        st.markdown(f":material/help: {show.plain(question[:1].upper() + question[1:])}")
    others = [place for place in preview.titles if place not in preview.questions]
    places = sorted([*preview.questions, *others][:MOST_MENUS])
    chosen = []
    with st.container(horizontal=True):
        for place in places:
            is_open = place in preview.questions
            read_as = None if is_open else preview.roles.get(place, Role.IGNORE)
            role = st.selectbox(
                ":material/help: " * is_open + show.plain(preview.titles[place]),
                list(_ROLES),
                index=None if read_as is None else list(_ROLES).index(read_as),
                format_func=_ROLES.__getitem__,
                placeholder="Choose",
                key=f"{key} {place}",
                width=240,
            )
            chosen.append((role, place, role != read_as))
    titles = list(preview.titles.values())
    unique = [t if titles.count(t) == 1 else f"{t} ({n + 1})" for n, t in enumerate(titles)]
    show.table(pd.DataFrame(preview.rows, columns=unique))
    if not any(changed for _, _, changed in chosen):
        return ()
    return tuple((role, place + 1) for role, place, _ in chosen if role)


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
