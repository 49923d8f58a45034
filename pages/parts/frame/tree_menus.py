"""The menus above a tree figure. Each gives keyword arguments of `figures.figure`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import streamlit as st

from metaphylo.api.figures import PICTURES, TreeFigure
from metaphylo.api.tracks import COLUMN, RANK, TOP, column_title, track_titles
from metaphylo.figures.trees.composition import SHAPES
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS
from pages.parts.frame import link, show, widgets

_RANKS = {rank: rank.capitalize() for rank in RANKS}
_COLLAPSE = {AUTO: "Only large trees", NONE: "Nothing", **_RANKS}
_KINDS = {"modules": "Modules", "reactions": "Reactions", "kos": "KOs", "enzymes": "EC numbers"}
MOST_COLUMNS = 80


def colour(dataset: Dataset) -> dict[str, Any]:
    columns = {COLUMN + name: column_title(dataset, name) for name in dataset.metadata}
    key = widgets.choice("colour", "Colour by", {AUTO: "A rank that suits", **_RANKS, **columns})
    return {"colour": RANK + key if key in _RANKS else key}


def layout(is_single: bool = True) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    if is_single:
        chosen["shape"] = widgets.segments("shape", "Shape", {s: s.capitalize() for s in SHAPES})
        chosen["labels"] = widgets.switch(
            "labels", "Tip names", True, help="Without names, hundreds of tips fit on a page."
        )
    return chosen | {"collapse": widgets.choice("collapse", "Collapse", _COLLAPSE)}


def view(dataset: Dataset) -> dict[str, Any]:
    with st.popover("View", icon=":material/visibility:"):
        return layout() | colour(dataset)


def tracks(dataset: Dataset, heatmap: str = NONE) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    with st.popover("Tracks", icon=":material/grid_on:"):
        if dataset.has_reactions:
            chosen = _heatmap(dataset, heatmap)
        titles = {quote(name): title for name, title in track_titles(dataset).items()}
        # A column may have gone with its table, or a rank with its organisms.
        if (stored := link.read("tracks", "", str)) and set(stored.split(",")) - titles.keys():
            link.put(tracks=",".join(key for key in stored.split(",") if key in titles))
        keys = widgets.several("tracks", "Strips and bars", titles)
        st.caption("Upload a table of metadata to add its columns here.")
    return chosen | {"tracks": list(map(unquote, keys))}


def downloads(figure: TreeFigure, name: str) -> Any:
    """Gives the menu, to which a page may add."""
    menu, printed = st.popover("Download", icon=":material/download:"), figure.for_print()
    printed = replace(printed, selected=())
    with menu, st.container(horizontal=True):
        pictures("Figure", name, printed.write)
        if len(figure.about.value) == 1:
            show.download("Tree and tracks for iTOL", f"{name}.zip", partial(printed.write, "zip"))
    return menu


def pictures(label: str, name: str, write: Callable[[str], str | bytes]) -> None:
    """A button for each of SVG, PDF and PNG."""
    for format_, ending in PICTURES.items():
        show.download(f"{label} ({format_.upper()})", name + ending, partial(write, format_))


def _heatmap(dataset: Dataset, default: str) -> dict[str, Any]:
    has_kos = dataset.kos.listed.any()
    listed = {"kos": has_kos, "enzymes": has_kos or dataset.enzymes.listed.any()}
    kinds = {kind: title for kind, title in _KINDS.items() if listed.get(kind, True)}
    kind = widgets.segments("heatmap", "Heatmap", {NONE: "None", **kinds}, default=default)
    if kind == NONE:
        return {}
    top = widgets.number("columns", "Those that differ most", 1, MOST_COLUMNS, TOP)
    ids = widgets.text("heatmap_ids", "Or these ids", placeholder="M00001, K00844, R00299")
    return {"heatmap": ids.strip() or kind, "top": top}
