"""What the ancestors could do, and what was gained and lost along a tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd

from metaphylo.analyses.ancestors import tables
from metaphylo.analyses.ancestors.history import History
from metaphylo.analyses.ancestors.organism import ancestor_at
from metaphylo.analyses.ancestors.tables import CONFIDENT as CONFIDENT
from metaphylo.analyses.ancestors.titled_tables import with_bias_marks, with_titles
from metaphylo.analyses.ancestors.titles import node_titles as node_titles
from metaphylo.analyses.modules.biased import COLUMN, biased_characters, keeping_biased
from metaphylo.analyses.modules.characters import TITLES
from metaphylo.api import figures, reporting
from metaphylo.api.arguments import SHARE, Data, Kind, ModuleShare, kind_of
from metaphylo.api.backbone import TREE_OPTIONS, backbone_of
from metaphylo.api.histories import reconstructed, traceable
from metaphylo.api.job import job
from metaphylo.api.options import Option, options_of, taken
from metaphylo.api.pictures import PICTURES, Figure, figure_job
from metaphylo.api.writing import DATASET
from metaphylo.errors import InputError
from metaphylo.figures.ancestors import WORTH_MENTIONING as WORTH_MENTIONING
from metaphylo.figures.ancestors import tree_file, with_character, with_totals
from metaphylo.model.arrays import Ints
from metaphylo.model.dataset import Dataset

TABLES = (
    "events",
    "branches",
    "states",
    "repeated",
    "unchanged",
    "characters",
    "biased",
    "genomes",
)
_OF_CHARACTERS = ("repeated", "unchanged", "characters", "biased")
BIAS_COLUMN = COLUMN
TREE_FILES = ("nexus", "newick")
FORMATS = (*TREE_FILES, *PICTURES, "zip")
_NODE = "its name, or a,b for the last common ancestor of two organisms"
Node = Annotated[str | None, Option(f"Only this node, or its clade: {_NODE}.", "NAME")]
Characters = Annotated[
    str | Sequence[str], Option("Only these: ids, gene symbols, EC numbers or words.", "TEXT")
]


@job(TREE_OPTIONS)
def ancestors(
    dataset: Data,
    table: Annotated[str, Option("What to list.", "TABLE", TABLES)] = "events",
    *,
    of: Kind = None,
    node: Node = None,
    within: Annotated[
        str | None, Option(f"Only this node and all below it: {_NODE}.", "NAME")
    ] = None,
    character: Characters = (),
    least: Annotated[
        float | None,
        Option("The probability from which an event counts. Default: 0.5; 0.8 for repeated.", "P"),
    ] = None,
    module_share: ModuleShare = SHARE,
    **tree: Any,
) -> pd.DataFrame:
    """Gains and losses along a tree: your own if there is one, else the taxonomy.

    >>> events = metaphylo.ancestors(metaphylo.load(preset="familiar"), node="syn,ana")
    >>> set(events[events["name"].str.contains("chlorophyllide")]["change"])
    {'gain'}
    """
    if least is not None and not 0 < least <= 1:
        raise InputError(f"The least probability must be above 0 and at most 1, not {least:g}")
    if node is not None and within is not None:
        raise InputError("Give either a node or a clade to stay within, not both")
    node = within if node is None else node
    if table == "states" and node is None and not character:  # refused before a long fit
        on = backbone_of(dataset, **tree)
        ids = traceable(on, kind_of(dataset, of), module_share).ids
        tables.require_fewer_states(len(on.names), len(ids))
    found, at = reconstructed(dataset, of, character, node, module_share, tree)
    if table == "genomes":
        reporting.warn(*found.of_genes.warnings)
        reporting.note(*found.of_genes.notes)
    is_clade = table != "genomes" and (within is not None or table in _OF_CHARACTERS)
    nodes = None if at is None else list(found.backbone.tree.subtree(at)) if is_clade else [at]
    _answer(found, nodes)
    return reporting.remembered(
        (
            "ancestors",
            found.backbone.key,
            found.of,
            found.ids,
            module_share,
            table,
            at,
            is_clade,
            least,
        ),
        lambda: _table(found, table, nodes, least, module_share),
    )


@figure_job(
    options_of(ancestors, "of", "node", "within", "character", "module_share"),
    TREE_OPTIONS,
    figures.LOOK,
    formats=FORMATS,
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
    node, within = options.pop("node", None), options.pop("within", None)
    share = options.pop("module_share", SHARE)
    found, clade = reconstructed(dataset, of, character, node or within, share, options)
    backbone, clade = found.backbone, clade or 0
    _answer(found, backbone.tree.subtree(clade) if clade else None)
    if not backbone.tree.children[clade]:
        raise InputError(f"{backbone.names[clade]} is one organism: a figure needs a clade")
    if format in TREE_FILES:
        return tree_file(found, format, clade)
    part = backbone.tree.pruned(backbone.tree.tips_below(clade))
    # Short branches would have no room for their numbers, and a method's marks would crowd them.
    subject = replace(backbone.annotated, tree=part, lengths=False, recipe=None)
    paint = partial(with_totals if found.ids[1:] else with_character, found)
    shown = keeping_biased(backbone.dataset.select(part.tips))
    return figures.of_analysis(shown, subject, paint, format, module_share=share, **look)


@job(TREE_OPTIONS, writer=DATASET)
def with_ancestor(
    dataset: Data, node: Annotated[str, Option(f"The ancestor: {_NODE}.", "NODE")], **tree: Any
) -> Dataset:
    """The dataset with one of its `ancestors` added as an organism, marked as inferred.

    >>> both = metaphylo.with_ancestor(metaphylo.load(preset="familiar"), "eco,stm")
    >>> [organism.name for organism in both.organisms if organism.ancestor]
    ['Inferred ancestor of Enterobacteriaceae']
    """
    found, at = reconstructed(dataset, None, (), node, SHARE, tree)
    alone = ancestor_at(found.backbone, at or 0, *node_titles(found.backbone, [at or 0]))
    [ancestor] = alone.organisms
    reporting.answer(f"{ancestor.name} has the id {ancestor.id}.")
    reporting.note(
        "It has whatever that ancestor more likely had than not, and lacks what all of its "
        "descendants have lost."
    )
    return dataset if ancestor.id in dataset.position else Dataset.merged([dataset, alone])


def _answer(found: History, nodes: Sequence[int] | None) -> None:
    """``nodes`` are one node, or a clade's."""
    on = found.backbone
    _, gains, losses = (
        each[slice(None) if nodes is None else nodes].sum() for each in found.totals
    )
    where = f"on the tree of {len(on.dataset):,} organisms"
    if nodes is not None:
        [title] = node_titles(on, nodes[:1])
        where = f"on the branch to {title}" + " and within that clade" * (len(nodes) > 1)
    reporting.answer(
        f"About {gains:,.0f} gains and {losses:,.0f} losses of {TITLES[found.of]} {where}."
    )


