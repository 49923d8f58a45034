"""What is known of each genome's quality before the fit: its table, and its universal genes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, betaincinv

from metaphylo.analyses.ancestors.priors import Belief, Noise
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.bits import unpacked
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas

UNIVERSAL_KOS = tuple(
    f"K0{number}"
    for numbers in (
        "1866 1867 1868 1869 1870 1872 1873 1874 1875 1881 1887 1889 1890 1892",  # tRNA ligases
        "2863 2867 2871 2874 2876 2881 2886 2890 2906 2931 2933",  # the ribosome's large subunit
        "2948 2950 2952 2956 2961 2965 2982 2986 2988 2992 2994 2996",  # and its small one
        "3076 3106 3110",  # SecY, and the signal recognition particle with its receptor
    )
    for number in numbers.split()
)
"""Nearly all bacteria and archaea have one gene for each, and reduced genomes keep them."""
UNIVERSAL_REACTIONS = (
    *("R02918", "R03038", "R03654", "R03655", "R03656", "R03657", "R03659"),
    *("R03660", "R03661", "R03662", "R03663", "R03664", "R03665", "R05577"),
)
"""Those of tRNA ligases."""
FEWEST_MARKERS = 10
_USUAL = 0.5
"""A marker counts for a source if it is in this share of its genomes."""
_UNLUCKY = 0.05
"""No genome is so incomplete that it would show its markers less often than this."""
_LEAST_SHARE, _MOST_MISSED, _MOST_FOREIGN = 0.01, 0.99, 0.1
_MOST_IF_FINISHED = _TABLE_ERROR = 0.05
_BELIED = 0.001
_BLIND_SHARE, _BLIND_GENES = 0.15, 4
"""With no table and no markers, a genome may well be a draft."""
_TABLE_GENES, _GUESS_GENES = 50, 20
"""A table is good to about five points, as a count of so many genes would be."""


@dataclass(frozen=True, eq=False)
class Quality:
    """For each genome. NaN is unknown."""

    completeness: Floats
    contamination: Floats
    markers_shown: Floats
    markers: Floats
    """How many universal genes it could show: 0 if its kind of data has too few."""
    is_finished: Bools
    """Whether it is from the atlas, which has no drafts."""

    @classmethod
    def of(cls, dataset: Dataset) -> "Quality":
        completeness = np.array([each.completeness for each in dataset.organisms], float)
        contamination = np.array([each.contamination for each in dataset.organisms], float)
        shown, markers = _markers(dataset)
        of_atlas = np.isin([each.source for each in dataset.organisms], list(atlas.load().sources))
        return cls(completeness.clip(0, 1), contamination, shown, markers, of_atlas)

    @property
    def by_markers(self) -> Floats:
        """The share of its universal genes that it shows."""
        return self.markers_shown / np.where(self.markers, self.markers, np.nan)

    @property
    def expected(self) -> Floats:
        """Its completeness by its table, unless its markers belie that; else by those; else 1."""
        at_least = np.maximum(self.completeness - _TABLE_ERROR, 0)
        fits = bdtr(self.markers_shown, self.markers.astype(int), at_least) >= _BELIED
        known = np.where(fits, self.completeness, self.by_markers)
        return np.nan_to_num(known, nan=1)

    def noise(self) -> Noise:
        """Losses and gaps look alike but for the universal genes, which so bound the gaps."""
        lacking, shown = self.markers - self.markers_shown, self.markers_shown
        bound = np.where(shown, betaincinv(lacking + 1, np.maximum(shown, 1), 1 - _UNLUCKY), 1)
        bound[self.is_finished & (shown > 0) & (lacking == 0)] = _MOST_IF_FINISHED
        missed = np.minimum(1 - self.expected + _LEAST_SHARE, _MOST_MISSED - _TABLE_ERROR)
        by_table = np.where(np.isnan(self.completeness), 0, missed + _TABLE_ERROR)
        most = np.minimum(np.maximum(bound, by_table), _MOST_MISSED)
        genes = _genes(self.completeness)
        is_blind = np.isnan(self.completeness) & (self.markers == 0)
        missed[is_blind], genes[is_blind] = _BLIND_SHARE, _BLIND_GENES
        foreign = np.minimum(np.nan_to_num(self.contamination), 0.4) + _LEAST_SHARE
        return Noise(
            Belief(np.minimum(missed, 0.95 * most), genes, most),
            Belief(foreign, _genes(self.contamination), np.maximum(2 * foreign, _MOST_FOREIGN)),
        )


def _genes(table: Floats) -> Floats:
    return np.where(np.isnan(table), _GUESS_GENES, _TABLE_GENES).astype(float)


def _markers(dataset: Dataset) -> Floats:
    """How many each genome shows, and could show. KOs serve where they can, else reactions."""
    found = np.zeros((2, len(dataset)))
    sources = np.array([each.source for each in dataset.organisms])
    index, kos = dataset.catalogue.reactions, dataset.families["kos"]
    kinds = (
        (
            index.position,
            dataset.item_bits(index),
            UNIVERSAL_REACTIONS,
            np.ones(len(dataset), bool),
        ),
        (kos.position, kos.bits, UNIVERSAL_KOS, kos.annotated),
    )
    for position, bits, ids, listed in kinds:
        has = unpacked(bits[[position[id_] for id_ in ids if id_ in position]], len(dataset))
        for source in np.unique(sources[listed]):
            own = listed & (sources == source)
            usual = has[own].mean(axis=0) >= _USUAL
            if usual.sum() >= FEWEST_MARKERS:
                found[0, own], found[1, own] = has[own][:, usual].sum(axis=1), usual.sum()
    return found
