import io
import random
from dataclasses import replace

import pytest
from Bio import Phylo

from metaphylo.trees.formats import from_biopython, read_newick, to_biopython, write_tree
from metaphylo.trees.rooting import at_midpoint, at_outgroup


def read(text):
    return read_newick(text, "tree")


def by_split(tree):
    """The highest support of each split, as the set of its two sides."""
    found = {}
    for node in range(1, len(tree.parents)):
        side = frozenset(tree.tips_below(node))
        if 2 <= len(side) <= len(tree.tips) - 2:
            split = frozenset([side, frozenset(tree.tips) - side])
            found[split] = max(found.get(split, 0), int(tree.support_of(node)))
    return found


@pytest.mark.parametrize("value", ["0.98", "98", "87.5/98", "87.5/0.99/100", "/98", "0"])
def test_support_is_written_as_it_was_read(value):
    text = f"((a:1,b:1){value}:1,c:1,d:1);\n"
    tree = read(text)
    assert (tree.labels[1], tree.support[1]) == ("", value)
    assert write_tree(tree, "newick") == text
    assert read(write_tree(tree, "nexus")) == tree
    numbers = [float(part) for part in value.split("/") if part]
    clade = Phylo.read(io.StringIO(write_tree(tree, "phyloxml")), "phyloxml").root[0]
    assert [each.value for each in clade.confidences] == numbers
    assert float(from_biopython(to_biopython(tree)).support[1]) == numbers[-1]


def test_a_node_keeps_both_its_name_and_its_support():
    tree = read("((a,b)'99.0:p__Bacillota',c,d);")
    assert (tree.labels[1], tree.support[1]) == ("p__Bacillota", "99.0")
    assert read(write_tree(tree, "newick")) == tree
    nexus = write_tree(tree, "nexus")
    assert Phylo.read(io.StringIO(nexus), "nexus").root[0].comment == '[&support="99.0"]'
    assert read(nexus).labels == tree.labels


def test_numbered_nodes_and_numbered_tips_are_no_support():
    assert read("((((((1,2)13,3)12,4)11,5)10,6)9,7)8;").support == ()
    assert read("((a,b)e5,(c,d)-);").support == ()


@pytest.mark.parametrize("seed", range(25))
def test_support_stays_with_its_split_through_rooting_and_pruning(seed):
    chance = random.Random(seed)
    parts = [f"t{n}:{chance.random()}" for n in range(12)]
    for value in chance.sample(range(100), 9):
        chance.shuffle(parts)
        parts.append(f"({parts.pop()},{parts.pop()}){value}:{chance.random()}")
    tree = read(f"({','.join(parts)});")
    rooted = at_outgroup(tree, chance.sample(tree.tips, 2))
    assert by_split(rooted) == by_split(at_midpoint(rooted)) == by_split(tree)
    kept, expected = frozenset(chance.sample(tree.tips, 7)), {}
    for split, value in by_split(tree).items():
        if min(map(len, cut := frozenset(side & kept for side in split))) >= 2:
            expected[cut] = max(expected.get(cut, 0), value)
    assert by_split(rooted.pruned(kept)) == by_split(tree.pruned(kept)) == expected
    assert replace(tree, support=()) != tree
