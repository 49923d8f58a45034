"""Characters that one source reports more often than another: kept on a tree, and marked.

Distances leave them out. But a gene that four of the user's genomes have gained looks just like a
tool's bias, so ancestors and traits must not.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from metaphylo import memory
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import biased_ids, sources_of

COLUMN = "annotation_bias"


def keeping_biased(dataset: Dataset) -> Dataset:
    """For `comparable_characters`, which then keeps all that every source can report."""
    if not _has_bias(dataset):
        return dataset
    sources = {name: replace(each, biased=frozenset()) for name, each in dataset.sources.items()}
    return replace(dataset, sources=sources)


def biased_characters(dataset: Dataset, of: str) -> frozenset[str]:
    """The biased ids, and the modules and functions that some organism has by way of those."""
    if not _has_bias(dataset):
        return frozenset()
    return memory.results.remember(("biased", dataset.digest, of), partial(_biased, dataset, of))


def bias_note(count: int, kind: str) -> str:
    if not count:
        return ""
    return (
        f"One source reports {count:,} of these {kind} more often than another does in closely "
        "related organisms. They are kept, and marked as possible annotation bias: a difference "
        "in them may be real, or come from the tools."
    )


def _has_bias(dataset: Dataset) -> bool:
    return len(dataset.sources) > 1 and bool(biased_ids(sources_of(dataset)))


def _biased(dataset: Dataset, of: str) -> frozenset[str]:
    kept, fair = (comparable_characters(each, of) for each in (keeping_biased(dataset), dataset))
    has, has_anyway = kept.values == 1, np.zeros(kept.values.shape, bool)
    common = [id_ for id_ in kept.ids if id_ in fair.position]
    columns, fair_columns = ([each.position[id_] for id_ in common] for each in (kept, fair))
    has_anyway[:, columns] = fair.values[:, fair_columns] == 1
    return frozenset(kept.ids[at] for at in np.flatnonzero((has & ~has_anyway).any(axis=0)))
