"""The Data page's tab for the visitor's own files. They stay in memory, in this session."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metaphylo.api.importing import import_uploads
from metaphylo.errors import InputError
from metaphylo.importing.assembly import NothingImported
from metaphylo.importing.formats import ImportOptions
from metaphylo.importing.importer import Imported
from metaphylo.io.archives import saved_kind
from metaphylo.model.dataset import Dataset
from metaphylo.sources.atlas.with_atlas import own_ids, with_atlas
from metaphylo.sources.networks import graphs
from metaphylo.store import content_key
from pages.parts.data import import_choices, import_report, own_organisms
from pages.parts.frame import frame, link, selection, sharing, show
from pages.parts.server import hosting

LARGEST_OWN_MB = 500
MOST_HOSTED_LINES = 1_000_000


def upload(whole: Dataset, chosen: Dataset) -> None:
    files = _dropped()
    with show.messages():
        if len(files) == 1 and (kind := saved_kind(files[0].getvalue())):
            _open_saved(files[0], kind)
        elif files:
            _import(files, whole, chosen)
        else:
            st.session_state.pop("imports", None)
    own_organisms.offer(whole, chosen)


def _dropped() -> list[UploadedFile]:
    round_ = st.session_state.get("upload round", 0)
    largest = hosting.max_unpacked_bytes() >> 20 if hosting.is_hosted() else LARGEST_OWN_MB
    left, right = st.columns(2)
    files = left.file_uploader(
        "Files or zip archives",
        accept_multiple_files=True,
        key=f"files {round_}",
        max_upload_size=largest,
    )
    folder = right.file_uploader(
        "A whole folder",
        accept_multiple_files="directory",
        key=f"folder {round_}",
        max_upload_size=largest,
    )
    if not files and not folder:
        st.caption(
            "**Genomes:** eggNOG-mapper, KofamScan, BlastKOALA, GhostKOALA, DRAM, Prokka, Bakta, "
            "lists or count tables of KOs and EC numbers, SBML, COBRA JSON, KGML. **With them, if "
            "you have them:** lineages, GTDB-Tk's summary, CheckM's table, a reference tree. "
            "**Or:** interaction networks, a saved dataset, an analysis file."
        )
    return [*files, *folder]


def _clear_uploads() -> None:
    st.session_state["upload round"] = st.session_state.get("upload round", 0) + 1
    st.session_state.pop("imports", None)


def _import(files: Sequence[UploadedFile], whole: Dataset, chosen: Dataset) -> None:
    key = content_key([file.file_id for file in files], link.address().get("data"))
    earlier = whole.select(own) if (own := own_ids(whole)) else None
    choices = ImportOptions()
    if hosting.is_hosted():
        choices = ImportOptions(
            max_organisms=hosting.MOST_HOSTED_ORGANISMS, max_lines=MOST_HOSTED_LINES
        )
    result = plain = _imported(files, earlier, key, "plain", choices)
    if isinstance(plain, Imported):
        wanted = replace(choices, splits=import_choices.splits(plain.gene_names, key))
        if graphs.SOURCE in plain.dataset.sources and plain.has_organisms:
            wanted = replace(wanted, filters=import_choices.filters(key))
        if wanted != choices:
            result = _imported(files, earlier, key, "chosen", wanted)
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
    with st.container(horizontal=True):
        if not imported.has_organisms:
            if st.button("Apply to my organisms", type="primary"):
                _use(new, chosen.ids)
        else:
            label = f"Use these {len(new):,} organisms" if len(new) > 1 else "Use this organism"
            if st.button(f"{label} instead" if earlier else label, type="primary"):
                _use(new, new.ids)
            if earlier and st.button("Add to my earlier ones"):
                _use(Dataset.merged([new, earlier]), [*new.ids, *chosen.ids])
        show.download("Report", "import.tsv", lambda: import_report.as_table(imported.reports))
        st.button("Discard", on_click=_clear_uploads)


def _use(own: Dataset, ids: Sequence[str] | None) -> None:
    """The atlas comes along, so that its organisms can still be chosen."""
    joined = with_atlas(own)
    selection.use(joined, None if ids is None else joined.position.keys() & set(ids))
    _clear_uploads()
    st.rerun()


def _open_saved(file: UploadedFile, kind: str) -> None:
    if kind == "analysis":
        page = sharing.open_analysis(file.getvalue(), file.name)
        _clear_uploads()
        st.switch_page(frame.PAGES.get(page, frame.PAGES["Data"]), query_params=link.address())
    saved = selection.opened(file.getvalue(), file.name)
    few = (
        ids for ids in (saved.ids, own_ids(saved)) if 0 < len(ids) <= hosting.MOST_HOSTED_ORGANISMS
    )
    _use(saved, next(few, None))
