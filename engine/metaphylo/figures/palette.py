"""Colours that colour-blind readers can tell apart, on white and on black.

They come from the schemes of Okabe and Ito and of Paul Tol.
"""

from metaphylo.methods.registry import METHODS

BLUE = "#2f7fc1"
VERMILION = "#dd5f1a"
GREEN = "#009e73"
PURPLE = "#b5569b"
AMBER = "#e6a817"
GREY = "#8d949e"
PALE = "#d3d7dc"
DEEP_BLUE = "#2468b0"

CATEGORIES = (
    *("#56b4e9", "#e6a817", "#009e73", "#cc6677", "#6f63c6"),
    *("#999933", "#aa4499", "#7fcdbb", "#a3622b", "#ee99aa"),
)
ORDERED = ("#e6c029", "#7cc15a", "#22a385", "#2d7f9e", "#5b55b0")
"""From low to high."""

METHOD_COLOURS = dict(zip(METHODS, (PURPLE, BLUE, AMBER, GREEN, VERMILION), strict=False))
