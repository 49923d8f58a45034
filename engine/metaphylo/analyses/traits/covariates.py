"""What the test allows for: completeness, source, genome size and the user's own columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from metaphylo.analyses.ancestors.history import fitted_completeness
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.analyses.traits.association import normal_scores, regression_for
from metaphylo.analyses.traits.contrasts import Branches
from metaphylo.analyses.traits.predictors import FEWEST_DIFFERING
from metaphylo.analyses.traits.trait import read_trait, testable
from metaphylo.model.arrays import Floats
from metaphylo.model.bits import column_sums
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas

GENOME_SIZE, FITTED_COMPLETENESS = "genome size", "completeness (estimated from the genes)"
_FEWEST_GENES, _LEAST_SIZE_SPREAD = 100, 0.05
"""Else a count of genes is no genome's size, or differs only by the genes that are sought."""
_MOST_UNMEASURED = 0.1
Column = Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Covariates:
    values: Floats
    """Tips × standardised columns, none of which follows from the others."""
    names: tuple[str, ...] = ()
    """Distinct. A name may stand for several columns."""

    def plus(self, name: str, column: Floats) -> "Covariates":
        """Unchanged, if the column says nothing new."""
        if np.ptp(column) < 1e-9 or self.explain(column):
            return self
        values = np.column_stack([self.values, (column - column.mean()) / column.std()])
        return Covariates(values, tuple(dict.fromkeys((*self.names, name))))

    def with_ranks(self) -> "Covariates":
        """For a number, which is tested by its ranks: else a bend in their tie would be left."""
        wider = self
        for column in self.values.T:
            wider = wider.plus(self.names[0], normal_scores(column))
        return wider

    def explain(self, column: Floats) -> bool:
        """In full."""
        centred = column - column.mean()
        fitted = self.values @ np.linalg.lstsq(self.values, centred)[0]
        return np.allclose(fitted, centred, 0, 1e-6 * centred.std())

    @property
    def listed(self) -> str:
        return " and ".join(filter(None, [", ".join(self.names[:-1]), *self.names[-1:]]))


class Tie(NamedTuple):
    """How a column goes with the trait among relatives, beyond the known covariates."""

    variance_shared: float
    p: float

    @property
    def is_clear(self) -> bool:
        return self.p <= 0.01

    def is_close(self, tests: int) -> bool:
        """Close enough to pass for a finding among so many, and so to make others.

        A looser tie may be the work of the very genes that are sought, as in aerobes' genomes.
        """
        return self.p <= 0.05 / tests or (self.is_clear and self.variance_shared >= 0.1)


def of_genomes(backbone: Backbone, tips: Sequence[str], of: str) -> Covariates:
    """Completeness and source, where they vary."""
    dataset = backbone.dataset
    organisms = [dataset.organism(id_) for id_ in tips]
    given = np.array(
        [
            np.nan
            if each.completeness is None and each.source != atlas.MAIN_SOURCE
            else each.share_seen
            for each in organisms
        ]
    )
    found, unmeasured = Covariates(np.empty((len(tips), 0))), np.isnan(given)
    if unmeasured.mean() > _MOST_UNMEASURED:
        fitted = fitted_completeness(backbone, of)[[dataset.position[id_] for id_ in tips]]
        found = found.plus(FITTED_COMPLETENESS, np.where(unmeasured, fitted, given))
    else:
        found = found.plus("completeness", np.where(unmeasured, np.nanmedian(given), given))
    sources = np.array([each.source for each in organisms])
    for name, count in Counter(sorted(sources)).most_common()[1:]:
        if count >= FEWEST_DIFFERING:
            found = found.plus("source", 1.0 * (sources == name))
    return found


def own_columns(dataset: Dataset, asked: str) -> list[Column]:
    """A column of the metadata: a number, two classes, or each larger class against the rest."""
    ways = [asked]
    for column, cells in dataset.metadata.items():
        if column.casefold() == asked.casefold():
            ways = testable({column: cells}, dataset.ids)[column] or ways
    return [read_trait(dataset.metadata, dataset.ids, each).values for each in ways]


def genome_sizes(dataset: Dataset) -> Floats | None:
    """The logarithm of each organism's number of gene families, or else of its reactions."""
    if whole := [each for each in dataset.families.values() if each.ids and each.annotated.all()]:
        counts = column_sums(max(whole, key=lambda each: len(each.ids)).bits, len(dataset))
    else:
        counts = dataset.count(dataset.catalogue.reactions)
    sizes = np.log(np.maximum(counts, 1))
    is_size = np.median(counts) >= _FEWEST_GENES and sizes.std() >= _LEAST_SIZE_SPREAD
    return sizes if is_size else None


def tie(branches: Branches, trait: Floats, column: Floats, known: Covariates) -> Tie:
    scores = normal_scores(trait)
    regression = regression_for(branches, scores, known.values)
    x, y = regression.residuals(np.column_stack([column, scores])).T
    shared = (x @ y) ** 2 / max((x @ x) * (y @ y), 1e-12)
    freedom = max(len(x) - known.values.shape[1] - 1, 1)
    t = np.sqrt(freedom * shared / max(1 - shared, 1e-12))
    return Tie(float(shared), float(2 * stdtr(freedom, -t)))
