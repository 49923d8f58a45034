"""Trees as SVG. The dashboard shows the very picture that it offers for download."""

from metaphylo.figures.trees.circular import circular
from metaphylo.figures.trees.rectangular import rectangular, tanglegram
from metaphylo.figures.trees.scene import Key, Panel, Scene, compared
from metaphylo.figures.trees.tracks import Bars
from metaphylo.figures.trees.untangle import facing, ladderised

__all__ = [
    "Bars",
    "Key",
    "Panel",
    "Scene",
    "circular",
    "compared",
    "facing",
    "ladderised",
    "rectangular",
    "tanglegram",
]
