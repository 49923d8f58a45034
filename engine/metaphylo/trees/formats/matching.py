"""Finding the organisms that a user's tree names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from metaphylo.errors import InputError, some
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.matching import Matcher, Matches
from metaphylo.trees.formats.reading import read_newick
from metaphylo.trees.formats.writing import write_tree
from metaphylo.trees.rooting import has_root
from metaphylo.trees.tree import Tree


def users_tree(dataset: Dataset, file: File) -> Tree:
    """A Newick file's tree, cut down to the dataset's organisms."""
    return match_tips(read_newick(file.text(), file.name), dataset.organisms)


def match_tips(tree: Tree, organisms: Sequence[Organism]) -> Tree:
    """The tree with organism ids as tips, and without the tips that name no one organism."""
    return _with_ids(tree, Matcher(organisms).match(tree.tips).ids, organisms)


def with_tree(dataset: Dataset, file: File, matcher: Matcher) -> tuple[Dataset, Matches]:
    """The dataset with a user's tree as its reference.

    Tips that match nothing stay in it, as later tables or genomes may be theirs.
    """
    tree = read_newick(file.text(), file.name)
    matches = matcher.match(tree.tips)
    ids = {tip: id_ for tip, id_ in matches.ids.items() if id_ in dataset.position}
    likely = set(matcher.selected or dataset.ids)
    try:
        _require_three(tree, ids, [o for o in dataset.organisms if o.id in likely])
    except InputError as error:
        raise file.error(str(error)) from error
    plain = Matcher(dataset.organisms)
    if ids == plain.match(tree.tips).ids:
        return replace(dataset, reference=file.text()), matches
    # Tips that needed a table of other names must stay matched without that table.
    labels = {tip: tip for tip in matches.unmatched if tip not in dataset.position}
    labels |= matches.ids
    strays = plain.match(labels.values()).ids.keys() - ids.values()
    renamed = _relabelled(tree, {tip: own for tip, own in labels.items() if own not in strays})
    rooting = "[&R] " if has_root(tree, file.text()) else "[&U] "
    return replace(dataset, reference=rooting + write_tree(renamed, "newick")), matches


def rematched(dataset: Dataset, matcher: Matcher) -> tuple[Dataset, int]:
    """With the tips of its tree that only now match, as by new metadata; and how many they are."""
    if dataset.reference is None:
        return dataset, 0
    file = File.of("the reference tree", dataset.reference.encode())
    try:
        tips = read_newick(file.text(), file.name).tips
        before = set(Matcher(dataset.organisms).match(tips).ids.values())
        after, matches = with_tree(dataset, file, matcher)
    except InputError:  # it is a tree of other organisms
        return dataset, 0
    now = dataset.position.keys() & matches.ids.values()
    return (after, len(now - before)) if now > before else (dataset, 0)


def gained_tips(count: int) -> str:
    return f"{count:,} more of its tips now match an organism, by the names in your metadata"


def _with_ids(tree: Tree, ids: Mapping[str, str], organisms: Sequence[Organism]) -> Tree:
    _require_three(tree, ids, organisms)
    return _relabelled(tree, ids)


def _require_three(tree: Tree, ids: Mapping[str, str], organisms: Sequence[Organism]) -> None:
    if len(ids) < 3:
        raise InputError(
            f"Only {len(ids)} of the tree's {len(tree.tips):,} tips match an organism, and three "
            f"are needed: its tips are named {some(tree.tips, 3)}, but should be ids, such as "
            f"{some(each.id for each in organisms[:2])}, or names, such as "
            f"{some(each.name for each in organisms[:1])}"
        )


def _relabelled(tree: Tree, ids: Mapping[str, str]) -> Tree:
    tree = tree.pruned(ids)
    nodes = zip(tree.labels, tree.children, strict=True)
    return replace(tree, labels=tuple(label if below else ids[label] for label, below in nodes))
