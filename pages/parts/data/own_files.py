"""The Data page's tab for the visitor's own files."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metaphylo import Dataset, InputError
from metaphylo.api.choosing import opened_selection
from metaphylo.api.importing import Imported, Purpose
from metaphylo.api.labels import some
from metaphylo.api.own_tables import ids_after
from metaphylo.api.stored import own_ids, saved_kind
from pages.parts.data import dropped, import_choices, import_report, own_organisms
from pages.parts.data.import_choices import Outcome, Settled
from pages.parts.frame import frame, link, own_tables, selection, sharing, show


def upload(whole: Dataset, chosen: Dataset) -> None:
    files = dropped.files()
    with show.messages():
        if len(files) == 1 and (kind := saved_kind(files[0].getvalue())):
            _open_saved(files[0], kind)
        elif files:
            _import(files, own_ids(whole), chosen)
        else:
            st.session_state.pop("imports", None)
    own_organisms.offer(whole, chosen)


def _import(files: Sequence[UploadedFile], own: Sequence[str], chosen: Dataset) -> None:
    run = partial(_imported, files, "add" if own else "new", chosen)
    settled = import_choices.settled(run, dropped.answers())
    outcome = settled.outcome
    import_report.reports(outcome.reports)
    if isinstance(outcome, Imported):
        _offer(outcome, settled, files, own, chosen)
    elif not any(report.failed for report in outcome.reports):
        raise InputError(str(outcome))


def _imported(
    files: Sequence[UploadedFile],
    purpose: Purpose,
    chosen: Dataset,
    slot: str,
    choices: dict[str, Any],
) -> Outcome:
    """Kept until the files, the dataset or the choices change."""
    kept = st.session_state.setdefault("imports", {})
    key = [file.file_id for file in files], selection.version(), chosen.ids, choices
    if kept.get(slot, (None,))[0] != key:
        kept[slot] = key, own_tables.imported(files, purpose, chosen, **choices)
    return kept[slot][1]


def _offer(
    imported: Imported,
    settled: Settled,
    files: Sequence[UploadedFile],
    own: Sequence[str],
    chosen: Dataset,
) -> None:
    new = imported.new_ids
    if twins := sorted(set(new) & set(own)):
        show.warnings(
            [
                f"You already have {some(twins)}. If you add the new files, they replace "
                f"{'them' if len(twins) > 1 else 'it'}; lineage, completeness and metadata stay. "
                "To keep both, rename the new files."
            ]
        )
    if settled.waiting:
        show.warnings(
            [f"First answer the question about {some(settled.waiting)}, or leave it out."]
        )
    button = partial(st.button, disabled=bool(settled.waiting))
    with st.container(horizontal=True):
        if not new and button("Apply to my organisms", type="primary"):
            selection.amend(imported.dataset)
            _done()
        if new and own and button("Add to my earlier ones", type="primary"):
            selection.amend(imported.dataset, ids_after(imported, chosen))
            _done()
        label = f"Use these {len(new):,} organisms" if len(new) > 1 else "Use this organism"
        apart = "As a new dataset. Your other datasets stay as they are." if own else None
        if new and button(label, type="secondary" if own else "primary", help=apart):
            alone = partial(own_tables.imported, files, "new", chosen, **settled.options)
            _use(alone() if own else imported, imported)
        show.download("Report", "import.tsv", lambda: import_report.as_table(imported.reports))


def _use(alone: Outcome, shown: Imported) -> None:
    if not isinstance(alone, Imported):
        raise alone
    files = {report.file for report in alone.reports if report.organism}
    is_one_table = len(files) == 1 < len(alone.new_ids)
    selection.use(alone.dataset, alone.new_ids, files.pop() if is_one_table else None)
    # A tree or a table may have fitted only together with the earlier organisms.
    for failure in sorted(set(alone.failures) - set(shown.failures)):
        st.toast(show.plain(f"Not used: {failure}"), icon=":material/warning:", duration="infinite")
    _done()


def _done() -> None:
    dropped.clear()
    st.rerun()


def _open_saved(file: UploadedFile, kind: str) -> None:
    if kind == "analysis":
        page = sharing.open_analysis(file.getvalue(), file.name)
        dropped.clear()
        st.switch_page(frame.PAGES.get(page, frame.PAGES["Data"]), query_params=link.address())
    dataset = selection.opened(file.getvalue(), file.name)
    selection.use(dataset, opened_selection(dataset), file.name.rsplit(".", 1)[0])
    _done()
