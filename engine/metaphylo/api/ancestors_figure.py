"""Gains and losses as a figure or an annotated tree file."""

from dataclasses import replace
from functools import partial
from typing import Any

from metaphylo.analyses.ancestors.history import History
from metaphylo.api import ancestors, figures
from metaphylo.api.results import Result
from metaphylo.errors import InputError, one_of
from metaphylo.figures import ancestors as painting
from metaphylo.model.dataset import Dataset

TREE_FILES = ("nexus", "newick")
FORMATS = (*figures.PICTURES, "zip", *TREE_FILES)
_LOOK = ("shape", "collapse", "labels", "lengths", "colour", "heatmap", "top", "tracks", "width")


def ancestors_figure(
    dataset: Dataset,
    *,
    of: str = "reactions",
    character: ancestors.Characters = (),
    node: str | None = None,
    format: str = "svg",
    **settings: Any,
) -> Result[str | bytes]:
    """The tree with the gains and losses of `ancestors`, or with the history of one ``character``.

    ``node`` shows only that clade. ``settings`` choose the tree, as in `ancestors`, and its look,
    as in `figure`: ``lengths``, ``heatmap``, ``tracks`` and so on. ``format`` may also be ``pdf``,
    ``png``, ``zip`` (iTOL), ``nexus`` (for FigTree and ggtree) or ``newick`` (every node named).

    >>> data = metaphylo.load(preset="familiar")
    >>> "Gained" in metaphylo.ancestors_figure(data, character="R06282")
    True
    """
    format = one_of(FORMATS, format, "format")
    if format in TREE_FILES and node is not None:
        raise InputError("A tree file holds the whole tree, so it takes no node")
    look = {name: settings.pop(name) for name in _LOOK if name in settings}
    found = ancestors.history(dataset, of, character, node, **settings)
    if format in TREE_FILES:
        return found.holding(painting.tree_file(found.value, format))
    clade = 0 if node is None else found.value.backbone.node(node)
    drawn = painted(found, clade, **look)
    return drawn.holding(drawn.value.write(format))


def painted(found: Result[History], clade: int = 0, **look: Any) -> Result[figures.TreeFigure]:
    """A history of one character shows its states, and any other its numbers of events."""
    history, backbone = found.value, found.value.backbone
    if not backbone.tree.children[clade]:
        raise InputError(f"{backbone.names[clade]} is one organism: a figure needs a clade")
    part = backbone.tree.pruned(backbone.tree.tips_below(clade))
    # Short branches would have no room for their numbers, and a method's marks would crowd them.
    subject = replace(backbone.annotated, tree=part, lengths=False, recipe=None)
    plain = figures.figure(backbone.dataset.select(part.tips), subject, **look)
    paint = painting.with_totals if history.ids[1:] else painting.with_character
    about = found.noting([each for each in plain.notes if each not in found.warnings])
    figure = replace(
        plain.value, about=about.holding(plain.value.about.value), decorate=partial(paint, history)
    )
    return about.holding(figure)
