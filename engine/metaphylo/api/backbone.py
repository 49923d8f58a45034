"""The tree that gains and losses, and traits, are traced on."""

from os import PathLike
from typing import Annotated, Any

from metaphylo import memory
from metaphylo.analyses.phylogeny.backbone import AUTO as AUTO
from metaphylo.analyses.phylogeny.backbone import TAXONOMY as TAXONOMY
from metaphylo.analyses.phylogeny.backbone import Backbone as Backbone
from metaphylo.analyses.phylogeny.backbone import backbone
from metaphylo.api.arguments import (
    METHODS,
    SETTINGS,
    Outgroup,
    Recipe,
    Reference,
    TreeFile,
    ids_of,
    is_tree,
    matches_of,
    recipe_of,
)
from metaphylo.api.datasets import with_reference
from metaphylo.api.options import Option, options_of
from metaphylo.api.trees import recipe_behind
from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher
from metaphylo.model.matching.spellings import loosely
from metaphylo.trees.formats import read_newick

TreeChoice = Annotated[
    str | Recipe | TreeFile,
    Option(
        "auto (your tree, else the taxonomy), taxonomy, or a method. In Python also a tree.",
        "NAME",
        flags=("--tree", "--method"),
    ),
]


def backbone_of(
    dataset: Dataset,
    *,
    tree: TreeChoice = AUTO,
    outgroup: Outgroup = (),
    reference: Reference = None,
    **settings: Any,
) -> Backbone:
    """``settings`` are those of a method's tree. Its notes and warnings are the caller's to say."""
    if len(dataset) and dataset.is_plain:
        raise InputError(
            "These are plain networks, without reactions or genes, so there is nothing to trace "
            "along a tree: only RDL and conserved regions apply to them"
        )
    on: Any = tree
    if is_tree(tree) or isinstance(tree, PathLike):
        on, reference = AUTO, on
    if reference is not None:
        dataset = with_reference(dataset, reference)
    if not isinstance(on, str) or on.strip().lower() in METHODS:
        on = recipe_of(on, **settings)
    elif unused := [name for name, value in settings.items() if name != "seed" and value]:
        raise InputError(f"{unused[0]} is no setting here, unless the tree is a method's")
    ids = _outgroup_ids(dataset, on, outgroup)
    return backbone(dataset, on, ids, is_circular=bool(recipe_behind(reference)))


def or_weighted(dataset: Dataset, tree: TreeChoice) -> TreeChoice:
    """For tests that only ask who is related: with no tree and no lineages, Weighted's will do."""
    has_tree = dataset.reference or sum(bool(each.lineage) for each in dataset.organisms) >= 3
    return "weighted" if isinstance(tree, str) and tree == AUTO and not has_tree else tree


def tips_without_data(dataset: Dataset) -> list[str]:
    """The tips of the user's tree that are no organisms here. They can still be its outgroup."""
    if dataset.reference is None:
        return []

    def unmatched() -> list[str]:
        tips = read_newick(dataset.reference or "", "Your tree").tips
        matched = Matcher(dataset.organisms).match(tips).ids
        return sorted(tip for tip in tips if tip not in matched and tip not in dataset.position)

    return memory.results.remember(("tips without data", dataset.digest), unmatched)


def _outgroup_ids(dataset: Dataset, on: str | Recipe, outgroup: Outgroup) -> list[str]:
    matches = matches_of(Matcher.of(dataset), outgroup)
    names = [*matches.ids, *matches.unmatched]
    tips = tips_without_data(dataset) if names and on == AUTO else []
    spelt = {loosely(tip): tip for tip in tips} | {tip: tip for tip in tips}
    # A tip's own name comes before an organism that the name only resembles.
    outsiders = {
        name: tip
        for name in names
        if name not in dataset.position and (tip := spelt.get(name) or spelt.get(loosely(name)))
    }
    return [*outsiders.values(), *ids_of(dataset, [n for n in names if n not in outsiders])]


TREE_OPTIONS = options_of(backbone_of) | SETTINGS
