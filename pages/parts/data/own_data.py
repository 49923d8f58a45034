"""The top of the Data page: the visitor's datasets, and what there is to choose from."""

import re
from datetime import datetime, timedelta, timezone
from functools import partial

import streamlit as st

from metaphylo import Dataset
from metaphylo.api.stored import dataset_file, own_ids
from pages.parts.frame import link, own_datasets, revisit, selection, show
from pages.parts.server.uploads import Entry, kept_days


def datasets() -> None:
    """It needs no dataset to be open, so that one that fails to open can still be deleted."""
    # Always there, or the tabs below would move, and drop what is being uploaded.
    place = st.container()
    if not (listed := own_datasets.listed()):
        return
    index, in_use = revisit.locker().index(), own_datasets.id_in_use()
    with place, st.expander("Your datasets", expanded=True, icon=":material/folder:"):
        with st.container(height=300 if len(listed) > 4 else "content", border=False):
            for id_, entry in listed.items():
                _row(id_, entry, index.size_of(entry), id_ == in_use)
        st.caption(
            f"They are kept for this browser only, until {kept_days()} days after your last "
            "visit. Save a dataset to keep it longer, or to open it on another computer."
        )


def choices(whole: Dataset, chosen: Dataset) -> None:
    is_given = link.is_attached("data")
    if own := own_ids(whole) if is_given else []:
        whose = "your" if own_datasets.id_in_use() else "the link's"
        among = f"{whose} {len(own):,} organisms and the atlas's {len(whole) - len(own):,}"
    else:
        name = "the atlas" if is_given else selection.built_in_name()
        among = f"the {len(whole):,} organisms of {name}"
    st.markdown(f"Choose from {among}.", width="content")
    if own and set(own) != set(chosen.ids):
        st.button(f"Select my {len(own):,}", on_click=selection.choose, args=[own])
    if is_given and not own_datasets.id_in_use() and st.button("Keep in my datasets"):
        with show.messages():
            selection.keep()
            st.rerun()
    if is_given:
        st.button(f"Back to {selection.built_in_name()}", on_click=selection.switch_to, args=[None])


def _row(id_: str, entry: Entry, size: int, is_in_use: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"dataset {id_}"):
        mark = " :blue-badge[In use]" * is_in_use
        st.markdown(f"**{show.plain(entry.name)}**{mark}  \n{_facts(entry, size)}", width="stretch")
        with st.container(horizontal=True, width="content", gap="xsmall"):
            st.button(
                "Open", f"open {id_}", on_click=selection.switch_to, args=[id_], disabled=is_in_use
            )
            if st.button("Rename", f"rename {id_}"):
                _ask_for_name(id_, entry)
            _save(entry, "Save", f"save {id_}")
            if st.button("Delete", f"delete {id_}"):
                _ask_before_deleting(id_, entry)


def _facts(entry: Entry, size: int) -> str:
    organisms = f"{entry.count:,} organism{'s' * (entry.count != 1)}"
    amount = f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{max(1, size >> 10):,} kB"
    zone = timezone(-timedelta(minutes=st.context.timezone_offset or 0))
    date = datetime.fromtimestamp(entry.changed, zone)
    held = organisms if entry.count else "Organisms of the atlas"
    return f"{held} · {amount} · {date.day} {date:%b %Y, %H:%M}"


def _save(entry: Entry, label: str, key: str) -> None:
    name = re.sub(r"[^\w.-]+", "-", entry.name).strip(".-") or "dataset"
    content = partial(selection.saved, revisit.locker(), entry)
    kind = "application/octet-stream"
    st.download_button(label, content, name + dataset_file.SUFFIX, kind, key, on_click="ignore")


@st.dialog("Rename the dataset")
def _ask_for_name(id_: str, entry: Entry) -> None:
    with st.form("rename", border=False), show.messages():
        name = st.text_input("Name", entry.name, max_chars=own_datasets.LONGEST_NAME)
        if st.form_submit_button("Use this name", type="primary"):
            own_datasets.rename(id_, name)
            st.rerun()


@st.dialog("Delete the dataset?")
def _ask_before_deleting(id_: str, entry: Entry) -> None:
    st.markdown(
        f"This deletes **{show.plain(entry.name)}** from the server, with its tree and tables. "
        "It cannot be undone. Links that you have shared keep working."
    )
    with st.container(horizontal=True), show.messages():
        _save(entry, "Save it first", "save before deleting")
        if st.button("Delete it", type="primary"):
            was_in_use = id_ == own_datasets.id_in_use()
            own_datasets.delete(id_)
            if was_in_use:
                selection.switch_to(None)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
