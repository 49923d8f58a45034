"""What the ancestors could do, and what was gained and lost along a tree."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from metaphylo.analyses.ancestors import history as histories
from metaphylo.analyses.ancestors import tables
from metaphylo.analyses.ancestors.history import History
from metaphylo.analyses.ancestors.organism import ancestor_at
from metaphylo.analyses.ancestors.titles import node_titles
from metaphylo.analyses.modules.characters import KINDS
from metaphylo.analyses.phylogeny.backbone import AUTO, Backbone, backbone
from metaphylo.api.arguments import Method, Organisms, ids_of, recipe_of
from metaphylo.api.datasets import with_reference
from metaphylo.api.results import Result, result
from metaphylo.errors import InputError, one_of
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset

TABLES = ("events", "branches", "states", "repeated", "unchanged")
Characters = str | Sequence[str]
"""Ids of one kind: a list, or ``"a,b,c"``."""
_KIND_OF_ID = {r"M\d{5}": "modules", r"K\d{5}": "kos", r"R\d{5}": "reactions"}


def ancestors(
    dataset: Dataset,
    table: str = "events",
    *,
    of: str = "reactions",
    node: str | None = None,
    character: Characters = (),
    least: float | None = None,
    **tree: Any,
) -> Result[pd.DataFrame]:
    """Gains and losses of ``reactions``, ``kos``, ``enzymes`` or ``modules`` along a tree.

    ``table`` is ``events``, ``branches``, ``states``, ``repeated`` or ``unchanged``. An event
    counts from a probability of ``least``: by default 0.5, and 0.8 in ``repeated``. ``character``
    keeps only these ids. ``node`` is a node's name, or ``"a,b"`` for the last common ancestor of
    two organisms: it keeps only that node, or in the last two tables its clade.

    The tree is your ``reference`` or the dataset's, else the taxonomy. ``tree`` may ask for the
    ``"taxonomy"`` or a method's tree, and ``outgroup`` moves the root.

    >>> events = metaphylo.ancestors(metaphylo.load(preset="familiar"), node="syn,ana")
    >>> set(events[events["name"].str.startswith("Chlorophyllide")]["change"])
    {'gain'}
    """
    table = one_of(TABLES, table, "table")
    if least is not None and not 0 < least <= 1:
        raise InputError(f"The least probability must be above 0 and at most 1, not {least:g}")
    found = history(dataset, of, character, node, **tree)
    nodes = None if node is None else [found.value.backbone.node(node)]
    if nodes and table in ("repeated", "unchanged"):
        nodes = list(found.value.backbone.tree.subtree(nodes[0]))
    limit = [least] if least and table in ("events", "repeated") else []
    return found.holding(getattr(tables, table)(found.value, nodes, *limit))


def with_ancestor(dataset: Dataset, node: str, **tree: Any) -> Result[Dataset]:
    """The dataset with one of its `ancestors` added as an organism, marked as inferred.

    >>> both = metaphylo.with_ancestor(metaphylo.load(preset="familiar"), "eco,stm")
    >>> [organism.name for organism in both.organisms if organism.ancestor]
    ['Inferred ancestor of Enterobacteriaceae']
    """
    found = history(dataset, node=node, **tree)
    on = found.value.backbone
    alone = ancestor_at(on, on.node(node), *node_titles(on, [on.node(node)]))
    [ancestor] = alone.organisms
    note = (
        f"{ancestor.name} has the id {ancestor.id}. It has whatever that ancestor more likely had "
        "than not, and lacks what all of its descendants have lost."
    )
    both = dataset if ancestor.id in dataset.position else Dataset.merged([dataset, alone])
    return found.holding(both).noting([note])


def history(
    dataset: Dataset,
    of: str = "reactions",
    character: Characters = (),
    node: str | None = None,
    *,
    reference: Any = None,
    **tree: Any,
) -> Result[History]:
    """What every table and figure is made from. ``node`` is only checked, before the work."""
    listed = character.split(",") if isinstance(character, str) else character
    ids = [id_.strip() for id_ in listed if id_.strip()]
    of = one_of(KINDS, of, "kind")
    for pattern, kind in _KIND_OF_ID.items():
        if ids and re.fullmatch(pattern, ids[0].upper()):
            of = kind
    given = Result(dataset) if reference is None else with_reference(dataset, reference)
    on = backbone_of(given.value, **tree)
    if node is not None:
        on.node(node)
    found = histories.history(on, of)
    made = result(found.only(ids) if ids else found, on.dataset, None, of=of, **on.settings)
    notes = [note for note in (*given.notes, *on.notes, *found.notes) if note not in made.warnings]
    return made.noting(notes, [*given.warnings, *on.warnings])


def backbone_of(
    dataset: Dataset,
    *,
    tree: Method = AUTO,
    outgroup: Organisms = (),
    builder: str | None = None,
    seed: int = 0,
    **options: Any,
) -> Backbone:
    if len(dataset) and not dataset.has_reactions:
        raise InputError(
            "These are plain networks, without reactions or genes, so they have no gains and "
            "losses to trace: only RDL and conserved regions apply to them"
        )
    if not isinstance(tree, str) or tree.strip().lower() in METHODS:
        tree = recipe_of(tree, builder, seed, **options)
    elif unused := [*options, *["builder"] * bool(builder)]:
        raise InputError(f"{unused[0]} is no setting here, unless the tree is a method's")
    return backbone(dataset, tree, ids_of(dataset, outgroup))
