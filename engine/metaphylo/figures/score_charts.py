"""Charts of how the methods' trees score against the reference."""

import pandas as pd
import plotly.graph_objects as go

from metaphylo.figures import palette
from metaphylo.figures.charts import chart
from metaphylo.methods.registry import METHODS

_TITLES = {
    "clade_recovery": "Clade recovery<br>higher is better",
    "cousin_similarity": "Cousin similarity<br>higher is better",
    "robinson_foulds": "Robinson–Foulds<br>lower is better",
}


def score_chart(table: pd.DataFrame) -> go.Figure:
    """One group of bars a score, with what chance gives and the best that can be had."""
    bars = [
        go.Bar(
            name=METHODS[row["method"]].title,
            x=list(_TITLES.values()),
            y=[row[score] for score in _TITLES],
            marker_color=palette.METHOD_COLOURS[row["method"]],
            texttemplate="%{y:.2f}",
            textposition="outside",
            hovertemplate="%{y:.3f}",
        )
        for row in table.to_dict("records")
    ]
    figure = chart(bars, 340, yaxis={"range": [0, 1.1], "dtick": 0.25}, bargap=0.25)
    for place, column, name, dash in (
        (0, "shuffled", "Shuffled tips", "dot"),
        (2, "robinson_foulds_floor", "Lowest possible", "dash"),
    ):
        level = table[column].mean()
        figure.add_shape(
            type="line",
            x0=place - 0.45,
            x1=place + 0.45,
            y0=level,
            y1=level,
            line={"color": palette.GREY, "dash": dash, "width": 2.5},
            opacity=1,
            name=f"{name} ({level:.2f})",
            showlegend=True,
        )
    return figure


def rank_chart(taxa: pd.DataFrame, methods: list[str]) -> go.Figure:
    """The share of each rank's taxa that each tree keeps whole, from `taxa.kept_whole`."""
    by_rank = taxa.groupby("rank", sort=False)
    ranks = [f"{rank.capitalize()} ({count})" for rank, count in by_rank.size().items()]
    bars = [
        go.Bar(
            name=METHODS[method].title,
            x=ranks,
            y=by_rank[method].mean(),
            marker_color=palette.METHOD_COLOURS[method],
            hovertemplate="%{y:.0%}",
        )
        for method in methods
    ]
    return chart(bars, 300, yaxis={"range": [0, 1.02], "tickformat": ".0%"}, showlegend=True)


def pathway_curve_chart(curve: pd.DataFrame, score: str) -> go.Figure:
    """The mean over orders with its standard error. A point's custom data is its method."""
    lines = []
    for method, rows in curve.groupby("method", sort=False):
        points = rows.groupby("pathways")[score].agg(["mean", "sem"]).fillna(0)
        lines.append(
            go.Scatter(
                name=METHODS[method].title,
                x=points.index,
                y=points["mean"],
                error_y={"array": points["sem"], "thickness": 1, "width": 0},
                customdata=[[method]] * len(points),
                mode="lines+markers",
                marker={"size": 9, "color": palette.METHOD_COLOURS[method]},
                unselected={"marker": {"opacity": 1}},
                selected={"marker": {"size": 15}},
                hovertemplate="%{x} pathways: %{y:.2f}",
            )
        )
    title = _TITLES[score].partition("<")[0]
    return chart(
        lines,
        380,
        xaxis={"title": "Pathways used"},
        yaxis={"title": title, "rangemode": "tozero"},
        showlegend=True,
    )
