"""Finding the organisms that a user's tree names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from metaphylo.errors import InputError, some
from metaphylo.io.files import File
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.trees.formats.reading import read_newick
from metaphylo.trees.tree import Tree


def users_tree(dataset: Dataset, file: File) -> Tree:
    """A Newick file's tree, cut down to the dataset's organisms."""
    whole = read_newick(file.text(), file.name)
    try:
        return match_tips(whole, dataset.organisms)
    except InputError as error:
        raise file.error(str(error)) from error


def match_tips(tree: Tree, organisms: Sequence[Organism]) -> Tree:
    """The tree with organism ids as tips, and without the tips that name no one organism.

    Ids come before names, and exact spellings before those that differ in letter case, spaces,
    underscores or punctuation.
    """
    ids = {organism.id: organism.id for organism in organisms}
    names = {organism.id: organism.name for organism in organisms}
    both = {organism.id: f"{organism.name} ({organism.id})" for organism in organisms}
    matched: dict[str, str] = {}
    for spellings in (ids, both, names):
        for key in (str, _loosely):
            taken = set(matched.values())
            free = _by_key({id_: text for id_, text in spellings.items() if id_ not in taken}, key)
            tips = _by_key({tip: tip for tip in tree.tips if tip not in matched}, key)
            matched |= {tip: free[text] for text, tip in tips.items() if text in free}
    if len(matched) < 3:
        raise InputError(
            f"Only {len(matched)} of the tree's {len(tree.tips):,} tips match an organism, and "
            f"three are needed: its tips are named {some(tree.tips, 3)}, but should be ids, such "
            f"as {some(list(ids)[:2])}, or names, such as {some(list(names.values())[:1])}"
        )
    tree = tree.pruned(matched)
    nodes = zip(tree.labels, tree.children, strict=True)
    return replace(tree, labels=tuple(label if below else matched[label] for label, below in nodes))


def _by_key(texts: dict[str, str], key: Callable[[str], str]) -> dict[str, str]:
    """Whose text gives each key, for the keys that only one text gives."""
    keys = {owner: key(text) for owner, text in texts.items()}
    uses = Counter(keys.values())
    return {text: owner for owner, text in keys.items() if text and uses[text] == 1}


def _loosely(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
