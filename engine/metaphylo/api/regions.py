"""Conserved nodes and regions, and MMAL's modules."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from metaphylo.analyses.conserved import modules, reports
from metaphylo.analyses.conserved.networks import networks_of
from metaphylo.analyses.conserved.pathways import enrichment
from metaphylo.analyses.conserved.regions import RADIUS, Conservation, conserve
from metaphylo.analyses.phylogeny import inference
from metaphylo.api.common import Where, warn
from metaphylo.figures.svg import WIDTH
from metaphylo.io.files import File
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.sources.side_tables.homologs import read_homologs


@dataclass(frozen=True, repr=False)
class Conserved:
    """What `conserved` found. Each table's ``attrs`` says how it was made."""

    _found: Conservation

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
        return self._marked(reports.node_table(self._found, conserved_only=False).set_index("node"))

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

    def svg(self, region: int = 1, width: int = WIDTH) -> str:
        from metaphylo.figures.conserved.graphs import region_figure

        return region_figure(self._found, self._found.region(region), width)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        table.attrs = self._found.provenance()
        return table


def conserved(
    dataset: Dataset,
    *,
    radius: int = RADIUS,
    threshold: float | None = None,
    pairs: int | None = None,
    share: float | None = None,
    homologs: Where | pd.DataFrame | None = None,
) -> Conserved:
    """The (d, c, k) conserved nodes: c is 0.9 or chosen from ``share``, and k half the pairs.

    Another call that changes only those three computes no score again.
    """
    hits = None
    if isinstance(homologs, pd.DataFrame):
        named = all(isinstance(column, str) for column in homologs.columns)
        text = homologs.to_csv(sep="\t", index=False, header=named)
        hits = read_homologs(File.of("the homologs", text.encode()))
    elif homologs is not None:
        hits = read_homologs(File.read(Path(homologs)))
    networks = networks_of(dataset, hits)
    warn([] if hits else [networks.note])
    return Conserved(conserve(networks, radius, threshold, pairs, share))


def align_pathway(
    dataset: Dataset, pathway: str, *, seed: int = 0, **options: object
) -> pd.DataFrame:
    """MMAL's alignment of a map such as ``"00020"``: composite nodes by organisms, by module."""
    recipe = Recipe.of("mmal", options, seed=seed)
    table = modules.table(modules.alignment(dataset, pathway, recipe))
    table.attrs = inference.provenance(dataset, recipe)
    return table
