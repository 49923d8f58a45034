"""Conserved nodes and regions."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd

from metaphylo.analyses.conserved import regions, reports
from metaphylo.analyses.conserved.networks import MOST_NETWORKS as MOST_NETWORKS
from metaphylo.analyses.conserved.networks import networks_of
from metaphylo.analyses.conserved.parts import Part, part_of
from metaphylo.analyses.conserved.pathways import FALSE_DISCOVERIES as FALSE_DISCOVERIES
from metaphylo.analyses.conserved.pathways import enrichment
from metaphylo.analyses.conserved.regions import PARTNERS, SCORE, Conservation
from metaphylo.analyses.conserved.regions import TooManyTies as TooManyTies
from metaphylo.api import reporting
from metaphylo.api.arguments import Data, TableFile, file_of
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.pictures import PICTURES, PRINT_WIDTH, Figure
from metaphylo.api.writing import TABLE, Writer
from metaphylo.errors import InputError, one_of
from metaphylo.figures.conserved.graphs import region_figure
from metaphylo.model.dataset import Dataset
from metaphylo.sources.side_tables.homologs import read_homologs

if TYPE_CHECKING:
    import networkx as nx

TABLES = ("nodes", "regions", "edges", "pathways")
RULES = (PARTNERS, SCORE)


@dataclass(frozen=True, repr=False)
class Conserved:
    """What `conserved` found. Each table's ``attrs`` says how it was made."""

    found: Conservation
    report: reporting.Report

    def __repr__(self) -> str:
        return f"<{self.found.summary()}>"

    @property
    def threshold(self) -> float:
        return self.found.threshold

    @property
    def nodes(self) -> pd.DataFrame:
        """The conserved nodes, the best first."""
        return self._marked(reports.node_table(self.found).set_index("node"))

    @property
    def scores(self) -> pd.DataFrame:
        """Like `nodes`, for all that have a score."""
        return self._marked(reports.node_table(self.found, self.found.ranked).set_index("node"))

    @property
    def regions(self) -> pd.DataFrame:
        return self._marked(reports.region_table(self.found).set_index("region"))

    @property
    def edges(self) -> pd.DataFrame:
        """All edges between conserved nodes and within regions, with reactions and holders."""
        return self._marked(reports.edge_table(self.found))

    @property
    def pathways(self) -> pd.DataFrame:
        """Each pathway's conserved nodes against chance."""
        return self._marked(enrichment(self.found).set_index("pathway"))

    def graph(self) -> "nx.DiGraph[str]":
        """`nodes`, `regions` and `edges` as a NetworkX graph."""
        return reports.graph(self.found)

    def graphml(self, region: int | None = None, pathway: str | None = None) -> bytes:
        """`graph` as a file for Cytoscape: all of it, a whole region, or one of its pathways."""
        if region is None and pathway is None:
            return reports.graphml(self.found)
        return reports.graphml(self.found, self._part(region, pathway or "").whole)

    def svg(self, region: int = 1, width: int = PRINT_WIDTH, pathway: str | None = None) -> Figure:
        """A region. Of a large one, a ``pathway`` such as ``"00240"``: by default its fullest."""
        return Figure.of(region_figure(self.found, self._part(region, pathway), width), self.report)

    def picture(
        self, format: str, region: int | None = None, pathway: str | None = None
    ) -> Figure | bytes:
        """`svg` as ``pdf``, ``png`` or ``svg``."""
        drawn = self.svg(1 if region is None else region, pathway=pathway)
        return drawn.as_format(one_of(PICTURES, format, "format"))

    def _part(self, region: int | None, pathway: str | None) -> Part:
        return part_of(self.found, self.found.region(1 if region is None else region), pathway)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        table.attrs = self.report.facts
        return table


def _written(
    found: Conserved,
    format_: str,
    table: Annotated[str, Option("What to list.", "TABLE", TABLES)] = "nodes",
    region: Annotated[int | None, Option("The region of a figure (default: 1) or GraphML.")] = None,
    pathway: Annotated[
        str | None,
        Option("Of a large region: this map. Figures' default: its fullest.", "MAP"),
    ] = None,
) -> str | bytes | pd.DataFrame:
    if format_ == "graphml":
        return found.graphml(region, pathway)
    return found.picture(format_, region, pathway) if format_ in PICTURES else getattr(found, table)


@job(writer=Writer((*TABLE.formats, "graphml", *PICTURES), _written))
def conserved(
    dataset: Data,
    *,
    by: Annotated[
        str | None,
        Option("What decides. Default: partners with homologs, else score.", "RULE", RULES),
    ] = None,
    false_discoveries: Annotated[
        float, Option("By partners: the largest q that passes.", "Q", least=0, most=1)
    ] = FALSE_DISCOVERIES,
    radius: Annotated[
        int | None,
        Option("Compare this many steps around each node. Default: 3; 1 in dense networks.", "D"),
    ] = None,
    threshold: Annotated[
        float | None,
        Option("A node is conserved up to this score (0: identical). Default: 0.9.", "C"),
    ] = None,
    pairs: Annotated[
        int | None,
        Option("In how many pairs of organisms a node must be conserved. Default: half.", "K"),
    ] = None,
    share: Annotated[
        float | None, Option("In place of a threshold: keep under this share of all nodes.", "P")
    ] = None,
    homologs: Annotated[
        TableFile | None,
        Option("Pairs two species' proteins: BLAST tabular, or two ids and a score.", "FILE"),
    ] = None,
) -> Conserved:
    """The nodes whose neighbourhoods evolution kept. Another threshold computes no score again.

    A ``threshold`` or a ``share`` chooses the score, also with homologs.

    >>> found = metaphylo.conserved(metaphylo.load(organisms="eco,bsu"))
    >>> bool(found.nodes["score"].max() <= found.threshold == 0.9)
    True
    """
    table = None if homologs is None else read_homologs(file_of(homologs, "the homologs"))
    networks = networks_of(dataset, table)
    radius = regions.default_radius(networks) if radius is None else radius
    is_by_score = threshold is not None or share is not None
    if by == PARTNERS and is_by_score:
        raise InputError("A threshold or a share applies to the score, not to shared partners")
    found = regions.conserve(networks, radius, threshold, pairs, share)
    if by == PARTNERS or (by is None and networks.is_paired and not is_by_score):
        found = regions.by_partners(found, false_discoveries)
    reporting.compared(dataset)
    (reporting.note if networks.is_paired else reporting.warn)(networks.note)
    report = reporting.listener.get()
    report.answer, report.provenance = found.summary(), found.provenance()
    return Conserved(found, report)


def usual_settings(dataset: Dataset) -> dict[str, Any]:
    """What `conserved` takes for these organisms where it is told nothing."""
    networks = networks_of(dataset)
    usual = {"radius": regions.default_radius(networks), "pairs": regions.default_k(networks)}
    by = PARTNERS if networks.is_paired else SCORE
    return usual | {"by": by, "threshold": regions.THRESHOLD, "share": regions.SHARE}


def plain_edges(dataset: Dataset) -> int:
    """The size of plain networks, with which the cost of a radius grows; 0 for metabolic ones."""
    return 0 if dataset.has_reactions else len(networks_of(dataset).view.edges)


def best_tenth(conserved: Conserved) -> float | None:
    """The threshold that passes a tenth of the nodes that any threshold can."""
    scores = conserved.found.scores[conserved.found.is_eligible]
    return math.ceil(100 * np.quantile(scores, 0.1)) / 100 if len(scores) else None
