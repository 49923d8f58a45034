from dataclasses import replace

import pandas as pd
import pytest

import metaphylo
from metaphylo.analyses.phylogeny.backbone import backbone
from metaphylo.api.backbone import backbone_of, or_weighted
from metaphylo.errors import InputError
from tests.builders import ko_dataset, random_dataset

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
    assert (or_weighted(bare, "auto"), or_weighted(SIX, "auto")) == ("weighted", "auto")


def test_a_polytomy_is_the_same_however_its_branches_of_length_0_are_ordered():
    ways = [
        "((#0:1,#1:1,#2:1,#3:1):1,(#4:1,#5:1):1);",
        "(((#0:1,#1:1):0,(#2:1,#3:1):0):1,(#4:1,#5:1):1);",
        "((((#0:1,#2:1):0,#1:1):0.000001,#3:1):1,(#4:1,#5:1):1);",
    ]
    first, *others = map(on, ways)
    for other in others:
        assert other.resolved == first.resolved
        assert (other.tree, other.names) == (first.tree, first.names)
        assert "length 0 (2 of them) are collapsed" in " ".join(other.notes)


@pytest.mark.filterwarnings("ignore:On this tree the trait has a single origin")
def test_an_arbitrary_order_of_a_polytomy_makes_no_independent_origins():
    ids = [f"g{number:02}" for number in range(16)]
    dataset = ko_dataset({id_: ["K00001", *["K00370"] * (id_ < "g06")] for id_ in ids})
    motile = pd.Series({id_: int(id_ < "g06") for id_ in ids}, name="motile")
    ladder = "g00:1,g06:1"
    for number in (1, 7, 2, 8, 3, 9, 4, 10, 5, 11):
        ladder = f"({ladder}):0,g{number:02}:1"
    rest = "((g12:1,g13:1):1,(g14:1,g15:1):1):1"
    flat, zeros = (
        metaphylo.traits(replace(dataset, reference=f"(({clade}):1,{rest});"), motile, of="kos")
        for clade in (",".join(f"{id_}:1" for id_ in ids[:12]), ladder)
    )
    pd.testing.assert_frame_equal(flat, zeros)
    assert zeros["p"].min() > 0.05


@pytest.mark.parametrize("text", ["((#0:1,#1:1),(#2:1,#3:1),#4:1);", "((#0,#1):1,(#2,#3):0.5,#4);"])
def test_lengths_on_only_tips_or_only_inner_branches_are_no_lengths(text):
    found = on(text)
    assert len(found.tree.splits) == 2
    assert not found.own_lengths


@pytest.mark.parametrize("outgroup", ["out_sider", "Out sider", ["out_sider"]])
def test_an_outgroup_needs_no_data(outgroup):
    text = "(out_sider:3,((o00:9,o01:1):1,o02:1):1,((o03:1,o04:1):1,o05:1):1);"
    dataset = replace(SIX, reference=text)
    assert sides(backbone_of(dataset))[0] == ["o00"]
    found = backbone_of(dataset, outgroup=outgroup)
    assert sides(found) == [["o00", "o01", "o02"], ["o03", "o04", "o05"]]
    assert "was left out, for want of data" in " ".join(found.notes)
    with pytest.raises(InputError, match="Unknown organism 'stranger'"):
        backbone_of(dataset, outgroup="stranger")


def test_an_absurd_branch_is_named_and_does_not_flatten_the_others():
    found = on("(((#0:1e7,#1:1):1,#2:2):1,((#3:1,#4:1):1,#5:2):1);")
    assert "The branch to o00 is over 10 times" in found.warnings[0]
    length = dict(zip(found.names, found.lengths, strict=True))
    assert (length["o00"], length["o02"]) == pytest.approx((20 * length["o01"], 2 * length["o01"]))
    assert len(found.tree.splits) == 3
    assert not on("(((#0:9,#1:1):1,#2:2):1,((#3:1,#4:1):1,#5:2):1);").warnings
