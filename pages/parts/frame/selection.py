"""The visitor's dataset and chosen organisms, which carry across pages."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

import streamlit as st
from cachetools.func import lru_cache

import metaphylo
from metaphylo import Dataset, InputError
from metaphylo.api import choosing
from metaphylo.api.reporting import Report
from metaphylo.api.stored import dataset_file, own_ids, with_atlas
from pages.parts.frame import former_uploads, link, own_datasets, revisit, show, widgets
from pages.parts.server import hosting
from pages.parts.server.uploads import Entry, Locker

T = TypeVar("T")
EARLIER_ATLASES = {"9f6c767c2975"}
"""Their digests, as links give them. Today's atlas has all their organisms."""


class _Given(NamedTuple):
    dataset: Dataset
    unused_tables: list[str]


@lru_cache(None)  # visitors who arrive together wait for one copy
def built_in() -> Dataset:
    """The atlas, or the dataset that the server was started with."""
    return metaphylo.load(os.environ.get("METAPHYLO_DATA") or None)


def built_in_name() -> str:
    return "this server's dataset" if os.environ.get("METAPHYLO_DATA") else "the built-in atlas"


def origin() -> str:
    """As Markdown."""
    if id_ := own_datasets.id_in_use():
        return f"your dataset “{show.plain(own_datasets.listed()[id_].name)}”"
    return "the link's dataset" if link.is_attached("data") else built_in_name()


def version() -> tuple[str, ...]:
    """Changes with the dataset in use, also when another tab amends it."""
    return link.address().get("data", ""), *_files().values()


def mention_changes() -> None:
    """How an older link or dataset differs from what it was."""
    if _files().keys() & former_uploads.TABLES:
        show.warnings(_given().unused_tables)
    if link.address().get("data") in _earlier_atlases():
        st.info(
            "This link was made with an earlier version of the atlas. It opens on the same "
            "organisms, but the atlas has changed, so trees and scores may differ.",
            icon=":material/update:",
        )


def dataset() -> Dataset:
    """All organisms that the visitor can choose from: the atlas's stay beside their own."""
    given = _given().dataset
    return _kept("pool", given, lambda: with_atlas(given)) if link.is_attached("data") else given


def chosen() -> Dataset:
    """The selected organisms, however few or many."""
    given = _given().dataset

    def selected(ids: list[str]) -> Dataset:
        # Where it can, an analysis file gives its results on its own catalogue, as it did then.
        return (given if given.position.keys() >= set(ids) else dataset()).select(ids)

    def select(text: str) -> Dataset:
        return _kept("selection", (given, text), lambda: selected(split_ids(text)))

    first = _kept("first selection", given, lambda: join_ids(choosing.first_selection(given)))
    return link.read("organisms", first, select)


def for_analysis() -> Dataset:
    """The selected organisms, within the server's limit, under a line that says what they are."""
    selected = chosen()
    hosting.admit(len(selected))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{len(selected):,} organisms** from {origin()}", width="content")
        st.page_link(
            "pages/data.py", label="Change", icon=":material/edit:", query_params=link.address()
        )
        if not own_datasets.id_in_use() and own_datasets.listed():
            st.page_link(
                "pages/data.py",
                label="Your datasets",
                icon=":material/folder:",
                query_params=link.address(),
            )
    if not len(selected):
        raise InputError("No organism is selected. Choose some on the Data page.")
    if mixed := choosing.mixing_note(selected):
        show.report(Report(notes=(mixed,)))
    return selected


def choose(ids: Iterable[str]) -> None:
    """Replace the selection, from a callback or before `st.rerun`."""
    if not link.is_attached("data"):
        link.drop("data")  # it may name an earlier atlas
    link.put(organisms=(text := join_ids(sorted(set(ids)))))
    if id_ := own_datasets.id_in_use():
        with suppress(InputError):  # the address holds the selection in any case
            own_datasets.remember(id_, text)


def use(own: Dataset, ids: Iterable[str], name: str | None = None) -> None:
    """Add a dataset to the visitor's list, and open it. Where there is no room, nothing changes."""
    _store(own, ids, name, None)


def amend(own: Dataset, ids: Iterable[str] | None = None) -> None:
    """A new version of the dataset in use; of the atlas or a colleague's, a new dataset.

    Without ``ids``, the selection stays.
    """
    _store(own, chosen().ids if ids is None else ids, None, own_datasets.id_in_use())


