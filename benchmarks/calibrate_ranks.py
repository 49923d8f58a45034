"""Fits the predicted ranks. After a rebuild of the atlas: ``python -m benchmarks.calibrate_ranks``.

It places one organism of each genus in half of the atlas's families. The other half is kept for
``python -m benchmarks.ranks``, which measures the result.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression

from metaphylo.analyses.neighbours import lineages
from metaphylo.analyses.neighbours.lineages import RANKS, Sizes
from metaphylo.analyses.neighbours.nearest import ranked, to_atlas
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.taxonomy import name_at
from metaphylo.sources import atlas

LEFT_OUT = ("nothing", "species", "genus", "family")
"""Predictions must be right without the organism's own taxon of each of these ranks."""
DRAFTS = {"30 to 50%": (0.3, 0.5), "50 to 70%": (0.5, 0.7), "70 to 100%": (0.7, 1.0)}
DAMAGES = ("whole", *DRAFTS, "another tool")
TABLE_ERROR = 0.08
"""The standard deviation of a table's completeness about the true one."""
WRONG = np.linspace(0.004, 0.022, len(RANKS))
"""The share that may be wrong at each rank or above it. It ends below the promised 0.05, since
other organisms than these must keep to that."""
LOWEST_LOG_ODDS = 2.0
MOST_SPARE_COPIES = 1.0


def half(calibrating: bool) -> Dataset:
    """One prokaryote of each genus, in one half of the families."""
    built_in, chosen = atlas.load(), {}
    for organism in sorted(built_in.organisms, key=lambda each: zlib.crc32(each.id.encode())):
        domain, family, genus = (
            name_at(organism.lineage, r) for r in ("domain", "family", "genus")
        )
        in_half = zlib.crc32(family.encode()) % 2 == calibrating
        if family and genus and in_half and domain != "Eukaryota":
            chosen[genus] = organism.id
    return built_in.select(chosen.values())


def damaged(
    dataset: Dataset, damage: str
) -> Iterator[tuple[Organism, Floats, Sizes, float | None]]:
    """Each organism with its distances to the atlas, its reactions' number and its completeness."""
    generator, index = np.random.default_rng(DAMAGES.index(damage)), dataset.catalogue.reactions
    has = dataset.has(index)
    kept = generator.uniform(*DRAFTS.get(damage, (0.5, 1)), len(dataset))
    table = generator.normal(kept, TABLE_ERROR).clip(0.1, 1)
    if damage in DRAFTS:
        has = _with_genes_dropped(has, index.items, kept, generator)
    elif damage == "another tool":
        # It misses up to two fifths, and adds as many of those that other organisms have.
        errors = (1 - kept[:, None]) * 0.8
        common = np.sqrt(has.mean(axis=0)) * ~has
        added = errors * has.sum(axis=1, keepdims=True) * common / common.sum(axis=1, keepdims=True)
        has = generator.random(has.shape) < np.where(has, 1 - errors, added)
    first_reactions = [index.position[step.reactions[0]] for step in dataset.catalogue.steps]
    # Under another id, so that an organism can find itself.
    renamed = tuple(replace(each, id=f"own {each.id}") for each in dataset.organisms)
    own = replace(dataset.with_steps(has[:, first_reactions]), organisms=renamed)
    sizes = lineages.sizes_of(own)
    for organism, distances in to_atlas(own, own.ids):
        row = own.position[organism.id]
        completeness = table[row] if damage in DRAFTS else None
        yield dataset.organisms[row], distances, sizes[organism.id], completeness


