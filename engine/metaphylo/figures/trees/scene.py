"""What a tree figure is asked to show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from metaphylo.analyses.comparison.agreement import Agreement, Verdict
from metaphylo.figures import palette, svg
from metaphylo.figures.colouring import Colouring, by_rank, telling_rank
from metaphylo.figures.names import short_names
from metaphylo.figures.trees.tracks import Track
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.sources.atlas.with_atlas import own_ids
from metaphylo.trees.tree import Tree

AUTO, NONE = "auto", "none"


class Key(NamedTuple):
    """A kind of branch, and its entry in the legend."""

    label: str
    colour: str
    dashed: bool = False
    width: float = 2.6


_PLAIN_PIE = Key("", palette.BLUE)


@dataclass(frozen=True)
class Panel:
    """One tree of a figure. Its callables are asked only about the nodes that are drawn."""

    tree: Tree
    title: str
    lengths: bool = True
    keys: tuple[Key, ...] = ()
    """In the legend if a drawn branch has them."""
    legend: tuple[Key, ...] = ()
    """In the legend in any case."""
    branch: Callable[[int], Key | None] = lambda node: None
    support: Callable[[int], float | None] = lambda node: None
    """From the jackknife."""
    given_support: Callable[[int], str] = lambda node: ""
    """As the user's file has it."""
    trusted: float | None = None
    """The support from which a node's dot is filled."""
    trust_legend: str = ""
    by_loss: Callable[[int], bool] = lambda node: False
    """Whether a clade is held together mainly by what its members lack."""
    words: Callable[[int], Sequence[tuple[str, str]]] = lambda node: ()
    """Texts and their colours, written at the branch above a node."""
    pie: Callable[[int], float | None] = lambda node: None
    pie_key: Key = _PLAIN_PIE
    tip: Callable[[int], Sequence[str]] = lambda node: ()
    """More lines to show on hover. A branch that has some can be clicked."""
    selected: int | None = None
    revealed: frozenset[int] = frozenset()
    """The nodes that no collapsed clade may hide, beside the selected one."""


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
    tracks: tuple[Track, ...] = ()
    """Drawn beside a single tree."""
    labels: bool = True
    """Without the tips' names, rows are thin and a large tree fits on a page."""
    own: frozenset[str] = frozenset()
    """The user's organisms, where others are from the atlas."""

    @classmethod
    def of(cls, dataset: Dataset, width: int = svg.WIDTH) -> "Scene":
        organisms = dataset.organisms
        colouring = by_rank(organisms, telling_rank(organisms))
        own = frozenset(own_ids(dataset))
        own = own if len(own) < len(dataset) else frozenset()
        return cls({o.id: o for o in organisms}, colouring, width=width, own=own)

    @property
    def shown_tracks(self) -> tuple[Track, ...]:
        """Without names there are no dots, so a strip takes their colours."""
        needed = not self.labels and self.colouring.groups and self.colouring not in self.tracks
        return (self.colouring, *self.tracks) if needed else self.tracks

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
