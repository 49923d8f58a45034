"""What all Plotly charts share."""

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