def _with_genes_dropped(
    has: Bools, reactions: Sequence[str], kept: Floats, generator: np.random.Generator
) -> Bools:
    """A gene takes all its reactions with it, unless the genome has another gene for them.

    The atlas knows no genes. So an organism gets the largest KOs whose reactions it has, until all
    are explained, and each in one or more copies, which stand for isoenzymes too.
    """
    held = {reactions[column]: column for column in np.flatnonzero(has.any(axis=0)).tolist()}
    genes = {tuple(held[r] for r in own if r in held) for own in atlas.ko_reactions().values()}
    genes |= {(column,) for column in held.values()}
    spare_copies = generator.uniform(0, MOST_SPARE_COPIES, len(has))
    explained, left = np.zeros_like(has), np.zeros_like(has)
    for gene in sorted(genes - {()}, key=lambda columns: (-len(columns), columns)):
        needed = np.asarray(has[:, gene].all(axis=1) & ~explained[:, gene].all(axis=1))
        survives = generator.random(len(has)) > (1 - kept) ** (1 + generator.poisson(spare_copies))
        explained[:, gene] |= needed[:, None]
        left[:, gene] |= (needed & survives)[:, None]
    return left


def without(distances: Floats, organism: Organism, rank: str) -> Floats:
    """As if the atlas lacked this organism's taxon."""
    built_in, taxa = atlas.load(), lineages.taxa()
    own = taxa[built_in.position[organism.id]]
    if rank in RANKS:
        return np.where(taxa[:, RANKS.index(rank)] == own[RANKS.index(rank)], np.inf, distances)
    if rank == "nothing":
        return distances
    left = distances.copy()
    for row in np.flatnonzero(taxa[:, -1] == own[-1]):
        if name_at(built_in.organisms[row].lineage, rank) == name_at(organism.lineage, rank):
            left[row] = np.inf
    return left


def main() -> None:
    built_in, taxa, dataset = atlas.load(), lineages.taxa(), half(calibrating=True)
    # Whole orders and domains are left out too, to teach the regression what a stranger is like.
    ranks = (*LEFT_OUT, "order", "domain")
    cases = []
    for damage in DAMAGES:
        for (organism, distances, size, share), rank in product(damaged(dataset, damage), ranks):
            left = without(distances, organism, rank)
            nearest = built_in.position[ranked(left, 1)[0].organism.id]
            twice = [lineages.evidence(left, nearest, size, each) for each in (None, share)]
            own = taxa[built_in.position[organism.id]]
            cases.append(
                (twice, share or 1, taxa[nearest] == own, taxa[nearest] >= 0, rank, damage)
            )
    terms, shares, same, named, left_out, damages = map(np.array, zip(*cases, strict=True))
    # Each genome counts twice: without its completeness, and with it.
    weights = np.array(
        [
            LogisticRegression(C=1.5, fit_intercept=False, solver="newton-cholesky")
            .fit(
                terms[named[:, n], :, n].reshape(-1, terms.shape[-1]),
                same[named[:, n], n].repeat(2),
            )
            .coef_[0]
            for n in range(len(RANKS))
        ]
    ).round(3)
    both = (terms * weights).sum(axis=3)
    with_table = both.min(axis=1) - lineages.DRAFT_MARGIN * (1 - shares[:, None])

    kinds = [(with_table, damages == each) for each in DAMAGES]
    kinds.append((both[:, 0], np.isin(damages, list(DRAFTS))))
    groups = [
        (log_odds[rows], named[rows], same[rows])
        for log_odds, chosen in kinds
        for rows in (chosen & (left_out == rank) for rank in LEFT_OUT)
    ]
    least = np.full(len(RANKS), np.inf)

    def worst_share_wrong() -> float:
        return max(
            float((lineages.trusted(log_odds >= least, named) & named & ~same).any(axis=1).mean())
            for log_odds, named, same in groups
        )

    for n, allowed in enumerate(WRONG):
        least[n] = LOWEST_LOG_ODDS
        while worst_share_wrong() > allowed:
            least[n] += 0.1
    rows = np.column_stack([least, weights]).round(3)
    header = "For each rank: the least log odds that are trusted, then the weights of the terms."
    np.savetxt(lineages.CALIBRATION, rows, "%.3f", "\t", header=header)


if __name__ == "__main__":
    main()
