"""What a tree figure is asked to show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from metaphylo.analyses.comparison.agreement import Agreement, Verdict
from metaphylo.figures import palette, svg
from metaphylo.figures.colouring import Colouring, by_rank, telling_rank
from metaphylo.figures.names import short_names
from metaphylo.figures.trees.untangle import untangled
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.trees.tree import Tree

AUTO, NONE = "auto", "none"


class Key(NamedTuple):
    """A kind of branch, and its entry in the legend."""

    label: str
    colour: str
    dashed: bool = False


@dataclass(frozen=True)
class Panel:
    """One tree of a figure. Its callables are asked only about the nodes that are drawn."""

    tree: Tree
    title: str
    lengths: bool = True
    keys: tuple[Key, ...] = ()
    branch: Callable[[int], Key | None] = lambda node: None
    support: Callable[[int], float | None] = lambda node: None
    by_loss: Callable[[int], bool] = lambda node: False
    """Whether a clade is held together mainly by what its members lack."""
    selected: int | None = None


@dataclass(frozen=True)
class Scene:
    """What the trees of one figure share."""

    organisms: Mapping[str, Organism]
    colouring: Colouring
    collapse: str = AUTO
    """`AUTO`, `NONE` or a rank."""
    found: frozenset[str] = field(default_factory=frozenset)
    """Organisms to highlight."""
    width: int = svg.WIDTH

    @classmethod
    def of(cls, dataset: Dataset, width: int = svg.WIDTH) -> "Scene":
        organisms = dataset.organisms
        colouring = by_rank(organisms, telling_rank(organisms))
        return cls({o.id: o for o in organisms}, colouring, width=width)

    @cached_property
    def names(self) -> dict[str, str]:
        return short_names(list(self.organisms.values()))


AGREEMENT_KEYS = {
    Verdict.SHARED: Key("Split in both trees", palette.BLUE),
    Verdict.CONFLICT: Key("Contradicted by the other tree", palette.VERMILION, dashed=True),
    Verdict.OPEN: Key("Left open by the other tree", palette.GREY),
}


def compared(panel: Panel, other: Tree, keys: Mapping[Verdict, Key] = AGREEMENT_KEYS) -> Panel:
    """The panel with its branches coloured by what another tree says of them."""
    agreement = Agreement(panel.tree, other)

    def branch(node: int) -> Key | None:
        verdict = agreement.verdict(node)
        return keys.get(verdict) if verdict else None

    return replace(panel, keys=tuple(keys.values()), branch=branch)


def face_to_face(left: Panel, right: Panel) -> tuple[Panel, Panel]:
    """Plain panels, turned to cross little and coloured by each other. Nodes are renumbered."""
    a, b = untangled(left.tree, right.tree)
    return compared(replace(left, tree=a), b), compared(replace(right, tree=b), a)
