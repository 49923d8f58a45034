"""What models and networks outside a selection leave in its catalogue.

Their own reactions and edges may be unpublished. So no result depends on those, and a selection
is shared without them.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import compress

import numpy as np

from metaphylo.errors import InputError
from metaphylo.model.arrays import Bools
from metaphylo.model.catalogue import Catalogue, once_a_catalogue
from metaphylo.model.dataset import Dataset
from metaphylo.model.homologs import HomologTables
from metaphylo.model.pairing import cut_down

FILES = "files"
"""The key of a dataset's provenance that names its organisms' files."""
DOWNLOADED_ON = "KEGG organisms downloaded on "
"""With a date, the key that lists the codes of that day."""
KEGG_SUFFIX = ".kegg"
"""Ends a downloaded organism's id if its code was taken."""


def unused_steps(dataset: Dataset) -> Bools:
    """The models' and networks' own steps whose reactions no organism here has."""
    own = _own_steps(dataset.catalogue)
    if not own.any():
        return own
    index, unused = dataset.catalogue.reactions, own & ~dataset.bits.any(axis=1)
    held = np.flatnonzero(dataset.item_bits(index).any(axis=1))
    unused[index.steps_with(index.items[row] for row in held)] = False
    return unused


def unused_reactions(dataset: Dataset) -> set[str]:
    return _reactions_of(dataset.catalogue, unused_steps(dataset))


def without_unused(dataset: Dataset) -> Dataset:
    """The selection with no trace of the organisms that were left out of it."""
    used = {organism.source for organism in dataset.organisms}
    dataset = replace(
        dataset,
        sources={name: source for name, source in dataset.sources.items() if name in used},
        provenance=_own_provenance(dataset),
        homologs=_own_homologs(dataset),
    )
    if not (unused := unused_steps(dataset)).any():
        return dataset
    catalogue = dataset.catalogue.with_steps(compress(dataset.catalogue.steps, ~unused))
    kept, gone = frozenset(catalogue.steps), _reactions_of(dataset.catalogue, unused)
    sources = {
        name: replace(source, reportable=source.reportable - gone, steps=source.steps & kept)
        for name, source in dataset.sources.items()
    }
    return replace(dataset, catalogue=catalogue, bits=dataset.bits[~unused], sources=sources)


def _own_homologs(dataset: Dataset) -> HomologTables | None:
    if not dataset.homologs:
        return None
    labels, tables = dataset.network_labels(), []
    for table in dataset.homologs.tables:
        for a, b in table.networks:
            with suppress(InputError):  # it pairs nothing of these two
                if a in labels and b in labels:
                    tables.append(cut_down(table, {a: labels[a], b: labels[b]}))
    return HomologTables.of(tables)


def _own_provenance(dataset: Dataset) -> dict[str, str]:
    provenance = {key: text for key, text in dataset.provenance.items() if key != FILES}
    codes = {id_.removesuffix(KEGG_SUFFIX) for id_ in dataset.ids}
    for key in [key for key in provenance if key.startswith(DOWNLOADED_ON)]:
        if own := codes.intersection(provenance.pop(key).split()):
            provenance[key] = " ".join(sorted(own))
    return provenance


def _reactions_of(catalogue: Catalogue, steps: Bools) -> set[str]:
    return {reaction for step in compress(catalogue.steps, steps) for reaction in step.reactions}


@once_a_catalogue
def _own_steps(catalogue: Catalogue) -> Bools:
    """Edges, and reactions with an id such as ``bigg:X``, which maps to no public reaction."""
    return np.array(
        [not s.pathway and all(":" in id_ for id_ in s.reactions) for s in catalogue.steps], bool
    )
