"""What all Plotly charts share."""

from collections.abc import Iterable
from html import escape
from typing import Any

import plotly.graph_objects as go

from metaphylo.io.text import one_line


def plain(text: str) -> str:
    """Users' text for a label: Plotly would read tags in it as markup, and ``%{`` as a field."""
    return escape(one_line(text), quote=False).replace("%{", "%\u200b{")


def shortened(text: str, most: int) -> str:
    """`plain`, in at most so many characters."""
    return plain(text if len(text) <= most else f"{text[: most - 1]}…")


def chart(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    """A figure with tight margins and its legend on top. The page supplies the theme."""
    figure = go.Figure(
        traces,
        {
            "template": "none",
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": {"automargin": True},
            "yaxis": {"automargin": True},
        },
    )
    return figure.update_layout(**layout) if layout else figure


def charts_page(
    title: str, sentences: Iterable[str], charts: Iterable[tuple[str, str, go.Figure]]
) -> str:
    """One web page that works offline. A chart comes with its heading and its caption."""
    parts = [f"<h1>{escape(title)}</h1>", *(f"<p>{escape(each)}</p>" for each in sentences)]
    for place, (heading, caption, figure) in enumerate(charts):
        drawn = figure.to_html(full_html=False, include_plotlyjs=not place)
        parts.append(f"<h2>{escape(heading)}</h2>{drawn}<p>{escape(caption)}</p>")
    return (
        f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<body style="font-family: sans-serif; max-width: 50rem; margin: auto">{"".join(parts)}'
    )
