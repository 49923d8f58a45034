"""What uploaded files leave to the visitor: tables' columns, splits and filters.

These settings shape the dataset, which the address then names, so they are not part of it.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from metaphylo.api.importing import (
    SMALL,
    GeneNames,
    Given,
    Imported,
    NothingImported,
    Preview,
    Role,
    splitter,
)
from metaphylo.api.labels import some
from pages.parts.data.answers import Answers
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
    Role.ID: "KOs, other families or reactions",
    Role.GENOME: "Genome",
    Role.GENE: "Gene",
    Role.COUNT: "Count; 0 or empty means absent",
    Role.SCORE: "Score",
    Role.THRESHOLD: "Threshold that the score must reach",
    Role.IGNORE: "Not used",
}
TABLES_AT_ONCE, MOST_MENUS, MOST_PREVIEWED = 8, 12, 8
Outcome = Imported | NothingImported


@dataclass(frozen=True)
class Settled:
    outcome: Outcome
    options: dict[str, Any]
    """Of `import_files`."""
    waiting: Sequence[str]
    """The tables whose question is open. They would be lost if the outcome were used."""


@dataclass(frozen=True)
class _Alike:
    """Files with one header, which share their menus."""

    preview: Preview
    files: list[str]

    @property
    def key(self) -> Hashable:
        return _layout(self.preview)

    def role(self, place: int, answers: Answers) -> Role | None:
        return answers.get((self.key, place), self.read_as(place))

    def read_as(self, place: int) -> Role | None:
        return (
            None if place in self.preview.questions else self.preview.roles.get(place, Role.IGNORE)
        )

    def places(self) -> list[int]:
        asked = self.preview.questions
        others = [place for place in self.preview.titles if place not in asked]
        return sorted([*asked, *others[: max(0, MOST_MENUS - len(asked))]])

    def is_left_out(self, answers: Answers) -> bool:
        return bool(answers.get((self.key, "left out"), False))

    def given(self, answers: Answers) -> Given:
        roles = {place: self.role(place, answers) for place in self.places()}
        if self.is_left_out(answers) or all(r == self.read_as(p) for p, r in roles.items()):
            return ()
        return tuple((role, place + 1) for place, role in roles.items() if role)


def settled(run: Callable[[str, dict[str, Any]], Outcome], answers: Answers) -> Settled:
    """The import under the visitor's choices. ``run`` keeps one outcome for each name."""
    options: dict[str, Any] = {}
    outcome = run("plain", options)
    tables = _grouped(outcome.previews)
    if given := {file: roles for t in tables if (roles := t.given(answers)) for file in t.files}:
        options = {"columns": given}
        outcome = run("columns", options)
    unclear = {each.file: each for each in outcome.previews if each.questions}
    columns(tables, unclear, answers)
    waiting = [f for t in tables if not t.is_left_out(answers) for f in t.files if f in unclear]
    if isinstance(outcome, NothingImported):
        return Settled(outcome, options, waiting)
    rules = splits(outcome.gene_names, answers)
    wanted = options | ({"split": rules} if rules else {})
    if outcome.has_networks:
        wanted |= filters(answers)
    if wanted != options:
        outcome = run("chosen", wanted)
    has_small = any(report.format == SMALL for report in outcome.reports)
    if has_small and answers.tick("small", "Keep genomes that have almost no reactions"):
        wanted = wanted | {"keep_small": True}
        outcome = run("small", wanted)
    return Settled(outcome, wanted, waiting)


def _layout(preview: Preview) -> Hashable:
    return tuple(preview.titles.values()), tuple(preview.questions)


def _grouped(previews: Sequence[Preview]) -> list[_Alike]:
    """Those with questions first."""
    alike: dict[Hashable, _Alike] = {}
    for each in sorted(previews, key=lambda preview: not preview.questions):
        alike.setdefault(_layout(each), _Alike(each, [])).files.append(each.file)
    return list(alike.values())


def columns(tables: Sequence[_Alike], unclear: dict[str, Preview], answers: Answers) -> None:
    """``unclear`` has what is still asked of each file, after the answers so far."""
    start = 0
    if len(tables) > TABLES_AT_ONCE:
        titles = {
            first: f"{first + 1} to {min(first + TABLES_AT_ONCE, len(tables))}"
            for first in range(0, len(tables), TABLES_AT_ONCE)
        }
        asked = sum(bool(each.preview.questions) for each in tables)
        label = f"{len(tables):,} kinds of table, {asked:,} of them with a question. Show"
        start = answers.choice(("tables", len(titles)), label, titles, 0, width=400)
    for table in tables[start : start + TABLES_AT_ONCE]:
        title = f"Columns of {show.plain(some(table.files, 1))}"
        with st.expander(title, expanded=bool(table.preview.questions)):
            _menus(table, next((unclear[f] for f in table.files if f in unclear), None), answers)