def keep(name: str | None = None) -> None:
    """Add the data of a shared link or an analysis file to the visitor's list."""
    use(_given().dataset, chosen().ids, name)


def switch_to(id_: str | None) -> None:
    """Open one of the visitor's datasets, or the built-in one."""
    link.drop(*link.SELECTION, *former_uploads.TABLES)
    if id_ and (entry := own_datasets.listed().get(id_)):
        link.name_dataset(id_)
        if entry.selection:
            link.put(organisms=entry.selection)
    link.adopt()


def saved(locker: Locker, entry: Entry) -> bytes:
    """A dataset's file. Of the atlas it holds the organisms that are selected or have metadata."""
    ids = set(split_ids(entry.selection))
    whole = _stored(locker, entry.files)
    if tables := _tables(locker, entry.files):
        whole = former_uploads.with_tables(whole, tables, ids)[0]
    ids = ids.union(own_ids(whole), *whole.metadata.values())
    whole = whole if whole.position.keys() >= ids else with_atlas(whole)
    return dataset_file.to_bytes(whole.select(whole.position.keys() & ids or whole.ids))


def titles(selected: Dataset) -> dict[str, str]:
    """Organisms as the options of a menu: names before codes."""
    organisms = sorted(selected.organisms, key=lambda organism: organism.name)
    return {o.id: o.name if o.name == o.id else f"{o.name} ({o.id})" for o in organisms}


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


def _store(own: Dataset, ids: Iterable[str], name: str | None, id_: str | None) -> None:
    id_, entry = own_datasets.store(own, join_ids(sorted(set(ids))), name, id_)
    switch_to(id_)
    link.put(organisms=entry.selection)
    _kept("stored", entry.files["data"], lambda: own)  # which spares reading it back


def _files() -> dict[str, str]:
    """The hashes of the dataset in use, and of the tables that an earlier version kept apart."""
    address = link.address()
    named = {name: address[name] for name in former_uploads.TABLES if name in address}
    if id_ := own_datasets.id_in_use():
        return own_datasets.listed()[id_].files | named
    return {"data": address["data"]} | named if link.is_attached("data") else named


def _given() -> _Given:
    """The dataset in use as it was given, without the atlas beside it."""
    files, locker = _files(), revisit.locker()
    if not link.is_attached("data"):
        _check_built_in()
    content = link.attachment("data") if link.is_attached("data") else None
    try:
        stored = _kept(
            "stored",
            files.get("data"),
            lambda: opened(content) if content else _stored(locker, files),
        )
    except InputError as error:
        raise link.LinkError(str(error), *link.SELECTION) from error
    if not files.keys() & former_uploads.TABLES:
        return _Given(stored, [])

    def joined() -> _Given:
        attached = {
            name: table for name in former_uploads.TABLES if (table := link.attachment(name))
        }
        return _Given(*former_uploads.with_tables(stored, _tables(locker, files) | attached, ids))

    ids = split_ids(link.text_of("organisms"))
    return _kept("with tables", (stored, files, ids), joined)


def _stored(locker: Locker, files: Mapping[str, str]) -> Dataset:
    if "data" not in files:
        return built_in()
    if not (content := locker.file(files["data"])):
        raise InputError("This dataset is no longer on the server. Upload its files again.")
    return opened(content, "The stored dataset")


def _tables(locker: Locker, files: Mapping[str, str]) -> dict[str, bytes]:
    tables = {name: locker.file(key) for name, key in files.items() if name != "data"}
    return {name: content for name, content in tables.items() if content}


def _check_built_in() -> None:
    current = built_in().digest[:12]

    def check(digest: str) -> None:
        if digest not in (current, *_earlier_atlases()):
            raise InputError("it was made with other data than this server has")

    link.read("data", current, check)


def _earlier_atlases() -> set[str]:
    return set() if os.environ.get("METAPHYLO_DATA") else EARLIER_ATLASES - {built_in().digest[:12]}


def _kept(name: str, key: object, make: Callable[[], T]) -> T:
    """For the session, so that a dataset and its hash are not computed again on every run."""
    kept = st.session_state.get(name)
    if not kept or kept[0] != key:
        kept = st.session_state[name] = key, make()
    return kept[1]
