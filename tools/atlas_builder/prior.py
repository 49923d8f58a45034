"""The Weighted method's first weights, learnt from the atlas. No lineage is read.

Run `python -m tools.atlas_builder.prior` to compute them again from the atlas in the package.
"""

import gzip
from collections import Counter
from collections.abc import Mapping, Sequence

import msgspec
import numpy as np

from metaphylo.methods.weighted import prior
from metaphylo.methods.weighted.containment import distance_matrix
from metaphylo.methods.weighted.patterns import Patterns
from metaphylo.methods.weighted.redundancy import redundancy_of
from metaphylo.methods.weighted.stability import stability_of
from metaphylo.model.arrays import Bools
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.store import write_atomically

REPRESENTATIVES = 1200
"""All organisms would teach mostly about the few species that have hundreds of strains."""
STABILITY_POWER = 4 / 3
UNKNOWN_QUANTILE = 0.7
"""Where a character without a weight ranks. Most are outside metabolism, and change slowly."""


def write() -> None:
    content = msgspec.msgpack.encode(table(), order="deterministic")
    write_atomically(prior.FILE, gzip.compress(content, mtime=0))


def table() -> dict[str, float]:
    """Reaction, KO or EC number → weight. A KO or EC number has that of its heaviest reaction."""
    reactions = _reaction_weights(atlas.load())
    enzymes = _through_reactions(reactions, atlas.reaction_enzymes())
    for old, current in atlas.old_enzymes().items():
        if known := [enzymes[each] for each in current if each in enzymes]:
            enzymes[old] = max(known)
    weights: dict[str, float] = {}
    for kind in reactions, enzymes, _through_reactions(reactions, atlas.reaction_orthologs()):
        unknown = np.quantile(list(kind.values()), UNKNOWN_QUANTILE)
        weights |= {id_: float(f"{weight / unknown:.3g}") for id_, weight in kind.items()}
    return weights


def _reaction_weights(dataset: Dataset) -> dict[str, float]:
    sources = [organism.source for organism in dataset.organisms]
    [(main, _)] = Counter(sources).most_common(1)
    present = dataset.has(dataset.catalogue.reactions)[np.array(sources) == main]
    patterns = Patterns.of(present[_spread_out(present)])
    stability = np.ones(len(patterns.sizes))
    for _ in range(2):
        matrix = distance_matrix(patterns.present, stability)
        stability = stability_of(patterns, matrix)
    weights = stability**STABILITY_POWER / redundancy_of(patterns, matrix) / patterns.sizes
    ids = [dataset.catalogue.reactions.items[column] for column in patterns.held]
    return dict(zip(ids, weights[patterns.pattern_of].tolist(), strict=True))


def _spread_out(present: Bools) -> list[int]:
    """From the largest organism on, always the one that is farthest by Jaccard from all before."""
    patterns = Patterns.of(present)
    packed = np.packbits(present[patterns.order][:, patterns.held], axis=1)
    words = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).copy("C").view(np.uint64)
    sizes = np.bitwise_count(words).sum(axis=1)
    rows, likeness = [int(sizes.argmax())], np.zeros(len(words))
    while len(rows) < REPRESENTATIVES:
        common = np.bitwise_count(words & words[rows[-1]]).sum(axis=1)
        likeness = np.maximum(likeness, common / (sizes + sizes[rows[-1]] - common))
        rows.append(int(likeness.argmin()))
    return patterns.order[rows].tolist()


def _through_reactions(
    weights: Mapping[str, float], ids_of: Mapping[str, Sequence[str]]
) -> dict[str, float]:
    heaviest: dict[str, float] = {}
    for reaction, weight in weights.items():
        for id_ in ids_of.get(reaction, ()):
            heaviest[id_] = max(heaviest.get(id_, 0), weight)
    return heaviest


if __name__ == "__main__":
    write()
