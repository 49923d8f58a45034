"""The menus above a tree figure. Each gives keyword arguments of `figure`."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import streamlit as st

import metaphylo
from metaphylo import Dataset
from metaphylo.api.figures import AUTO, NONE, RANKS
from metaphylo.api.pictures import PICTURES
from metaphylo.api.tables import kinds_in
from metaphylo.api.tracks import COLUMN, RANK, column_title, track_titles
from pages.parts.frame import evidence, link, options, show, widgets

_RANKS = {rank: rank.capitalize() for rank in RANKS}
_COLLAPSE = {AUTO: "Only large trees", NONE: "Nothing", **_RANKS}
MOST_COLUMNS = 80
_control = partial(options.control, metaphylo.figure)


def colour(dataset: Dataset) -> dict[str, Any]:
    columns = {COLUMN + name: column_title(dataset, name) for name in dataset.metadata}
    key = widgets.choice("colour", "Colour by", {AUTO: "A rank that suits", **_RANKS, **columns})
    return {"colour": RANK + key if key in _RANKS else key}


def layout(is_single: bool = True) -> dict[str, Any]:
    single = _control("shape", "Shape") | _control("labels", "Tip names") if is_single else {}
    return single | _control("collapse", "Collapse", titles=_COLLAPSE)


def tracks(dataset: Dataset) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    with st.popover("Tracks", icon=":material/grid_on:"):
        if not dataset.is_plain:
            chosen = _heatmap(dataset)
        titles = {quote(name): title for name, title in track_titles(dataset).items()}
        # A column may have gone with its table, or a rank with its organisms.
        if (stored := link.read("tracks", "", str)) and set(stored.split(",")) - titles.keys():
            link.put(tracks=",".join(key for key in stored.split(",") if key in titles))
        keys = widgets.several("tracks", "Strips and bars", titles)
        st.caption("Upload a table of metadata to add its columns here.")
    return chosen | {"tracks": list(map(unquote, keys))}


def downloads(draw: Callable[..., Any], name: str, is_single: bool = True) -> Any:
    """``draw`` takes a ``format``. Gives the menu, to which a page may add."""
    menu = st.popover("Download", icon=":material/download:")
    with menu, st.container(horizontal=True):
        pictures("Figure", name, draw)
        if is_single:
            show.download("Tree and tracks for iTOL", f"{name}.zip", partial(draw, format="zip"))
    return menu


def pictures(label: str, name: str, draw: Callable[..., Any]) -> None:
    """A button for each of SVG, PDF and PNG."""
    for each in PICTURES:
        show.download(f"{label} ({each.upper()})", f"{name}.{each}", partial(draw, format=each))


def _heatmap(dataset: Dataset) -> dict[str, Any]:
    kind = widgets.segments("heatmap", "Heatmap", {NONE: "None", **kinds_in(dataset)})
    if kind == NONE:
        return {}
    top = _control("top", "Those that differ most", "columns", most=MOST_COLUMNS)
    ids = widgets.text("heatmap_ids", "Or these ids", placeholder="M00001, nifH, catalase")
    return {"heatmap": ids.strip() or kind, "module_share": evidence.share(), **top}
