"""The tree that gains and losses, and traits, are traced on."""

from dataclasses import replace
from os import PathLike
from typing import Annotated, Any

from metaphylo.analyses.phylogeny.backbone import AUTO as AUTO
from metaphylo.analyses.phylogeny.backbone import CIRCULAR, backbone
from metaphylo.analyses.phylogeny.backbone import TAXONOMY as TAXONOMY
from metaphylo.analyses.phylogeny.backbone import Backbone as Backbone
from metaphylo.api.arguments import (
    METHODS,
    SETTINGS,
    Outgroup,
    Recipe,
    Reference,
    TreeFile,
    ids_of,
    is_tree,
    recipe_of,
)
from metaphylo.api.datasets import with_reference
from metaphylo.api.options import Option, options_of
from metaphylo.api.trees import recipe_behind
from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset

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
    found = backbone(dataset, on, ids_of(dataset, outgroup))
    if on == AUTO and recipe_behind(reference):
        return replace(found, warnings=(*found.warnings, CIRCULAR))
    return found


TREE_OPTIONS = options_of(backbone_of) | SETTINGS
