"""The flags of every command that draws a tree."""

from typing import Annotated

from metaphylo.cli.options import flag

PICTURES = ("svg", "pdf", "png")
Shape = Annotated[str, flag("Figures: rectangular or circular.", "NAME")]
Collapse = Annotated[str, flag("Figures: collapse clades: auto, none or a rank.", "RANK")]
Labels = Annotated[bool, flag("Figures: name the tips. Without, hundreds fit on a page.")]
Heatmap = Annotated[
    str | None,
    flag("Figures: modules, reactions, kos or enzymes; or ids such as M00001,M00002.", "KIND"),
]
Top = Annotated[int, flag("Figures: how many of that kind, those that differ most first.", "N")]
Tracks = Annotated[
    str,
    flag("Figures: strips and bars for metadata columns, ranks, completeness, reactions.", "A,B"),
]
