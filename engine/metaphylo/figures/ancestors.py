"""Gains and losses painted on a tree, and written into a tree file."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from metaphylo.analyses.ancestors.history import LIKELY, History
from metaphylo.analyses.ancestors.titles import node_titles
from metaphylo.analyses.modules.characters import TITLES
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.figures import palette
from metaphylo.figures.trees import Key, Panel
from metaphylo.model.arrays import Floats
from metaphylo.trees.formats import write_tree
from metaphylo.trees.tree import Tree

GAIN, LOSS, PRESENT = palette.BLUE, palette.VERMILION, "currentColor"
WORTH_MENTIONING = 0.2
"""A less probable event is left to the tooltip."""
CROWDED = 45
"""With more tips, so are the numbers of the branches on which little happened."""
MOST_REVEALED = 100
"""So many of one character's events, the surest, are kept out of collapsed clades."""
_MORE_GAINS, _MORE_LOSSES = Key("More gains (+)", GAIN), Key("More losses (−)", LOSS)
_EVEN = Key("About even", palette.GREY)
_GAINED, _LOST = Key("Gained", GAIN, width=4.5), Key("Lost", LOSS, dashed=True, width=4.5)
_KEPT = Key("Kept", PRESENT)


def node_in(backbone: Backbone, drawn: Tree, node: int) -> int:
    """The backbone's number for a node of a figure, which may show only one clade."""
    start, stop = drawn.spans[node]
    return backbone.tree.ancestor([drawn.tips[start], drawn.tips[stop - 1]])


def with_totals(history: History, panel: Panel) -> Panel:
    """Each branch with its expected numbers of gains and losses, and as thick as they are many."""
    present, gains, losses = history.totals
    most, unit = max(1, (gains + losses).max()), TITLES[history.of]
    numbered_from = most / 10 if len(panel.tree.tips) > CROWDED else 0

    def branch(node: int) -> Key | None:
        if (events := gains[node] + losses[node]) < 0.5:
            return None
        key = _MORE_GAINS if gains[node] > losses[node] else _MORE_LOSSES
        if abs(gains[node] - losses[node]) < 0.1 * events:
            key = _EVEN
        return key._replace(width=round(1.2 + 5.3 * math.sqrt(events / most), 1))

    def words(node: int) -> list[tuple[str, str]]:
        if gains[node] + losses[node] < numbered_from:
            return []
        both = (("+", gains[node], GAIN), ("−", losses[node], LOSS))
        return [(f"{sign}{count:,.0f}", colour) for sign, count, colour in both if count > 0.5]

    def tip(node: int) -> tuple[str, ...]:
        changes = f"Branch above: {gains[node]:,.1f} gains, {losses[node]:,.1f} losses"
        return (
            f"About {present[node]:,.0f} {unit}",
            *[changes] * bool(node),
            *_within(history, node),
        )

    return replace(
        panel,
        title=f"Gains and losses of {unit}",
        legend=(_MORE_GAINS, _MORE_LOSSES, _EVEN),
        **_renumbered(history, panel, branch=branch, words=words, tip=tip),
    )


def with_character(history: History, panel: Panel) -> Panel:
    """The history of its only character."""
    present, gain, loss = (each[:, 0] for each in history.at(range(len(history.backbone.names))))

    def branch(node: int) -> Key | None:
        if max(gain[node], loss[node]) >= LIKELY:
            return _GAINED if gain[node] > loss[node] else _LOST
        return _KEPT if present[node] - gain[node] >= LIKELY else None

    def words(node: int) -> list[tuple[str, str]]:
        both = (("gain", gain[node], GAIN), ("loss", loss[node], LOSS))
        return [(f"{what} {p:.0%}", colour) for what, p, colour in both if p >= WORTH_MENTIONING]

    def tip(node: int) -> tuple[str, ...]:
        changes = f"Branch above: gain {gain[node]:.0%}, loss {loss[node]:.0%}"
        return (
            f"Probability of having it: {present[node]:.0%}",
            *[changes] * bool(node),
            *_within(history, node),
        )

    def pie(node: int) -> float:
        return float(present[node])

    (id_,), (name,) = history.ids, history.names
    return replace(
        panel,
        title=name if name == id_ or history.of == "functions" else f"{name} ({id_})",
        legend=(_GAINED, _KEPT, _LOST),
        pie_key=Key("Probability of having it", PRESENT),
        revealed=_with_events(history.backbone, panel.tree, np.maximum(gain, loss)),
        **_renumbered(history, panel, branch=branch, words=words, tip=tip, pie=pie),
    )


def _with_events(backbone: Backbone, drawn: Tree, probability: Floats) -> frozenset[int]:
    """As nodes of the figure."""
    shown = np.array(backbone.tree.subtree(node_in(backbone, drawn, 0)))
    surest = shown[np.argsort(-probability[shown], kind="stable")[:MOST_REVEALED]]
    return frozenset(
        drawn.ancestor(backbone.tree.tips_below(node))
        for node in surest[probability[surest] >= WORTH_MENTIONING].tolist()
    )


def _within(history: History, node: int) -> list[str]:
    """What a collapsed clade hides."""
    below = history.backbone.tree.subtree(node)[1:]
    _, gains, losses = (each[below.start : below.stop].sum() for each in history.totals)
    return [f"Within the clade: {gains:,.1f} gains, {losses:,.1f} losses"] if below else []


def _renumbered(history: History, panel: Panel, **marks: Callable[[int], Any]) -> dict[str, Any]:
    def on_panel(mark: Callable[[int], Any]) -> Callable[[int], Any]:
        return lambda node: mark(node_in(history.backbone, panel.tree, node))

    # Support values would be mistaken for the numbers of events.
    return {"given_support": lambda node: ""} | {name: on_panel(m) for name, m in marks.items()}


def tree_file(history: History, format_: str, clade: int = 0) -> str:
    """Nexus with BEAST's comments, which FigTree and ggtree read; or Newick with the nodes' names.

    A tree without branch lengths gets those that the model started from.
    """
    backbone, whole = history.backbone, history.backbone.tree
    nodes = whole.subtree(clade)
    lengths = whole.lengths if whole.has_lengths else backbone.lengths.tolist()
    tree = Tree(
        (-1, *(whole.parents[node] - clade for node in nodes[1:])),
        (0.0, *(lengths[node] for node in nodes[1:])),
        backbone.names[nodes.start : nodes.stop],
    )
    if format_ == "newick":
        return write_tree(tree, format_)
    present, gains, losses = history.totals
    comments = [
        f'[&name="{_bare(backbone.names[node])}",present={present[node]:.4f},'
        f"gains={gains[node]:.4f},losses={losses[node]:.4f},"
        f'title="{_bare(title)}",organisms={backbone.sizes[node]}]'
        for node, title in zip(nodes, node_titles(backbone, nodes), strict=True)
    ]
    tips = tuple(
        "" if below else id_ for id_, below in zip(tree.labels, tree.children, strict=True)
    )
    return write_tree(replace(tree, labels=tips), format_, comments=comments)


def _bare(name: str) -> str:
    """Readers split a comment at these marks, even within quotes."""
    return " ".join(re.sub(r"""[][(){}"',:;=&\\]""", " ", name).split())
