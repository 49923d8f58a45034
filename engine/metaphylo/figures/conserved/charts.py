"""Charts of the scores: their histogram, their link to degree, and their pathways."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metaphylo.analyses.conserved.pathways import FALSE_DISCOVERIES
from metaphylo.analyses.conserved.regions import Conservation
from metaphylo.figures import palette
from metaphylo.figures.charts import chart, plain, shortened
from metaphylo.model.arrays import Bools, Ints

BIN = 0.05
LONG_TAIL = 3.0
MOST_POINTS = 5000
MOST_PATHWAYS = 15
_SCORE = "Score"
_stacked = partial(chart, height=250, barmode="stack", legend_traceorder="normal", showlegend=True)


def score_histogram(found: Conservation) -> go.Figure:
    scores, last = found.scores[found.ranked], max(LONG_TAIL, found.threshold)
    # A bin ends on its upper edge, as "at most c" does, so a round threshold splits none.
    bins = np.maximum(np.ceil((scores.clip(0, last + BIN) / BIN).round(9)) - 1, 0).astype(np.int64)
    bars = []
    for name, colour, chosen in _classes(found.is_conserved[found.ranked]):
        places, counts = np.unique(bins[chosen], return_counts=True)
        bars.append(
            go.Bar(
                x=(places + 0.5) * BIN,
                y=counts,
                width=BIN * 0.9,
                name=name,
                marker_color=colour,
                hovertemplate="%{y} nodes",
            )
        )
    return _stacked(
        bars,
        xaxis_title=_SCORE
        + (f"; the last bar holds all above {last:.3g}" * int((scores > last).any())),
        yaxis_title="Nodes",
        shapes=[_threshold_line(found, "x", "y")],
    )


def partner_histogram(counts: Ints, is_conserved: Bools) -> go.Figure:
    """Of the pairs of homologs that share a partner."""
    bars = [
        go.Bar(x=shared, y=pairs, name=name, marker_color=colour, hovertemplate="%{y} pairs")
        for name, colour, chosen in _classes(is_conserved)
        for shared, pairs in [np.unique(counts[chosen & (counts > 0)], return_counts=True)]
    ]
    return _stacked(
        bars,
        xaxis={"title": "Shared partners", "dtick": 1 + int(counts.max()) // 15},
        yaxis_title="Pairs of homologs",
    )


def degree_chart(found: Conservation) -> go.Figure:
    """Each node as a point, and the median score of the nodes of about the same degree."""
    networks, nodes = found.networks, found.ranked
    degrees, scores = networks.degrees, found.scores
    drawn = nodes[:: 1 + len(nodes) // MOST_POINTS]
    traces = [
        go.Scatter(
            x=degrees[own],
            y=scores[own],
            mode="markers",
            name=name,
            marker={"color": colour, "size": 7, "opacity": 0.5},
            text=[plain(networks.title(node)) for node in own],
            hovertemplate="%{text}<br>%{x:.1f} neighbours, score %{y:.3f}<extra></extra>",
        )
        for name, colour, chosen in _classes(found.is_conserved[drawn])
        for own in [drawn[chosen]]
    ]
    points = pd.DataFrame({"degree": degrees[nodes], "score": scores[nodes]})
    medians = points.groupby(np.log2(points["degree"]).round()).median()
    line = {"color": palette.VERMILION, "width": 2.5}
    traces.append(go.Scatter(x=medians["degree"], y=medians["score"], name="Median", line=line))
    return chart(
        traces,
        height=420,
        xaxis={"type": "log", "dtick": "D2", "minorloglabels": "complete", "title": "Neighbours"},
        yaxis_title=_SCORE,
        shapes=[] if found.tested else [_threshold_line(found, "y", "x")],
    )


def enrichment_chart(table: pd.DataFrame) -> go.Figure:
    """The pathways with the smallest p: their conserved compounds, and what chance would give."""
    rows = table.head(MOST_PATHWAYS)
    places, significant = np.arange(len(rows)), (rows["q"] <= FALSE_DISCOVERIES).to_numpy()
    titles = (f"q ≤ {FALSE_DISCOVERIES}", "Could be chance")
    traces = [
        go.Bar(
            x=rows["conserved"][chosen],
            y=places[chosen],
            orientation="h",
            name=title,
            marker_color=colour,
            customdata=rows[["nodes", "q"]][chosen],
            hovertemplate="%{x} of %{customdata[0]}, q = %{customdata[1]:.2g}<extra></extra>",
        )
        for title, (_, colour, chosen) in zip(titles, _classes(significant), strict=True)
    ]
    traces.append(
        go.Scatter(
            x=rows["expected"],
            y=places,
            mode="markers",
            name="Expected by chance",
            marker={"symbol": "diamond", "size": 10, "color": palette.AMBER},
            hovertemplate="%{x:.1f} expected<extra></extra>",
        )
    )
    return chart(
        traces,
        height=26 * len(rows) + 110,
        barmode="overlay",
        xaxis_title="Conserved compounds",
        yaxis={
            "autorange": "reversed",
            "tickvals": places,
            "ticktext": [shortened(name, 48) for name in rows["name"]],
            "showgrid": False,
            "zeroline": False,
        },
    )


def _classes(conserved: Bools) -> list[tuple[str, str, Bools]]:
    return [("Conserved", palette.BLUE, conserved), ("Not conserved", palette.GREY, ~conserved)]


def _threshold_line(found: Conservation, axis: str, across: str) -> dict[str, object]:
    return {
        "type": "line",
        f"{axis}0": found.threshold,
        f"{axis}1": found.threshold,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"color": palette.AMBER, "dash": "dash", "width": 2},
        "name": f"Threshold {found.threshold:.3g}",
        "showlegend": True,
    }
