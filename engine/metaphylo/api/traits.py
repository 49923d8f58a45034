"""Which metabolism goes with a trait, beyond common descent."""

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.modules.characters import KINDS
from metaphylo.analyses.phylogeny.backbone import AUTO, backbone
from metaphylo.analyses.traits import example
from metaphylo.analyses.traits.association import SIMULATIONS
from metaphylo.analyses.traits.findings import Findings, findings
from metaphylo.analyses.traits.trait import read_trait
from metaphylo.api.arguments import Method, Organisms, ids_of
from metaphylo.api.results import Result, result
from metaphylo.errors import InputError, at_least, one_of
from metaphylo.model.dataset import Dataset


def traits(
    dataset: Dataset,
    trait: str,
    *,
    of: str = "reactions",
    tree: Method = AUTO,
    outgroup: Organisms = (),
    seed: int = 0,
) -> Result[pd.DataFrame]:
    """The reactions, ``kos``, ``enzymes`` or ``modules`` that go with a trait, strongest first.

    ``trait`` is a column of the dataset's metadata, or ``"COLUMN=CLASS"`` for one class against the
    rest. ``p`` allows for the tree and for the number of tests. Ids of one pattern share a
    ``group``. The ``tree`` is your own if there is one, else the taxonomy; or name a method.

    >>> found = metaphylo.traits(metaphylo.load(preset="traits"), "Phototroph")
    >>> bool(found["p"].iloc[0] <= 0.05)
    True
    """
    found = tested(dataset, trait, of=of, tree=tree, outgroup=outgroup, seed=seed)
    return found.holding(found.value.table)


def tested(
    dataset: Dataset,
    trait: str,
    *,
    of: str = "reactions",
    tree: Method = AUTO,
    outgroup: Organisms = (),
    seed: int = 0,
) -> Result[Findings]:
    of, seed = one_of(KINDS, of, "kind"), at_least(0, seed, "The seed")
    column = read_trait(
        dataset.metadata, dataset.ids, trait
    ).column  # refused before a tree is built
    if not dataset.has_reactions:
        raise InputError(
            "These are plain networks, which have no reactions to test a trait against"
        )
    root = tuple(ids_of(dataset, outgroup))
    base = backbone(dataset, tree, root)
    found = memory.results.remember(
        ("traits", dataset.digest, trait, of, tree, root, seed),
        lambda: findings(base, read_trait(dataset.metadata, base.dataset.ids, trait), of, seed),
    )
    labelled = example.NOTE if example.is_example(column, dataset.metadata[column]) else ""
    settings = {"trait": trait, "of": of, **base.settings, "simulations": SIMULATIONS, "seed": seed}
    return result(found, dataset, None, **settings).noting(
        [*found.trait.notes, labelled, *base.notes, *found.notes], [*base.warnings, found.doubt]
    )
