"""Shows a tree figure, with hover, zoom and clicks."""

from collections.abc import Callable
from html import unescape
from pathlib import Path

import streamlit as st

from metaphylo import Figure
from metaphylo.api.pictures import WIDTH
from pages.parts.frame.show import lists_in

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_HTML = """
<div class="tools">
  <button data-zoom="1.4" aria-label="Zoom in" title="Zoom in (or Ctrl and the wheel)">+</button>
  <button data-zoom="0.714" aria-label="Zoom out" title="Zoom out">−</button>
  <button data-zoom="0" title="Fit the page">Fit</button>
</div>
<div class="view"></div>
<div class="tip" hidden></div>
"""
WIDTHS = (400, 500, 600, 730, 950, WIDTH)
_FIRST_GUESS = {"page": WIDTH, "column": 730}


def width(place: str = "page") -> int:
    """The width to draw at, so that text keeps its size in a narrow window or a column."""
    return st.session_state.get(f"width of {place}", _FIRST_GUESS[place])


def show(
    svg: str,
    key: str,
    on_click: Callable[[int, int], None] | None = None,
    place: str = "page",
    on_branch: Callable[[int], None] | None = None,
) -> None:
    """``on_click`` is called with the panel and the node, before the next run.

    A click on a branch reports its lower node, to ``on_branch`` if that is given.
    """

    def clicked() -> None:
        target = st.session_state[key].get("click")
        if target and on_branch and target["branch"]:
            on_branch(int(target["node"]))
        elif target and on_click:
            on_click(int(target["panel"]), int(target["node"]))

    def resized() -> None:
        if (new := st.session_state[key].get("room")) in WIDTHS:
            st.session_state[f"width of {place}"] = new

    svg = svg.drawing if isinstance(svg, Figure) else svg  # the page shows the notes itself
    component = st.components.v2.component("tree_view", html=_HTML, css=_STYLE, js=_SCRIPT)
    data = {"svg": svg, "lists": lists_in(unescape(svg)), "clickable": bool(on_click)}
    component(
        key=key,
        data=data | {"width": width(place), "widths": WIDTHS},
        on_click_change=clicked,
        on_room_change=resized,
    )