def _table(
    found: History, name: str, nodes: list[int] | None, least: float | None, share: float
) -> pd.DataFrame:
    on, marked = found.backbone, biased_characters(found.backbone.dataset, found.of)
    if nodes and nodes[0] and name in _OF_CHARACTERS:
        found = replace(found, holders=_holders(found, nodes[0], share))
    limit = [least] if least and name in ("events", "repeated") else []
    table = getattr(tables, "characters" if name == "biased" else name)(found, nodes, *limit)
    if name == "states":  # all its columns are ids
        return table
    if name == "biased":
        return table[table.index.isin(marked)]
    if name == "branches" and (unlisted := table["organisms"][table["tips"] == ""]).size:
        reporting.note(
            f"This tree is so deep that tips are listed only for clades of under "
            f"{unlisted.min():,} organisms. For a larger one, ask for its node alone."
        )
    return with_bias_marks(with_titles(table, on), marked)


def _holders(found: History, clade: int, share: float) -> Ints:
    """How many of a clade's organisms have each character."""
    on, seen = found.backbone, traceable(found.backbone, found.of, share)
    inside = seen.values[on.rows[slice(*on.tree.spans[clade])]]
    return np.asarray((inside == 1).sum(axis=0)[[seen.position[id_] for id_ in found.ids]])
