from dataclasses import replace

import pytest
from hypothesis import given

from metaphylo.analyses.phylogeny.backbone import backbone
from metaphylo.analyses.phylogeny.branch_lengths import model_lengths
from metaphylo.errors import InputError
from metaphylo.sources import atlas
from tests.builders import random_dataset
from tests.trees.plain import depths, random_tree, seeds

SIX = random_dataset(0, 6)


def on(newick, outgroup=(), dataset=SIX):
    return backbone(replace(dataset, reference=newick.replace("#", "o0")), outgroup=outgroup)


def sides(found):
    return [sorted(found.tree.tips_below(node)) for node in found.tree.children[0]]


def test_the_users_tree_comes_first_and_keeps_its_root_and_names():
    found = on("(((#0:1,#1:1)Pair:1,#2:9):1,(#3:1,#4:0):1);")
    assert sides(found) == [["o03", "o04"], ["o00", "o01", "o02"]]
    assert found.names == ("root", "N1", "o03", "o04", "N2", "o02", "Pair", "o00", "o01")
    assert "where your file has it" in " ".join(found.notes)
    assert "without a length (1 of them)" in " ".join(found.notes)
    assert "1 of the 6 organisms (o05)" in found.warnings[0]
    assert [found.dataset.ids[row] for row in found.rows] == list(found.tree.tips)
    assert found.node("pair") == found.node("o00, o01") == 6
    with pytest.raises(InputError, match="no node 'Trio'"):
        found.node("Trio")


def test_the_order_in_the_file_does_not_matter():
    first, second = on("((#0:1,#1:2):1,(#2:1,#3:1):3);"), on("((#3:1,#2:1):3,(#1:2,#0:1):1);")
    assert (first.tree, first.names) == (second.tree, second.names)


def test_an_unrooted_tree_is_rooted_at_its_midpoint_also_if_pruning_leaves_two_sides():
    for third in ("#4:1", "stranger:1"):
        found = on(f"((#0:9,#1:1)Node2:1,(#2:1,#3:1)Kept:1,{third})Node1;")
        assert sides(found)[0] == ["o00"]
        assert "midpoint" in " ".join(found.notes)
        assert {"Node2", "Kept"} <= set(found.names)


@pytest.mark.parametrize(
    "text", ["[&R] (#0:9,#1:1,(#2:1,#3:1):1);", "(#0:9,#1:1,(#2:1,#3:1):1)Life;"]
)
def test_a_three_way_root_stays_if_the_file_says_that_it_is_one(text):
    assert len(sides(on(text))) == 3


def test_a_root_on_the_outgroup_itself_moves_to_the_middle_of_its_branch():
    tree = on("(#0:0,(#1:1,#2:1)In:4)Top;").tree
    assert (tree.lengths[:3], tree.labels[:3]) == ((0, 2, 2), ("Top", "o00", "In"))


def test_an_outgroup_moves_the_root_and_broken_groups_are_named():
    found = on("((#0:1,#1:1)Broken:1,(#2:1,#3:1)Kept:1);", ["o00"])
    assert sides(found)[0] == ["o00"]
    assert "no longer clades: Broken" in " ".join(found.notes)
    with pytest.raises(InputError, match="o05 is not in the tree"):
        on("((#0,#1),(#2,#3));", ["o05"])


def test_names_are_distinct_whatever_the_file_calls_its_nodes():
    names = on("(((#0,#1)x,(#2,#3)x),(#4,#5)N2)o00;").names
    assert len(set(names)) == len(names)
    assert {"x.1", "x.2", "N2", *SIX.ids} <= set(names)


def test_a_tree_that_hardly_matches_is_refused_though_there_is_a_taxonomy():
    with pytest.raises(InputError, match="Your tree"):
        on("((#0,#1),(x,y));")
    assert backbone(replace(SIX, reference="((x,y),z);"), "taxonomy").settings["tree"] == "taxonomy"


def test_a_methods_tree_comes_only_on_request_and_with_a_warning():
    bare = replace(SIX, organisms=tuple(replace(each, lineage=()) for each in SIX.organisms))
    with pytest.raises(InputError, match="no tree to work on"):
        backbone(bare)
    assert "circular" in backbone(bare, "Jaccard").warnings[0]


def test_ranks_give_the_taxonomy_lengths():
    found = backbone(atlas.load().select(["eco", "ece", "stm", "bsu", "mja"]))
    length = dict(zip(found.names, found.lengths, strict=True))
    assert length["eco"] == length["ece"] < length["stm"] < length["bsu"] < length["mja"]


@given(seeds)
def test_lengths_are_positive_and_scaled(seed):
    for tree in (random_tree(seed), random_tree(seed, lengths=[0])):
        lengths = model_lengths(tree, [])
        assert (lengths[1:] > 0).all()
        reach = depths(replace(tree, lengths=tuple(lengths))).values()
        assert sum(reach) / len(reach) == pytest.approx(1)
