"""MMAL's alignment of one pathway, and its modules."""

from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd

from metaphylo.analyses.conserved import mmal_modules
from metaphylo.analyses.conserved.mmal_modules import maps as maps
from metaphylo.api import reporting
from metaphylo.api.arguments import SETTINGS, Data, recipe_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.figures.conserved.alignment import alignment_grid, module_figure
from metaphylo.methods import mmal
from metaphylo.model.dataset import Dataset


@job(SETTINGS)
def align_pathway(
    dataset: Data,
    pathway: Annotated[str, Option("A KEGG map, such as 00020.", "MAP")],
    **settings: Any,
) -> pd.DataFrame:
    """MMAL's alignment of a pathway: composite nodes by organisms, by module.

    >>> list(metaphylo.align_pathway(metaphylo.load(organisms="eco,bsu"), "00020"))
    ['module', 'node', 'bsu', 'eco']
    """
    recipe = recipe_of("mmal", **settings)
    found = mmal_modules.alignment(dataset, pathway, recipe)
    count = reporting.counted(found.modules.max() + 1, "module")
    reporting.answer(
        f"{len(found.nodes):,} aligned reactions, in {count}.", Aligned(dataset, found)
    )
    reporting.compared(dataset, recipe)
    return mmal_modules.table(found)


@dataclass(frozen=True)
class Aligned:
    """The details of `align_pathway`, for drawing. Modules count from 1."""

    dataset: Dataset
    found: mmal.Alignment

    def grid(self, module: int, width: int) -> str:
        return alignment_grid(self.dataset, self.found, module - 1, width)

    def in_pair(
        self, pair: tuple[str, str], module: int | None, width: int
    ) -> tuple[str, int, int]:
        """The figure, its module (by default the scored one), and the edges that count."""
        compared = mmal.compare_module(self.found, *pair, module and module - 1)
        figure = module_figure(self.dataset, self.found, compared, pair, width)
        return figure, compared.module + 1, len(compared.largest_common)
