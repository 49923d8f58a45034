"""The rule for mixed sources.

Each tool can report only some reactions, so organisms would cluster by tool. A selection that
mixes sources is therefore compared on the reactions that all of them can report, with one source's
steps for them. Reactions that a model has without a gene do not count there: gap-filling put them
in, and each tool fills gaps in its own way. Nor do those that a source is known to report far too
often or too seldom: see `annotation_bias`.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from metaphylo.errors import InputError, some
from metaphylo.model.arrays import Bits, Ints
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism, Source
from metaphylo.model.families import Families
from metaphylo.model.unused import unused_reactions


def sources_of(dataset: Dataset) -> tuple[Source, ...]:
    """The sources that the dataset's organisms came from, by name."""
    names = sorted({organism.source for organism in dataset.organisms})
    return tuple(dataset.sources[name] for name in names)


def comparable(dataset: Dataset) -> Dataset:
    """The dataset as methods must see it.

    It has no sources left to reconcile, so a second call changes nothing. Select organisms first.
    """
    if not dataset.sources or not len(dataset):
        return dataset
    sources = sources_of(dataset)
    if len(sources) == 1:
        catalogue, rows = _own_catalogue(dataset.catalogue, sources[0])
        bits = dataset.bits[rows]
    elif not any(source.steps for source in sources):
        catalogue, bits = dataset.catalogue.with_steps(()), dataset.bits[:0]
        uncounted = {name: each.uncounted() for name, each in dataset.families.items()}
        dataset = replace(dataset, families=uncounted)
    elif apart := _without_reactions(dataset):
        raise InputError(apart)
    else:
        catalogue, rows = _common_catalogue(dataset.catalogue, sources)
        bits = with_evidence(dataset)[rows]
        fair = {name: _fair(dataset.families[name], sources) for name in dataset.vocabularies}
        dataset = replace(dataset, families=fair)
    return replace(dataset, catalogue=catalogue, bits=bits, sources={})


def biased_ids(sources: Sequence[Source]) -> frozenset[str]:
    """The ids that tell these sources apart. There are none within one source."""
    if len({source.name for source in sources}) < 2:
        return frozenset()
    return frozenset().union(*(source.biased or () for source in sources))


def common_steps(sources: Sequence[Source]) -> dict[str, list[Step]]:
    """The reactions that all can report, with the steps of the source that has most of them."""
    common = frozenset.intersection(*(source.reportable for source in sources))
    common -= biased_ids(sources)
    fullest = max(sources, key=lambda source: len(common.intersection(source.steps_of)))
    return {id_: steps for id_, steps in fullest.steps_of.items() if id_ in common}


def with_evidence(dataset: Dataset) -> Bits:
    """Reactions × organisms, less the reactions that an organism lists with no gene."""
    index = dataset.catalogue.reactions
    bits = dataset.item_bits(index)
    for column, organism in enumerate(dataset.organisms):
        if gaps := [index.position[id_] for id_ in _gaps(organism) if id_ in index.position]:
            bits[gaps, column >> 3] &= 255 - (128 >> (column & 7))
    return bits


def _fair(lists: Families, sources: Sequence[Source]) -> Families:
    """Without the biased ids. Where those are not known, no lists: methods use reactions.

    Tools also differ in how many copies they find, which is not learnt.
    """
    dropped = biased_ids(sources)
    biased = np.array([id_ in dropped for id_ in lists.ids], bool)
    return lists.only(~biased).uncounted() if biased.any() else Families.none(len(lists.annotated))


def _without_reactions(dataset: Dataset) -> str:
    """Why a selection that has organisms with gene families alone cannot be compared."""
    ids = [each.id for each in dataset.organisms if not dataset.sources[each.source].steps]
    return (
        f"Only gene families and no reactions are known for {some(ids)}, so no tree can hold "
        "them with the other organisms. Select one of the two groups"
    ) * bool(ids)


def _gaps(organism: Organism) -> list[str]:
    return [reaction for reaction, genes in organism.genes.items() if not genes]


def mixing_note(dataset: Dataset) -> str | None:
    sources = sources_of(dataset)
    if len(sources) < 2:
        return None
    if not any(source.steps for source in sources):
        return (
            f"The selection mixes {len(sources)} sources ({', '.join(s.name for s in sources)}). "
            "Differences between them may be those of the tools, and are not corrected for."
        )
    if apart := _without_reactions(dataset):
        return f"{apart}."
    seen = comparable(dataset)
    left = len(seen.catalogue.reactions.items) - len(unused_reactions(seen))
    biased = len(biased_ids(sources).intersection(*(source.reportable for source in sources)))
    has_gaps = any(map(_gaps, dataset.organisms))
    return (
        f"The selection mixes {len(sources)} sources ({', '.join(s.name for s in sources)}), so "
        f"it is compared on the {left:,} reactions that all of them can report."
        + (
            f" Another {biased:,} are left out, as one source reports them far more often than "
            "another in closely related organisms."
            if biased
            else ""
        )
        + (" Reactions that a model has without a gene are left out." if has_gaps else "")
    )


@lru_cache(maxsize=4)
def _own_catalogue(catalogue: Catalogue, source: Source) -> tuple[Catalogue, Ints]:
    """The source's own steps, and where each is in the catalogue."""
    rows = np.flatnonzero([step in source.steps for step in catalogue.steps])
    if len(rows) < len(catalogue.steps):
        catalogue = catalogue.with_steps(catalogue.steps[row] for row in rows)
    return catalogue, rows


@lru_cache(maxsize=4)
def _common_catalogue(catalogue: Catalogue, sources: tuple[Source, ...]) -> tuple[Catalogue, Ints]:
    """The steps of the common reactions, and where each step's reaction is."""
    fullest = [step for steps in common_steps(sources).values() for step in steps]
    if not fullest:
        raise InputError(
            f"The sources {some(source.name for source in sources)} can report no reaction in "
            "common, so their organisms cannot be compared"
        )
    common = catalogue.with_steps(fullest)
    return common, np.array([catalogue.reactions.position[s.reactions[0]] for s in common.steps])
