"""The Data page's tab for the visitor's own files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metaphylo.api.importing import import_uploads
from metaphylo.errors import InputError, some
from metaphylo.importing.assembly import NothingImported
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import Imported
from metaphylo.io.archives import saved_kind
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.calibration import calibrated
from metaphylo.sources.atlas.with_atlas import SUFFIX, atlas_ids, own_ids
from metaphylo.store import content_key
from pages.parts.data import dropped, import_choices, import_report, own_data, own_organisms
from pages.parts.frame import frame, link, selection, sharing, show
from pages.parts.server import hosting

MOST_HOSTED_LINES = 1_000_000


def upload(whole: Dataset, chosen: Dataset) -> None:
    files = dropped.files()
    with show.messages():
        if len(files) == 1 and (kind := saved_kind(files[0].getvalue())):
            _open_saved(files[0], kind, whole)
        elif files:
            _import(files, whole, chosen)
        else:
            st.session_state.pop("imports", None)
    own_organisms.offer(whole, chosen)


def _import(files: Sequence[UploadedFile], whole: Dataset, chosen: Dataset) -> None:
    key = content_key([file.file_id for file in files], link.address().get("data"))
    earlier = whole.select(own) if (own := own_ids(whole)) else None
    choices = ImportOptions()
    if hosting.is_hosted():
        choices = ImportOptions(
            max_organisms=hosting.MOST_HOSTED_ORGANISMS, max_lines=MOST_HOSTED_LINES
        )
    result = import_choices.settled(partial(_imported, files, earlier, key), choices, key)
    import_report.reports(result.reports)
    if isinstance(result, Imported):
        _offer(result, earlier, chosen)
    elif not any(report.failed for report in result.reports):
        raise InputError(str(result))


def _imported(
    files: Sequence[UploadedFile],
    earlier: Dataset | None,
    key: str,
    slot: str,
    choices: ImportOptions,
) -> Imported | NothingImported:
    """Kept until the files or the choices change."""
    kept = st.session_state.setdefault("imports", {})
    if kept.get(slot, (None,))[0] != (key, choices):
        limit = hosting.max_unpacked_bytes() if hosting.is_hosted() else None
        uploads = ((file.name, file.getvalue()) for file in files)
        try:
            kept[slot] = (key, choices), import_uploads(uploads, choices, earlier, limit).value
        except NothingImported as nothing:
            kept[slot] = (key, choices), nothing.with_traceback(None)
    return kept[slot][1]


def _offer(imported: Imported, earlier: Dataset | None, chosen: Dataset) -> None:
    new = imported.dataset
    if earlier and imported.has_organisms and (twins := new.position.keys() & earlier.ids):
        show.warnings(
            [
                f"You already have {some(sorted(twins))}. The new files will replace "
                f"{'them' if len(twins) > 1 else 'it'}; to keep both, rename the new files."
            ]
        )
    with st.container(horizontal=True):
        if not imported.has_organisms:
            if st.button("Apply to my organisms", type="primary"):
                _take(imported, new, chosen.ids)
        else:
            if earlier and st.button("Add to my earlier ones", type="primary"):
                both = _beside(new, earlier)
                _take(imported, both, [*new.ids, *_ids_beside(both, chosen)])
            label = f"Use these {len(new):,} organisms" if len(new) > 1 else "Use this organism"
            kept = "Your earlier organisms stay, unselected." if earlier else None
            if st.button(label, type="secondary" if earlier else "primary", help=kept):
                # A dataset that the server was started with is never lost, and need not come along.
                _take(imported, _beside(new, earlier) if link.is_attached("data") else new, new.ids)
        show.download("Report", "import.tsv", lambda: import_report.as_table(imported.reports))


def _beside(new: Dataset, earlier: Dataset | None) -> Dataset:
    """A new organism replaces its namesake, and all other earlier ones stay."""
    if not earlier or not (others := set(earlier.ids) - set(new.ids)):
        return new
    both = Dataset.merged([new, earlier.select(others)])
    # A tool's habits are learnt from all its genomes, as if they had come together.
    again = {name: replace(both.sources[name], biased=None) for name in new.sources}
    return calibrated(replace(both, sources={**both.sources, **again}))


def _ids_beside(own: Dataset, chosen: Dataset) -> list[str]:
    """The selection's ids, where an upload may have taken that of an atlas organism."""
    renamed, uploaded = atlas_ids(own), set(own_ids(chosen))
    return [i if i in uploaded else renamed.get(i.removesuffix(SUFFIX), i) for i in chosen.ids]


def _take(imported: Imported, own: Dataset, ids: Sequence[str]) -> None:
    if imported.dataset.reference not in (None, selection.dataset().reference):
        link.drop("newick")  # it would hide the tree that came with these files
    _use(own, ids)


def _use(own: Dataset, ids: Sequence[str] | None) -> None:
    selection.use(own, ids)
    dropped.clear()
    st.rerun()


def _open_saved(file: UploadedFile, kind: str, whole: Dataset) -> None:
    """At once, unless it would take the place of the visitor's own organisms."""
    if link.is_attached("data") and (own := own_ids(whole)):
        show.warnings([f"This file will take the place of your {len(own):,} organisms."])
        with st.container(horizontal=True):
            own_data.save_button(whole)
            if not st.button("Open it", type="primary"):
                return
    if kind == "analysis":
        page = sharing.open_analysis(file.getvalue(), file.name)
        dropped.clear()
        st.switch_page(frame.PAGES.get(page, frame.PAGES["Data"]), query_params=link.address())
    saved = selection.opened(file.getvalue(), file.name)
    few = (
        ids for ids in (saved.ids, own_ids(saved)) if 0 < len(ids) <= hosting.MOST_HOSTED_ORGANISMS
    )
    _use(saved, next(few, None))
