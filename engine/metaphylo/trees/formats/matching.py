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
    """The dataset with a user's tree as its reference."""
    tree = read_newick(file.text(), file.name)
    matches = matcher.match(tree.tips)
    ids = {tip: id_ for tip, id_ in matches.ids.items() if id_ in dataset.position}
    try:
        matched = _with_ids(tree, ids, dataset.organisms)
    except InputError as error:
        raise file.error(str(error)) from error
    # Tips that needed a table of other names must stay matched without that table.
    is_plain = ids == Matcher(dataset.organisms).match(tree.tips).ids
    rooting = "[&R] " if has_root(tree, file.text()) else "[&U] "
    text = file.text() if is_plain else rooting + write_tree(matched, "newick")
    return replace(dataset, reference=text), matches


def _with_ids(tree: Tree, ids: Mapping[str, str], organisms: Sequence[Organism]) -> Tree:
    if len(ids) < 3:
        raise InputError(
            f"Only {len(ids)} of the tree's {len(tree.tips):,} tips match an organism, and three "
            f"are needed: its tips are named {some(tree.tips, 3)}, but should be ids, such as "
            f"{some(each.id for each in organisms[:2])}, or names, such as "
            f"{some(each.name for each in organisms[:1])}"
        )
    tree = tree.pruned(ids)
    nodes = zip(tree.labels, tree.children, strict=True)
    return replace(tree, labels=tuple(label if below else ids[label] for label, below in nodes))
