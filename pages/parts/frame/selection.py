"""The visitor's dataset and chosen organisms, which carry across pages."""

import os
from collections.abc import Callable, Iterable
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
from metaphylo.sources.atlas.with_atlas import with_atlas
from pages.parts.frame import link, own_tables, show, widgets
from pages.parts.server import hosting

FIRST_SELECTION = 200
"""A dataset up to this size opens with all its organisms selected."""
EARLIER_ATLASES = {"9f6c767c2975"}
"""Their digests, as links give them. Today's atlas has all their organisms."""


@cache
def built_in() -> Dataset:
    """The atlas, or the dataset that the server was started with."""
    return datasets.load(os.environ.get("METAPHYLO_DATA") or None).value


def built_in_name() -> str:
    return "this server's dataset" if os.environ.get("METAPHYLO_DATA") else "the built-in atlas"


def origin() -> str:
    return "your dataset" if link.is_attached("data") else built_in_name()


def mention_new_atlas() -> None:
    if link.address().get("data") in _earlier_atlases():
        st.info(
            "This link was made with an earlier version of the atlas. It opens on the same "
            "organisms, but the atlas has changed, so trees and scores may differ.",
            icon=":material/update:",
        )


def dataset() -> Dataset:
    """All organisms that the visitor can choose from: the atlas's stay beside their own."""
    if (given := _given()) is built_in():
        return given
    return _kept("pool", given, None, lambda: with_atlas(given))


def chosen() -> Dataset:
    """The selected organisms, however few or many, with the visitor's tree and metadata."""
    given = _given()

    def selected(text: str) -> Dataset:
        ids = split_ids(text)
        # Where it can, an analysis file gives its results on its own catalogue, as it did then.
        whole = given if given.position.keys() >= set(ids) else dataset()
        return own_tables.joined(whole.select(ids), whole)

    def select(text: str) -> Dataset:
        key = text, *map(link.address().get, own_tables.TABLES)
        return _kept("selection", given, key, lambda: selected(text))

    return link.read("organisms", join_ids(_first_selection(given)), select)


def for_analysis() -> Dataset:
    """The selected organisms, within the server's limit, under a line that says what they are."""
    selected = chosen()
    hosting.admit(len(selected))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{len(selected):,} organisms** from {origin()}", width="content")
        st.page_link(
            "pages/data.py", label="Change", icon=":material/edit:", query_params=link.address()
        )
    if not len(selected):
        raise InputError("No organism is selected. Choose some on the Data page.")
    show.result(Result(selected).noting([mixing_note(selected)]))
    return selected


def choose(ids: Iterable[str]) -> None:
    """Replace the selection, from a callback or before `st.rerun`."""
    if not link.is_attached("data"):
        link.drop("data")  # it may name an earlier atlas
    link.put(organisms=join_ids(sorted(set(ids))))


def use(own: Dataset, ids: Iterable[str] | None = None) -> None:
    """Switch to the visitor's own dataset."""
    content = dataset_file.to_bytes(own)
    hosting.admit_dataset(content)
    link.drop("data", "organisms")
    link.attach("data", content, own)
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
    tied = widgets.tied(name, ids, join_ids, options)
    st.multiselect(label, list(options), ids, options.__getitem__, **tied, **more)
    return ids


def join_ids(ids: Iterable[str]) -> str:
    return ",".join(id_.replace("%", "%25").replace(",", "%2C") for id_ in ids)


def split_ids(text: str) -> list[str]:
    return [unquote(part) for part in text.split(",") if part]


def opened(content: bytes, name: str = "The link's dataset") -> Dataset:
    """Most are on the built-in catalogue, which all visitors then share."""
    limit = hosting.max_unpacked_bytes()
    return dataset_file.from_bytes(content, name, limit, built_in().catalogue)


def _given() -> Dataset:
    """The visitor's dataset as it was given, or else the built-in one."""
    if link.is_attached("data") and (own := link.attachment("data", opened)) is not None:
        return own
    current = built_in().digest[:12]

    def check(digest: str) -> None:
        if digest not in (current, *_earlier_atlases()):
            raise InputError("it was made with other data than this server has")

    link.read("data", current, check)
    return built_in()


def _earlier_atlases() -> set[str]:
    return set() if os.environ.get("METAPHYLO_DATA") else EARLIER_ATLASES - {built_in().digest[:12]}


def _kept(name: str, given: Dataset, key: object, make: Callable[[], Dataset]) -> Dataset:
    """For the session, so that a dataset and its hash are not computed again on every run."""
    kept = st.session_state.get(name)
    if not kept or kept[0] is not given or kept[1] != key:
        kept = st.session_state[name] = given, key, make()
    return kept[2]


def _first_selection(whole: Dataset) -> list[str]:
    if len(whole) <= FIRST_SELECTION:
        return list(whole.ids)
    familiar, _ = choosing.of_preset(whole, DEFAULT)
    return familiar if len(familiar) >= 3 else list(whole.ids[: len(DEFAULT.ids)])
