"""The visitor's dataset and chosen organisms, which carry across pages."""

import os
from collections.abc import Iterable
from functools import cache
from typing import Any
from urllib.parse import unquote

import streamlit as st

from metaphylo import memory
from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import DEFAULT
from metaphylo.api import datasets
from metaphylo.api.results import Result
from metaphylo.errors import InputError
from metaphylo.model import dataset_file
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import mixing_note
from pages.parts.frame import link, show, widgets
from pages.parts.server import hosting

FIRST_SELECTION = 200
"""A dataset up to this size opens with all its organisms selected."""


@cache
def built_in() -> Dataset:
    """The atlas, or the dataset that the server was started with."""
    return datasets.load(os.environ.get("METAPHYLO_DATA") or None).value


def built_in_name() -> str:
    return "this server's dataset" if os.environ.get("METAPHYLO_DATA") else "the built-in atlas"


def origin() -> str:
    return "your dataset" if link.is_attached("data") else built_in_name()


def dataset() -> Dataset:
    """All organisms that the visitor can choose from."""
    if link.is_attached("data"):
        own = link.attachment("data", opened)
        assert own is not None
        return own

    def check(digest: str) -> None:
        if digest != built_in().digest[:12]:
            raise InputError("it was made with other data than this server has")

    link.read("data", built_in().digest[:12], check)
    return built_in()


def chosen() -> Dataset:
    """The selected organisms, however few or many."""
    whole = dataset()

    def select(text: str) -> Dataset:
        # Kept for the session, so that its hash is not computed again on every run.
        kept = st.session_state.get("selection")
        if not kept or kept[0] is not whole or kept[1] != text:
            kept = st.session_state["selection"] = whole, text, whole.select(split_ids(text))
        return kept[2]

    return link.read("organisms", join_ids(_first_selection(whole)), select)


def for_analysis() -> Dataset:
    """The selected organisms, within the server's limit, under a line that says what they are."""
    selected = chosen()
    hosting.admit(len(selected))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{len(selected):,} organisms** from {origin()}", width="content")
        st.page_link(
            "pages/data.py", label="Change", icon=":material/edit:", query_params=link.address()
        )
    show.result(Result(selected).noting([mixing_note(selected)]))
    return selected


def choose(ids: Iterable[str]) -> None:
    """Replace the selection, from a callback or before `st.rerun`."""
    link.put(organisms=join_ids(sorted(set(ids))))


def use(own: Dataset | None, ids: Iterable[str] | None = None) -> None:
    """Switch to the visitor's own dataset, or with None back to the built-in one."""
    link.drop("data", "organisms")
    if own is not None:
        link.attach("data", dataset_file.to_bytes(own), own)
    if ids is not None:
        choose(ids)


def titles(selected: Dataset) -> dict[str, str]:
    """Organisms as the options of a menu: names before codes."""
    organisms = sorted(selected.organisms, key=lambda organism: organism.name)
    return {o.id: o.name if o.name == o.id else f"{o.name} ({o.id})" for o in organisms}


def taxa(whole: Dataset) -> dict[str, int]:
    """The taxa worth a menu, with their sizes, the largest first."""
    sizes = memory.results.remember(("taxa", whole.digest), lambda: choosing.taxon_sizes(whole))
    return {name: size for name, size in sizes.most_common() if size > 1}


def ids_setting(selected: Dataset, name: str) -> list[str]:
    """A setting that lists some of the selected organisms."""
    return link.read(name, "", lambda text: [selected.organism(i).id for i in split_ids(text)])


def some_of(selected: Dataset, name: str, label: str, **more: Any) -> list[str]:
    """A menu for `ids_setting`."""
    ids, options = ids_setting(selected, name), titles(selected)
    tied = widgets.tied(name, ids, join_ids)
    st.multiselect(label, list(options), format_func=options.__getitem__, **tied, **more)
    return ids


def join_ids(ids: Iterable[str]) -> str:
    return ",".join(id_.replace("%", "%25").replace(",", "%2C") for id_ in ids)


def split_ids(text: str) -> list[str]:
    return [unquote(part) for part in text.split(",") if part]


def opened(content: bytes, name: str = "The link's dataset") -> Dataset:
    """Most are on the built-in catalogue, which all visitors then share."""
    limit = hosting.max_unpacked_bytes()
    return dataset_file.from_bytes(content, name, limit, built_in().catalogue)


def _first_selection(whole: Dataset) -> list[str]:
    if len(whole) <= FIRST_SELECTION:
        return list(whole.ids)
    familiar, _ = choosing.of_preset(whole, DEFAULT)
    return familiar if len(familiar) >= 3 else list(whole.ids[: len(DEFAULT.ids)])
