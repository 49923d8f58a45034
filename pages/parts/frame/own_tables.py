"""The visitor's tree and table of metadata: uploaded once, on any page, and held for all."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from metaphylo.analyses.phylogeny.reference import own_reference
from metaphylo.api import datasets
from metaphylo.api.results import Result
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset
from pages.parts.frame import link, show, widgets


class _Table(NamedTuple):
    label: str
    joined: Callable[..., Result[Dataset]]
    help: str


TABLES = {
    "newick": _Table(
        "Newick tree",
        datasets.with_reference,
        "Your own tree, such as one from sequences. It takes the place of the taxonomy on every "
        "page. Its tips are matched by organism id or name.",
    ),
    "metadata": _Table(
        "Table of metadata",
        datasets.with_metadata,
        "A row for each organism, with its id or name, and a column for each trait or measurement.",
    ),
}


def joined(selected: Dataset, whole: Dataset) -> Dataset:
    """The selection with the uploaded tree and metadata, as far as they fit its organisms."""
    matches = st.session_state["matches"] = {}
    for name, table in TABLES.items():
        if (file := link.attachment(name, partial(File.of, table.label))) and len(selected):
            try:
                found = table.joined(selected, file, among=whole)
                selected, matches[name] = found.value, found.holding(None)
            except InputError as error:
                matches[name] = Result(None, warnings=(f"Not used for these organisms. {error}",))
    return selected


def uploads(dataset: Dataset) -> None:
    with st.popover("Your tree and metadata", icon=":material/upload:"):
        tree_upload(dataset)
        metadata_upload(dataset)


def tree_upload(dataset: Dataset) -> None:
    _upload("newick", dataset)
    if tree := own_reference(dataset):
        st.caption(f"Your tree holds {len(tree.tips):,} of the {len(dataset):,} organisms.")


def metadata_upload(dataset: Dataset) -> None:
    _upload("metadata", dataset)
    if count := len(dataset.metadata):
        st.caption(f"Your metadata has {count:,} column{'s' * (count != 1)}.")


def is_new(name: str) -> bool:
    """Whether this run follows the upload of that setting."""
    return bool(st.session_state.get("uploaded") == (name, st.session_state.get("runs")))


def _upload(name: str, dataset: Dataset) -> None:
    table = TABLES[name]

    def check(file: File) -> None:
        table.joined(dataset, file)
        st.session_state["uploaded"] = name, st.session_state.get("runs")

    widgets.upload(name, table.label, lambda file: file, check, help=table.help)
    if match := st.session_state.get("matches", {}).get(name):
        show.warnings(match.warnings)
        show.notes(match.notes)
