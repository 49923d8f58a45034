"""Conserved nodes and regions, and MMAL's modules."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from metaphylo.analyses.conserved import modules, reports
from metaphylo.analyses.conserved.networks import Networks, networks_of
from metaphylo.analyses.conserved.parts import Part, part_of
from metaphylo.analyses.conserved.pathways import enrichment
from metaphylo.analyses.conserved.regions import Conservation, conserve, default_radius
from metaphylo.api.arguments import file_of, recipe_of
from metaphylo.api.figures import PICTURES, captioned, picture
from metaphylo.api.results import Result, result
from metaphylo.errors import one_of
from metaphylo.figures.conserved.graphs import region_figure
from metaphylo.figures.svg import PRINT_WIDTH
from metaphylo.model.dataset import Dataset
from metaphylo.model.homologs import Homologs
from metaphylo.sources.side_tables.homologs import read_homologs


@dataclass(frozen=True, repr=False)
class Conserved:
    """What `conserved` found. Each table's ``attrs`` says how it was made."""

    about: Result[Conservation]

    @property
    def _found(self) -> Conservation:
        return self.about.value

    def __repr__(self) -> str:
        return f"<{self._found.summary()}>"

    @property
    def threshold(self) -> float:
        return self._found.threshold

    @property
    def nodes(self) -> pd.DataFrame:
        """The conserved nodes, by the bits saved."""
        return self._marked(reports.node_table(self._found).set_index("node"))

    @property
    def scores(self) -> pd.DataFrame:
        """Like `nodes`, for all that have a score."""
        return self._marked(reports.node_table(self._found, self._found.ranked).set_index("node"))

    @property
    def regions(self) -> pd.DataFrame:
        return self._marked(reports.region_table(self._found).set_index("region"))

    @property
    def edges(self) -> pd.DataFrame:
        """All edges between conserved nodes, with their reactions and who has them."""
        return self._marked(reports.edge_table(self._found))

    @property
    def pathways(self) -> pd.DataFrame:
        """Each pathway's conserved nodes against chance."""
        return self._marked(enrichment(self._found).set_index("pathway"))

    def graph(self) -> Any:
        """`nodes` and `edges` as a NetworkX graph."""
        return reports.graph(self._found)

    def graphml(self, region: int | None = None, pathway: str | None = None) -> bytes:
        """`graph` as a file for Cytoscape: all of it, or what `svg` shows of a region."""
        whole = region is None and pathway is None
        return reports.graphml(self._found, None if whole else self._part(region, pathway))

    def svg(self, region: int = 1, width: int = PRINT_WIDTH, pathway: str | None = None) -> str:
        """A region. Of a large one, a ``pathway`` such as ``"00240"``: by default its fullest."""
        return captioned(self._drawn(region, pathway, width))

    def picture(
        self, format: str, region: int | None = None, pathway: str | None = None
    ) -> str | bytes:
        """`svg` as ``pdf``, ``png`` or ``svg``."""
        format = one_of(PICTURES, format, "format")
        return picture(self._drawn(region, pathway, PRINT_WIDTH), format)

    def _part(self, region: int | None, pathway: str | None) -> Part:
        return part_of(self._found, self._found.region(1 if region is None else region), pathway)

    def _drawn(self, region: int | None, pathway: str | None, width: int) -> Result[str]:
        return self.about.holding(region_figure(self._found, self._part(region, pathway), width))

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        table.attrs = self._found.provenance()
        return table


def conserved(
    dataset: Dataset,
    *,
    radius: int | None = None,
    threshold: float | None = None,
    pairs: int | None = None,
    share: float | None = None,
    homologs: Any = None,
) -> Result[Conserved]:
    """The nodes whose neighbourhoods score at most ``threshold`` in so many ``pairs`` of organisms.

    By default the ``radius`` is 3 (1 in dense networks), the threshold 0.9 or chosen from
    ``share``, and half the pairs are needed. Another threshold computes no score again.

    >>> found = metaphylo.conserved(metaphylo.load(organisms="eco,bsu"))
    >>> bool(found.nodes["score"].max() <= found.threshold == 0.9)
    True
    """
    compared = networks(dataset, homologs)
    radius = default_radius(compared) if radius is None else radius
    found = conserve(compared, radius, threshold, pairs, share)
    about = replace(result(found, dataset), provenance=found.provenance())
    about = (
        about.noting([compared.note]) if compared.is_paired else about.noting([], [compared.note])
    )
    return about.holding(Conserved(about))


def networks(dataset: Dataset, homologs: Any = None) -> Networks:
    """What `conserved` compares. ``homologs`` is a file or a table of proteins' best hits."""
    if homologs is not None and not isinstance(homologs, Homologs):
        homologs = read_homologs(file_of(homologs, "the homologs"))
    return networks_of(dataset, homologs)


def align_pathway(dataset: Dataset, pathway: str, **settings: Any) -> Result[pd.DataFrame]:
    """MMAL's alignment of a map such as ``"00020"``: composite nodes by organisms, by module.

    >>> list(metaphylo.align_pathway(metaphylo.load(organisms="eco,bsu"), "00020"))
    ['module', 'node', 'bsu', 'eco']
    """
    recipe = recipe_of("mmal", **settings)
    return result(modules.table(modules.alignment(dataset, pathway, recipe)), dataset, recipe)