def _menus(table: _Alike, still_unclear: Preview | None, answers: Answers) -> None:
    preview = table.preview
    questions = {**(still_unclear.questions if still_unclear else {}), **preview.questions}
    if questions:
        st.markdown("**Choose what each marked column is.** Your organisms depend on it.")
    for question in questions.values():
        st.markdown(f":material/help: {show.plain(question[:1].upper() + question[1:])}")
    is_left_out = table.is_left_out(answers)
    with st.container(horizontal=True):
        for place in table.places():
            answers.choice(
                (table.key, place),
                ":material/help: " * (place in questions) + show.plain(preview.titles[place]),
                _ROLES,
                table.read_as(place),
                placeholder="Choose",
                width=240,
                disabled=is_left_out,
            )
    titles = list(preview.titles.values())
    unique = [t if titles.count(t) == 1 else f"{t} ({n + 1})" for n, t in enumerate(titles)]
    show.table(pd.DataFrame(preview.rows, columns=unique))
    if preview.questions:
        answers.tick((table.key, "left out"), f"Leave out {show.plain(some(table.files, 1))}")


def splits(files: Sequence[GeneNames], answers: Answers) -> dict[str, str]:
    """The rule for each file that is to be split."""
    if not files:
        return {}
    suspects = [each.file for each in files if each.suggested_rule]
    is_answered = any(answers.get(name, None) for name in ("split files", ("split", "")))
    with st.expander("Several genomes in one file?", expanded=bool(suspects or is_answered)):
        if len(files) > 1:
            names = tuple(each.file for each in files)
            default = [name for name in answers.get("split files", suspects) if name in names]
            tied = answers.tied("split files", names)
            chosen = st.multiselect("Files to split", names, default, **tied)
            files = [each for each in files if each.file in chosen]
        differ = len({each.suggested_rule for each in files} - {""}) > 1
        if len(files) > 1 and answers.tick("each split", "A rule for each file", differ):
            rules = {
                each.file: _rule(each.file, f"In {show.plain(each.file)}, a", [each], answers)
                for each in files
            }
        else:
            rules = dict.fromkeys((each.file for each in files), _rule("", "A", files, answers))
        _preview(files, rules)
    return {file: rule for file, rule in rules.items() if rule}


def _rule(file: str, opening: str, files: Sequence[GeneNames], answers: Answers) -> str:
    """Without a ``file``, the rule that all share. A file's own starts as that one."""
    suggested = sorted({each.suggested_rule for each in files} - {""})
    titles = _RULES | {r: f"{_RULES.get(r, f'The first {r} words')} (suggested)" for r in suggested}
    left, right = st.columns(2)
    with left:
        rule = answers.choice(
            ("split", file),
            f"{opening} genome's name is",
            titles,
            answers.get(("split", ""), _WHOLE),
            help="Words end at a space or at one of _ - . | : ~",
        )
    if rule == _BY_TEXT:
        with right:
            return answers.text(("text", file), "That text", placeholder="_scaffold", max_chars=50)
    return "" if rule in (_WHOLE, None) else str(rule)


def _preview(files: Sequence[GeneNames], rules: dict[str, str]) -> None:
    rows = [
        (
            each.file,
            gene,
            (splitter(rule)(gene) or "The rule does not fit") if rule else "Not split",
        )
        for each in files[:MOST_PREVIEWED]
        for rule in [rules[each.file]]
        for gene in each.examples
    ]
    if rows:
        show.table(pd.DataFrame(rows, columns=["File", "Gene", "Its genome"]), max_height=390)


def filters(answers: Answers) -> dict[str, Any]:
    with st.expander("Which interactions to keep", expanded=True):
        score, species, physical = st.columns(3, vertical_alignment="bottom")
        least = score.number_input(
            "Least score",
            value=answers.get("least score", None),
            format="%g",
            placeholder="Any",
            help="STRING calls 400 medium confidence, and 700 high.",
            **answers.tied("least score"),
        )
        with species:
            hint = "Any; or 9606, Homo sapiens"
            taxon = answers.text("species", "Species", placeholder=hint, max_chars=200)
        with physical:
            only = answers.tick("physical", "Physical interactions only")
    chosen = {"min_score": least, "physical_only": only or None, "species": taxon.strip() or None}
    return {name: value for name, value in chosen.items() if value is not None}
