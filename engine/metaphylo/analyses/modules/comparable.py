"""Characters under the rule for mixed sources, so that differences are not those between tools."""

from dataclasses import replace

import numpy as np

from metaphylo.analyses.modules.characters import DEFINED, KINDS, Characters, characters, defined
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.model.dataset import Dataset
from metaphylo.model.families import VOCABULARIES
from metaphylo.model.mixing import biased_ids, comparable, mixing_note, sources_of
from metaphylo.sources.atlas.all_reactions import with_all_reactions


def comparable_characters(dataset: Dataset, of: str, share: float = SHARE) -> Characters:
    """Of modules and functions, only those that some organism has."""
    found = _comparable(dataset, of, share)
    return found.only(np.flatnonzero((found.values == 1).any(axis=0))) if of in DEFINED else found


def _comparable(dataset: Dataset, of: str, share: float) -> Characters:
    is_mixed = len(dataset.sources) > 1 and len(sources_of(dataset)) > 1
    if not (is_mixed and of in KINDS and KINDS[of].is_in(dataset)):
        return characters(dataset, of, share)
    biased = biased_ids(sources_of(dataset))
    if of in VOCABULARIES:
        found = characters(dataset, of)
        return found.only([column for id_, column in found.position.items() if id_ not in biased])
    if of not in DEFINED:
        found = characters(comparable(dataset), of)
        return replace(found, notes=(mixing_note(dataset) or "", *found.notes))
    if dataset.families["kos"].annotated.all() or not dataset.has_reactions:
        return defined(dataset, of, share, biased)
    shared = {name: each for name, each in dataset.families.items() if each.annotated.all()}
    found = defined(replace(comparable(with_all_reactions(dataset)), families=shared), of, share)
    notes = mixing_note(dataset) or "", f"All {of} are estimated from those reactions."
    return replace(found, notes=notes)
