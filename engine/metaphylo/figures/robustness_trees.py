"""The error-free tree beside a perturbed one, and coloured by how often its splits survive."""

from collections.abc import Mapping
from dataclasses import replace

from metaphylo.analyses.comparison.agreement import Verdict
from metaphylo.figures import palette, trees
from metaphylo.figures.trees import Key, Panel, Scene
from metaphylo.trees.rooting import at_outgroup
from metaphylo.trees.tree import Tree

_KEPT = Key("Split kept", palette.BLUE)
_BROKEN = Key("Split broken by the errors", palette.VERMILION, dashed=True)
_NEW = Key("Split made by the errors", palette.AMBER, dashed=True)
_SURVIVAL = (
    (0.9, Key("Survives in 90% of replicates or more", palette.BLUE)),
    (0.7, Key("70 to 89%", palette.CATEGORIES[7])),
    (0.5, Key("50 to 69%", palette.AMBER)),
    (0.0, Key("Under 50%", palette.VERMILION, dashed=True)),
)


def before_and_after(original: Panel, perturbed: Tree, title: str, scene: Scene) -> str:
    """Only the perturbed tree is turned and rerooted, so the original stays put as rates change."""
    fixed = trees.ladderised(original.tree)
    outgroup = fixed.children[0][0]
    if fixed.split(outgroup) not in map(perturbed.split, perturbed.children[0]):
        perturbed = at_outgroup(perturbed, fixed.tips_below(outgroup))
    turned = trees.facing(perturbed, fixed)
    return trees.tanglegram(
        trees.compared(replace(original, tree=fixed), turned, _keys(_BROKEN)),
        trees.compared(Panel(turned, title, original.lengths), fixed, _keys(_NEW)),
        scene,
    )


def by_survival(original: Panel, survival: Mapping[int, float], scene: Scene) -> str:
    tree = trees.ladderised(original.tree)

    def branch(node: int) -> Key | None:
        share = survival.get(tree.split(node))
        return next((key for least, key in _SURVIVAL if share is not None and share >= least), None)

    keys = tuple(key for _, key in _SURVIVAL)
    return trees.rectangular(replace(original, tree=tree, keys=keys, branch=branch), scene)


def _keys(lacking: Key) -> dict[Verdict, Key]:
    return {Verdict.SHARED: _KEPT, Verdict.CONFLICT: lacking, Verdict.OPEN: lacking}
