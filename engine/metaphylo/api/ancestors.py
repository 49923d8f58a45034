"""What the ancestors could do, and what was gained and lost along a tree."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import pandas as pd

from metaphylo.analyses.ancestors import tables
from metaphylo.analyses.ancestors.history import History, history
from metaphylo.analyses.ancestors.observations import NothingToTrace as NothingToTrace
from metaphylo.analyses.ancestors.organism import ancestor_at
from metaphylo.analyses.ancestors.tables import CONFIDENT as CONFIDENT
from metaphylo.analyses.ancestors.titles import node_titles as node_titles
from metaphylo.analyses.modules.characters import TITLES
from metaphylo.api import figures, reporting
from metaphylo.api.arguments import Data, Kind, kind_of
from metaphylo.api.backbone import TREE_OPTIONS, backbone_of
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of, taken
from metaphylo.api.pictures import PICTURES, Figure, figure_job
from metaphylo.api.writing import DATASET
from metaphylo.errors import InputError
from metaphylo.figures.ancestors import WORTH_MENTIONING as WORTH_MENTIONING
from metaphylo.figures.ancestors import tree_file, with_character, with_totals
from metaphylo.model.dataset import Dataset

TABLES = ("events", "branches", "states", "repeated", "unchanged", "characters")
TREE_FILES = ("nexus", "newick")
FORMATS = (*TREE_FILES, *PICTURES, "zip")
_KIND_OF_ID = {r"M\d{5}": "modules", r"K\d{5}": "kos", r"R\d{5}": "reactions"}
_NODE = "its name, or a,b for the last common ancestor of two organisms"
Node = Annotated[str | None, Option(f"Only this node, or its clade: {_NODE}.", "NAME")]
Characters = Annotated[str | Sequence[str], Option("Only these reactions, KOs or modules.", "IDS")]


@job(TREE_OPTIONS)
def ancestors(
    dataset: Data,
    table: Annotated[str, Option("What to list.", "TABLE", TABLES)] = "events",
    *,
    of: Kind = None,
    node: Node = None,
    character: Characters = (),
    least: Annotated[
        float | None,
        Option("The probability from which an event counts. Default: 0.5; 0.8 for repeated.", "P"),
    ] = None,
    **tree: Any,
) -> pd.DataFrame:
    """Gains and losses along a tree: your own if there is one, else the taxonomy.

    >>> events = metaphylo.ancestors(metaphylo.load(preset="familiar"), node="syn,ana")
    >>> set(events[events["name"].str.contains("chlorophyllide")]["change"])
    {'gain'}
    """
    if least is not None and not 0 < least <= 1:
        raise InputError(f"The least probability must be above 0 and at most 1, not {least:g}")
    found, at = _reconstructed(dataset, of, character, node, tree)
    nodes = None if at is None else [at]
    if at is not None and table in ("repeated", "unchanged", "characters"):
        nodes = list(found.backbone.tree.subtree(at))
    limit = [least] if least and table in ("events", "repeated") else []
    return reporting.remembered(
        ("ancestors", found.backbone.key, found.of, found.ids, table, at, least),
        lambda: getattr(tables, table)(found, nodes, *limit),
    )


@figure_job(
    options_of(ancestors, "of", "node", "character"), TREE_OPTIONS, figures.LOOK, formats=FORMATS
)
def ancestors_figure(
    dataset: Data,
    *,
    format: Annotated[str, Option("What to give in place of a figure.", "FORMAT", FORMATS)] = "svg",
    **options: Any,
) -> Figure | str | bytes:
    """The tree with the gains and losses of `ancestors`, or with the history of one character.

    ``zip`` is for iTOL, ``nexus`` for FigTree and ggtree, and ``newick`` names every node.

    >>> data = metaphylo.load(preset="familiar")
    >>> "Gained" in metaphylo.ancestors_figure(data, character="R06282")
    True
    """
    look = taken(options, figures.LOOK)
    of, character = options.pop("of", None), options.pop("character", ())
    found, clade = _reconstructed(dataset, of, character, options.pop("node", None), options)
    if format in TREE_FILES:
        if clade is not None:
            raise InputError("A tree file holds the whole tree, so it takes no node")
        return tree_file(found, format)
    backbone, clade = found.backbone, clade or 0
    if not backbone.tree.children[clade]:
        raise InputError(f"{backbone.names[clade]} is one organism: a figure needs a clade")
    part = backbone.tree.pruned(backbone.tree.tips_below(clade))
    # Short branches would have no room for their numbers, and a method's marks would crowd them.
    subject = replace(backbone.annotated, tree=part, lengths=False, recipe=None)
    paint = partial(with_totals if found.ids[1:] else with_character, found)
    return figures.of_analysis(
        backbone.dataset.select(part.tips), subject, paint, format=format, **look
    )


@job(TREE_OPTIONS, writer=DATASET)
def with_ancestor(
    dataset: Data, node: Annotated[str, Option(f"The ancestor: {_NODE}.", "NODE")], **tree: Any
) -> Dataset:
    """The dataset with one of its `ancestors` added as an organism, marked as inferred.

    >>> both = metaphylo.with_ancestor(metaphylo.load(preset="familiar"), "eco,stm")
    >>> [organism.name for organism in both.organisms if organism.ancestor]
    ['Inferred ancestor of Enterobacteriaceae']
    """
    found, at = _reconstructed(dataset, "reactions", (), node, tree)
    alone = ancestor_at(found.backbone, at or 0, *node_titles(found.backbone, [at or 0]))
    [ancestor] = alone.organisms
    reporting.answer(f"{ancestor.name} has the id {ancestor.id}.")
    reporting.note(
        "It has whatever that ancestor more likely had than not, and lacks what all of its "
        "descendants have lost."
    )
    return dataset if ancestor.id in dataset.position else Dataset.merged([dataset, alone])


def _reconstructed(
    dataset: Dataset, of: Kind, character: Characters, node: str | None, tree: dict[str, Any]
) -> tuple[History, int | None]:
    """The history of these characters, and the number of the node."""
    of = kind_of(dataset, of)
    listed = character.split(",") if isinstance(character, str) else character
    ids = [id_.strip() for id_ in listed if id_.strip()]
    for pattern, kind in _KIND_OF_ID.items():
        if ids and re.fullmatch(pattern, ids[0].upper()):
            of = kind
    on = backbone_of(dataset, **tree)
    at = None if node is None else on.node(node)
    whole = history(on, of)
    found = whole.only(ids) if ids else whole
    reporting.compared(on.dataset, None, of=of, **on.settings)
    reporting.warn(*on.warnings)
    reporting.note(*on.notes, *found.notes)
    _, gains, losses = (each.sum() for each in found.totals)
    reporting.answer(
        f"About {gains:,.0f} gains and {losses:,.0f} losses of {TITLES[of]} on the tree of "
        f"{len(on.dataset):,} organisms."
    )
    return found, at
