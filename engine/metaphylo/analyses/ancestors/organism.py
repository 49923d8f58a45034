"""An ancestor as an organism, so that methods can compare it with its descendants."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from metaphylo.analyses.ancestors.history import LIKELY, history
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.families import Families
from metaphylo.store import content_key


def ancestor_at(backbone: Backbone, node: int, clade: str) -> Dataset:
    """A dataset of one organism, which has whatever the node more likely had than not.

    It has no lineage, so no tree is scored on where it puts the ancestor.
    """
    dataset, tree = backbone.dataset, backbone.tree
    if not tree.children[node]:
        raise InputError(f"{backbone.names[node]} is an organism, not an ancestor")
    # A source of its own would make the selection a mixed one, and narrow every comparison.
    [(source, _)] = Counter(each.source for each in dataset.organisms).most_common(1)
    reactions, steps = set(_likely(backbone, node, "reactions")), dataset.catalogue.steps
    has_step = np.asarray(dataset.bits.any(axis=1))
    for place in np.flatnonzero(has_step):
        own = steps[place].reactions
        has_step[place] = bool(own) and reactions.issuperset(own)
    if not has_step.any():
        raise InputError(f"No reaction is likely to have been in the ancestor of {clade}")
    families = {
        of: Families.from_lists([_likely(backbone, node, of)]) for of in dataset.vocabularies
    }
    # Another tree or selection gives the same clade another ancestor, which needs another id.
    id_ = f"ancestor-{content_key(has_step, sorted(tree.tips_below(node)))[:6]}"
    organism = Organism(id_, f"Inferred ancestor of {clade}", source, ancestor=True)
    alone = Dataset.of(dataset.catalogue, [organism], has_step[None], dataset.sources.values())
    return replace(alone, families=families)


def _likely(backbone: Backbone, node: int, of: str) -> list[str]:
    found = history(backbone, of)
    return list(compress(found.ids, found.at([node]).present[0] > LIKELY))
