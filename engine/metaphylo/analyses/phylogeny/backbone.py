"""The tree that questions about evolution are asked on: rooted, with lengths, every node named."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from metaphylo import memory
from metaphylo.analyses.phylogeny import branch_lengths, inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.polytomies import collapsed
from metaphylo.errors import InputError, one_of, some
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher
from metaphylo.trees.formats import match_tips, read_newick
from metaphylo.trees.reference import taxonomy_tree
from metaphylo.trees.rooting import at_midpoint, has_root
from metaphylo.trees.tree import Tree

AUTO, TAXONOMY = "auto", "taxonomy"
CIRCULAR = (
    "This tree was built from the same metabolism that is now traced on it, which is circular: "
    "organisms that changed alike by chance look related, so repeated changes are undercounted. "
    "Use a tree from sequences if you have one."
)
_OWN, _TAXONOMY = "Your tree", "Taxonomy"
_WRITTEN_INNER_LENGTH = re.compile(r"\)[^,();]*:[^,();]*[,)]")


@dataclass(frozen=True, eq=False)
class Backbone:
    dataset: Dataset
    """Only the organisms that are in the tree."""
    annotated: AnnotatedTree
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    settings: dict[str, object]
    """For a result's provenance."""
    own_lengths: bool
    """Whether models use the tree's lengths. If not, gene content gives them."""

    @property
    def tree(self) -> Tree:
        """With its own lengths and labels, and the smaller of two sister clades first."""
        return self.annotated.tree

    @property
    def key(self) -> Hashable:
        """All that a result on this tree depends on."""
        return self.dataset.digest, self.annotated.recipe, self.own_lengths, *self.settings.items()

    @cached_property
    def lengths(self) -> Floats:
        """For models: above 0 on every branch, and 1 on average from the root to a tip."""
        if self.own_lengths:
            return branch_lengths.model_lengths(self.tree)
        return self._estimated.lengths

    @cached_property
    def resolved(self) -> Tree:
        """For tests that must know how related any two organisms are. Added clades are no result.

        Gene content resolves it and gives it lengths, unless its own shape and lengths say enough.
        """
        if self.own_lengths and branch_lengths.tells_relatedness(self.tree):
            return replace(self.tree, lengths=tuple(self.lengths.tolist()))
        return self._estimated.resolved

    @cached_property
    def _estimated(self) -> branch_lengths.Estimate:
        return branch_lengths.from_gene_content(self.tree, self.dataset)

    @cached_property
    def rows(self) -> Ints:
        """The row in `dataset` of each of the tree's tips."""
        return np.array([self.dataset.position[id_] for id_ in self.tree.tips])

    @cached_property
    def names(self) -> tuple[str, ...]:
        """One for each node, all distinct: an id, the tree's own name, else ``root`` or ``N7``."""
        names, taken = list(self.tree.labels), set(self.tree.labels)
        uses = Counter(names)
        inner = (node for node, below in enumerate(self.tree.children) if below)
        for number, node in enumerate(inner):
            if not names[node] or uses[names[node]] > 1:
                stem = names[node] or (f"N{number}" if node else "root")
                spellings = (f"{stem}.{n}" if n else stem for n in count(uses[stem] > 0))
                names[node] = next(name for name in spellings if name not in taken)
                taken.add(names[node])
        return tuple(names)

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self.names)}

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many organisms each node stands for."""
        return tuple(stop - start for start, stop in self.tree.spans)

    def node(self, name: str) -> int:
        """By its name, or as the last common ancestor of organisms: ``eco,stm``."""
        if name in self.number_of:
            return self.number_of[name]
        folded = [each.casefold() for each in self.names]
        if folded.count(name.strip().casefold()) == 1:
            return folded.index(name.strip().casefold())
        if "," not in name:
            raise InputError(
                f"The tree has no node {name!r}: give a name from the table of branches, or two "
                "organisms for their last common ancestor, as in a,b"
            )
        organisms = filter(None, map(str.strip, name.split(",")))
        return self.tree.ancestor(map(Matcher.of(self.dataset).one, organisms))


def backbone(
    dataset: Dataset,
    on: str | Recipe = AUTO,
    outgroup: Sequence[str] = (),
    *,
    is_circular: bool = False,
) -> Backbone:
    """``on`` is `AUTO` (the user's tree, else the taxonomy), `TAXONOMY` or a method.

    The outgroup is ids, or tips of the user's tree that are no organisms of the dataset.
    ``is_circular`` says that the user's tree is itself one that a method built.
    """
    if isinstance(on, str) and (on := one_of([AUTO, TAXONOMY, *METHODS], on, "tree")) in METHODS:
        on = Recipe.of(on, {}, None, 0)
    if on == AUTO and dataset.reference is None:
        on = TAXONOMY
    ids = tuple(sorted(set(outgroup)))
    is_circular = isinstance(on, Recipe) or (is_circular and on == AUTO)
    key = ("backbone", dataset.digest, on, ids, is_circular)
    return memory.results.remember(key, lambda: _backbone(dataset, on, ids, is_circular))


def _backbone(
    dataset: Dataset, on: str | Recipe, outgroup: Sequence[str], is_circular: bool
) -> Backbone:
    inferred = [each.id for each in dataset.organisms if each.ancestor]
    real = dataset.select(set(dataset.ids) - set(inferred))
    inference.require_three(real)
    chosen = _chosen(real, on, outgroup)
    rooted = _rooted(chosen, outgroup, real)
    tree, notes, warnings = rooted.tree, list(rooted.notes), []
    if chosen.has_lengths:
        tree, remarks = _without_empty_branches(tree, bool(outgroup))
        notes += remarks
    if own_lengths := chosen.has_lengths and tree.has_lengths and not is_circular:
        warnings += _on_long_branches(tree)
    else:
        notes.append("For the model, branch lengths are estimated from gene content.")
    if inferred:
        notes.append(f"Inferred ancestors are no evidence, and are left out: {some(inferred)}.")
    if left_out := [id_ for id_ in real.ids if id_ not in tree.node_of]:
        why = "have no lineage" if on == TAXONOMY else "are not in your tree"
        warnings.append(
            f"Left out, because they {why}: {len(left_out):,} of the {len(real):,} organisms "
            f"({some(left_out)})."
        )
    settings: dict[str, object] = {"tree": "reference" if on == AUTO else on}
    if isinstance(on, Recipe):
        settings = {"tree": on.method.name, **dict(on.options), "builder": on.builder}
    if is_circular:
        warnings.append(CIRCULAR)
    if outgroup:
        settings["outgroup"] = ",".join(outgroup)
    drawn = replace(rooted, tree=_canonical(tree), notes=())
    kept = real.select(tree.tips)
    return Backbone(kept, drawn, tuple(notes), tuple(warnings), settings, own_lengths)


class _Choice(NamedTuple):
    annotated: AnnotatedTree
    which: str
    root: str
    """Where it is, unless an outgroup moves it. Empty where that goes without saying."""
    names: Collection[str] = ()
    """Of its nodes, before any rooting."""
    has_lengths: bool = False


def _chosen(dataset: Dataset, on: str | Recipe, outgroup: Sequence[str]) -> _Choice:
    if isinstance(on, Recipe):
        which = f"The tree is the one that {on.method.title} builds."
        return _Choice(AnnotatedTree.inferred(dataset, on), which, "at its midpoint", (), True)
    if on == TAXONOMY:
        if (tree := taxonomy_tree(dataset.organisms)) is None:
            raise InputError(
                "There is no tree to work on: fewer than three of these organisms have a lineage. "
                "Give a tree of your own or a taxonomy table, or choose a method's tree"
            )
        which = "The tree is the taxonomy."
        if not any(2 <= stop - start <= len(tree.tips) - 2 for start, stop in tree.spans):
            which += " It groups hardly any of these organisms: a tree of your own would say more."
        return _Choice(AnnotatedTree(tree, _TAXONOMY), which, "", tree.labels)
    return _own_tree(dataset, outgroup)


def _own_tree(dataset: Dataset, outgroup: Sequence[str]) -> _Choice:
    """With the tips of the outgroup that have no data."""
    whole, root = read_newick(text := dataset.reference or "", _OWN), "where your file has it"
    try:
        tree = match_tips(whole, dataset.organisms)
    except InputError as error:
        raise InputError(f"Your tree does not fit this selection. {error}") from error
    names = tree.labels
    if outsiders := [id_ for id_ in outgroup if id_ not in dataset.position]:
        ids = {
            **{tip: tip for tip in outsiders},
            **Matcher(dataset.organisms).match(whole.tips).ids,
        }
        tree = whole.pruned(ids)
        nodes = zip(tree.labels, tree.children, strict=True)
        tree = replace(tree, labels=tuple(name if below else ids[name] for name, below in nodes))
    elif not has_root(whole, text):
        # Before pruning, so that the root is the same for every selection.
        tree = match_tips(at_midpoint(whole), dataset.organisms)
        root = "at its midpoint, because your file has no root; choose an outgroup to move it"
    basal = tree.children[0]
    if tree.has_lengths and len(basal) == 2 and not all(tree.lengths[node] for node in basal):
        # Programs that root on an outgroup write this. The root is not that organism or clade.
        lengths, half = list(tree.lengths), sum(tree.lengths[node] for node in basal) / 2
        lengths[basal[0]] = lengths[basal[1]] = half
        tree = replace(tree, lengths=tuple(lengths))
        root = "halfway along the branch on which your file has it"
    return _Choice(
        AnnotatedTree(tree, _OWN), "The tree is your own.", root, names, _has_lengths(whole, text)
    )


def _has_lengths(tree: Tree, text: str) -> bool:
    """Some programs give lengths to inner branches only (ASTRAL), or to tips only."""
    inner = [tree.lengths[node] for node in range(1, len(tree.parents)) if tree.children[node]]
    on_tips = any(tree.lengths[node] for node in tree.tip_nodes)
    return on_tips and (any(inner) or not inner or bool(_WRITTEN_INNER_LENGTH.search(text)))


def _rooted(chosen: _Choice, outgroup: Sequence[str], dataset: Dataset) -> AnnotatedTree:
    """With notes on where the root is, and on the names that moving it has cost."""
    if absent := [id_ for id_ in outgroup if id_ not in chosen.annotated.tree.node_of]:
        raise InputError(f"The outgroup {some(absent)} is not in the tree")
    rooted = chosen.annotated.rooted(outgroup)
    root = f"on the branch to {some(outgroup)}" if outgroup else chosen.root
    if outsiders := [id_ for id_ in outgroup if id_ not in dataset.position]:
        rooted = replace(rooted, tree=rooted.tree.pruned(dataset.ids))
        root += f"; then {some(outsiders)} was left out, for want of data"
    notes = [chosen.which, *[f"Its root is {root}."] * bool(root), *rooted.notes]
    if lost := sorted({*chosen.names} - {"", *rooted.tree.labels}):
        notes.append(f"Under this root, these named groups are no longer clades: {some(lost)}.")
    return replace(rooted, notes=tuple(notes))


def _without_empty_branches(tree: Tree, keep_root: bool) -> tuple[Tree, list[str]]:
    """Programs write a polytomy as branches of length 0, in an order that means nothing."""
    if not tree.has_lengths:
        return tree, []
    empty, notes = branch_lengths.without_length(tree), []
    inner = [n for n in empty if tree.children[n] and (tree.parents[n] or not keep_root)]
    if inner:
        named = sorted(filter(None, (tree.labels[node] for node in inner)))
        notes.append(
            f"Inner branches of length 0 ({len(inner):,} of them) are collapsed"
            + (f", and with them the nodes {some(named)}." if named else ".")
        )
    if tips := sum(not tree.children[node] for node in empty):
        notes.append(f"Tips' branches without a length ({tips:,} of them) count as very short.")
    return collapsed(tree, inner), notes


def _on_long_branches(tree: Tree) -> list[str]:
    nodes, _ = branch_lengths.absurdly_long(tree)
    if not nodes:
        return []
    ends = [
        f"the clade of {some(sorted(tree.tips_below(node)), 3)}"
        if tree.children[node]
        else tree.labels[node]
        for node in nodes
    ]
    return [
        f"The branch to {' and that to '.join(ends[:3])}"
        f"{f' and {len(ends) - 3:,} more' if ends[3:] else ''} "
        f"{'are' if ends[1:] else 'is'} over {branch_lengths.ABSURD} times as long as any other, "
        f"and counted as just {branch_lengths.ABSURD} times as long. Unless that is a distant "
        "outgroup, check the alignment, and where the root is."
    ]


def _canonical(tree: Tree) -> Tree:
    """In one order, however its file was written, so that names and sums come out the same."""
    first = list(tree.labels)
    for node in reversed(range(len(first))):
        if below := tree.children[node]:
            first[node] = min(first[child] for child in below)
    keys = [(stop - start, id_) for (start, stop), id_ in zip(tree.spans, first, strict=True)]
    return tree.reordered([sorted(below, key=keys.__getitem__) for below in tree.children])
