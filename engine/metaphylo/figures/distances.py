"""Charts of distance matrices, and of the parts of one distance."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from metaphylo.analyses.comparison.breakdown import BASELINE
from metaphylo.figures import palette
from metaphylo.figures.charts import chart, plain, shortened
from metaphylo.figures.names import short_names, with_initial
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.trees.tree import Tree

MOST_CELLS = 300
MOST_NAMED = 45
MOST_PAIRS = 4000
MOST_BARS = 25


def heatmap(dataset: Dataset, distances: Distances, tree: Tree) -> go.Figure:
    """In the order of the tree. A large matrix shows evenly spaced organisms of that order."""
    ids = tree.tips[:: -(-len(tree.tips) // MOST_CELLS)]
    rows = [dataset.position[id_] for id_ in ids]
    values = distances.matrix[np.ix_(rows, rows)].astype(np.float32)
    np.fill_diagonal(values, np.nan)  # its zeros would flatten the scale
    names = short_names(dataset.organisms)
    labels = [plain(f"{names[id_]} ({id_})") for id_ in ids]
    named = labels if len(ids) <= MOST_NAMED else []
    ticks = [shortened(with_initial(names[id_]), 24) for id_ in ids[: len(named)]]
    axis = {"tickvals": named, "ticktext": ticks, "showgrid": False, "constrain": "domain"}
    cells = go.Heatmap(
        z=values,
        x=labels,
        y=labels,
        colorscale="Viridis",
        reversescale=True,
        hoverongaps=False,
        colorbar={"title": "Distance", "thickness": 12, "len": 0.5},
        hovertemplate="%{x}<br>%{y}<br>%{z:.3f}<extra></extra>",
    )
    return chart(
        [cells],
        max(420, 16 * len(ids) + 180) if named else 680,
        xaxis={**axis, "tickangle": -60},
        yaxis={**axis, "autorange": "reversed", "scaleanchor": "x"},
    )


def scatter(dataset: Dataset, titled: list[tuple[str, Distances]]) -> tuple[go.Figure, float]:
    """One method's distances against another's, and their rank correlation on the plotted pairs."""
    count = len(dataset)
    if count * (count - 1) // 2 <= MOST_PAIRS:
        first, second = np.triu_indices(count, 1)
    else:
        generator = np.random.default_rng(0)
        first = generator.integers(count, size=MOST_PAIRS)
        second = (first + generator.integers(1, count, size=MOST_PAIRS)) % count
    names = [plain(name) for name in short_names(dataset.organisms).values()]
    x, y = (distances.matrix[first, second] for _, distances in titled)
    points = go.Scatter(
        x=x,
        y=y,
        mode="markers",
        marker={"color": palette.BLUE, "size": 6 if len(x) < 1000 else 4, "opacity": 0.5},
        text=[f"{names[a]}<br>{names[b]}" for a, b in zip(first, second, strict=True)],
        hovertemplate="%{text}<br>%{x:.3f}, %{y:.3f}<extra></extra>",
    )
    axes = {
        f"{axis}axis": {"title": f"{title} distance"}
        for axis, (title, _) in zip("xy", titled, strict=True)
    }
    return chart([points], 440, **axes), pd.DataFrame({"x": x, "y": y}).corr("spearman").iloc[0, 1]


def breakdown_chart(dataset: Dataset, parts: pd.DataFrame) -> go.Figure:
    """The rows that part the two most, coloured by who has each."""
    top = parts.drop(BASELINE, errors="ignore").head(MOST_BARS).reset_index()
    labels = [plain(f"{name} ({id_})") for id_, name in zip(top["id"], top["name"], strict=True)]
    ticks = top["name"].mask(top["name"].duplicated(keep=False), top["id"] + ": " + top["name"])
    names = short_names(dataset.organisms)
    holders = sorted(set(parts["only_in"]) - {""})
    colours = {"": palette.GREY, **dict(zip(holders, (palette.BLUE, palette.AMBER), strict=False))}
    bars = [
        go.Bar(
            name=plain(f"Only in {names[holder]}") if holder else "Differs between the two",
            y=[labels[row] for row in rows.index],
            x=rows["value"],
            orientation="h",
            marker_color=colours[holder],
            hovertemplate="%{y}<br>%{x:.3g}<extra></extra>",
        )
        for holder, rows in top.groupby("only_in")
    ]
    return chart(
        bars,
        20 * len(top) + 110,
        barmode="overlay",
        showlegend=bool(holders),
        xaxis={"title": parts.attrs["value"], "exponentformat": "none"},
        yaxis={
            "categoryarray": labels[::-1],
            "tickvals": labels,
            "ticktext": [shortened(name, 36) for name in ticks],
        },
    )
