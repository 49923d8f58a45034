"""The box for a dataset's own tree and tables. On every page it feeds the one importer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api import importing
from metaphylo.api.importing import Imported, NothingImported, Purpose, Upload, Visit
from metaphylo.api.own_tables import tables_of, without_table
from metaphylo.api.reporting import reported
from pages.parts.frame import selection, show
from pages.parts.server import hosting

MOST_HOSTED_LINES = 1_000_000
_FORMATS = {"newick": importing.TREE, "metadata": importing.METADATA}
_HELP = (
    "**A tree** (Newick or Nexus) takes the place of the taxonomy. **Metadata** has a row for each "
    "organism and a column for each trait. **CheckM's table** says how complete the genomes are. "
    "**Homologs** (BLAST or DIAMOND hits) pair the proteins of two networks. All become part of "
    "your dataset, and count on every page."
)


@dataclass(frozen=True)
class _LastDrop:
    round: int = 0
    """A box with a new key is empty."""
    version: object = None
    """Of the dataset that the sentences are about."""
    run: int | None = None
    changed: frozenset[str] = frozenset()
    errors: Sequence[str] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


def uploads(dataset: Dataset) -> None:
    title = "Your homologs, tree and metadata" if dataset.is_plain else "Your tree and metadata"
    with st.popover(title, icon=":material/upload:", key="own tables"), show.messages():
        last = _last()
        files = st.file_uploader(
            "Newick tree, table of metadata, CheckM's table or table of homologs",
            accept_multiple_files=True,
            key=f"own tables {last.round}",
            max_upload_size=hosting.largest_upload_mb(),
            help=_HELP,
        )
        if files:
            _take(files, dataset)
        if last.version == selection.version():
            for error in last.errors:
                show.error(error)
            show.warnings(last.warnings)
            show.notes(last.notes)
        for table, sentence in tables_of(dataset).items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(show.plain(sentence))
                if st.button(f"Remove {table}", icon=":material/delete:", type="tertiary"):
                    selection.amend(without_table(selection.dataset(), table, dataset.ids))
                    st.rerun()


def is_new(name: str) -> bool:
    """Whether this run follows the upload of a tree (``newick``) or of ``metadata``."""
    return name in _last().changed and _last().run == st.session_state.get("runs")


def imported(
    files: Sequence[UploadedFile], purpose: Purpose, chosen: Dataset, **options: Any
) -> Imported | NothingImported:
    """What the files make of the dataset in use, within this server's limits. Nothing is stored."""
    visit = Visit(purpose, selection.dataset(), chosen.ids)
    if hosting.is_hosted():
        most, size = hosting.MOST_HOSTED_ORGANISMS, hosting.max_unpacked_bytes()
        visit = replace(visit, max_bytes=size, max_organisms=most, max_lines=MOST_HOSTED_LINES)
    uploads = (Upload(file.name, file.getvalue()) for file in files)
    try:
        return reported(metaphylo.import_files, *uploads, visit=visit, **options)[1].details
    except NothingImported as nothing:
        return nothing.with_traceback(None)


def _last() -> _LastDrop:
    return st.session_state.setdefault("last drop", _LastDrop())


def _take(files: Sequence[UploadedFile], before: Dataset) -> None:
    """The box is emptied whatever comes of the files, so that none is taken twice."""
    reports: Sequence[importing.Report] = ()
    errors: list[str] = []
    changed = set()
    try:
        outcome = imported(files, "describe", before)
        reports = outcome.reports
        if isinstance(outcome, Imported):
            selection.amend(outcome.dataset)
            changed = {name for name, format_ in _FORMATS.items() if _gave(reports, format_)}
    except InputError as error:
        reports, errors = (), [str(error)]
    st.session_state["last drop"] = _LastDrop(
        _last().round + 1,
        selection.version(),
        st.session_state.get("runs"),
        frozenset(changed),
        [*errors, *(str(each) for each in reports if each.failed)],
        [str(each) for each in reports if each.problem and not each.failed],
        [f"{each}." for each in reports if not each.problem],
    )
    st.rerun()


def _gave(reports: Sequence[importing.Report], format_: str) -> bool:
    return any(each.format == format_ and not each.failed for each in reports)
