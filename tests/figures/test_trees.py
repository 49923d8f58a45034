import io
import itertools
import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import cairosvg
import numpy as np
import pytest
from Bio import Phylo
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.api.figures import FORMATS, figure
from metaphylo.figures.colouring import by_rank
from metaphylo.figures.conversion import to_png
from metaphylo.figures.names import clade_name
from metaphylo.figures.trees import Panel, Scene, composition
from metaphylo.figures.trees.outline import Outline
from metaphylo.figures.trees.untangle import crossings, untangled
from metaphylo.methods.recipe import Recipe
from metaphylo.sources import atlas
from tests.builders import random_dataset
from tests.trees.plain import parsed


def two_trees(seed):
    dataset = random_dataset(seed, organisms=14)
    return [inference.tree(dataset, Recipe.of(method)) for method in ("rdl", "jaccard")]


@given(st.integers(0, 20))
def test_turning_keeps_the_trees_and_removes_needless_crossings(seed):
    a, b = two_trees(seed)
    left, right = untangled(a, b)
    assert (left.splits, right.splits) == (a.splits, b.splits)
    place = {id_: row for row, id_ in enumerate(right.tips)}
    plain = sum(place[x] > place[y] for x, y in itertools.combinations(left.tips, 2))
    assert crossings(left, right) == plain
    mirrored = a.reordered([below[::-1] for below in a.children])
    assert crossings(*untangled(a, mirrored)) == 0 < crossings(a, mirrored)


def test_a_large_tree_collapses_without_losing_anyone_and_opens_to_a_hit():
    dataset = atlas.load().select(atlas.load().ids[::20])
    tree, scene = inference.tree(dataset, Recipe.of("jaccard")), Scene.of(dataset)
    rows = Outline.of(Panel(tree, ""), scene, 60).rows
    assert len(rows) == 60
    assert [id_ for node in rows for id_ in tree.tips_below(node)] == list(tree.tips)
    hidden = next(tree.tips_below(node)[0] for node in rows if tree.children[node])
    searched = replace(scene, found=frozenset([hidden]))
    assert tree.node_of[hidden] in Outline.of(Panel(tree, ""), searched, 60).rows
    by_domain = Outline.of(Panel(tree, ""), replace(scene, collapse="domain"), 60).rows
    for node in by_domain:
        assert len({dataset.organism(id_).lineage[0] for id_ in tree.tips_below(node)}) == 1
    assert len(by_domain) < 30


def test_support_follows_its_split_through_rooting_and_pruning():
    dataset = atlas.load().select(["eco", "stm", "ype", "bsu", "sau", "lmo", "mja"])
    subject = AnnotatedTree.inferred(dataset, Recipe.of("rdl"), 10)
    expected = subject.support[subject.tree.split_of(["eco", "stm"])]
    for only in ([], ["eco", "stm", "ype"]):
        (panel,) = composition.panels([subject.rooted(["lmo"])], only, ["eco", "stm"])
        assert panel.support(panel.selected) == expected


@pytest.mark.parametrize("shape", composition.SHAPES)
def test_names_stay_text_in_every_file(shape):
    plain = random_dataset(1)
    name = "<script>alert(1)</script> & =1+1 \x0b\ufffe"
    dataset = replace(plain, organisms=tuple(replace(o, name=name + o.id) for o in plain.organisms))
    dataset = replace(dataset, metadata={name: dict.fromkeys(dataset.ids, name)})
    look = {"support": 5, "shape": shape, "names": True, "colour": name, "tracks": [name]}
    files = {format_: figure(dataset, "rdl", format=format_, **look) for format_ in FORMATS}
    for format_ in ("svg", "phyloxml"):
        root = ET.fromstring(files[format_])
        assert "<script>alert(1)</script> & =1+1" in "".join(root.itertext())
    assert "<script" not in files["html"]
    for wanted in (dataset.digest, "stage3 = True", "Chor B", 'class="scale"', "Jackknife support"):
        assert wanted in files["html"]
    tips = Phylo.read(io.StringIO(files["newick"]), "newick").get_terminals()
    assert all(f"\n{tip.name}\t#" in files["itol"] for tip in tips)


def test_clades_are_named_for_their_members():
    def name(ids):
        return clade_name(atlas.load().select(ids.split()).organisms)

    assert name("eco stm") == "Enterobacteriaceae"
    assert name("eco stm sfl bsu") == "mostly Enterobacteriaceae"
    assert name("eco stm bsu sau") == "Bacillota, Pseudomonadota"


def test_the_command_line_writes_support_and_figures(cli):
    flags = "tree", "--preset", "green-14", "--method", "jaccard", "--support", 10
    tree = Phylo.read(io.StringIO(cli(*flags, "--outgroup", "det,dly").out), "newick")
    assert tree.common_ancestor("cch", "cts", "paa", "plt", "cte").confidence == 1
    assert {"det", "dly"} in [{tip.name for tip in c.get_terminals()} for c in tree.root]
    drawn = cli(*flags, "--format", "svg", "--against", "reference", "--colour", "class").out
    assert {"NCBI taxonomy", "Chlorobiia"} <= set(ET.fromstring(drawn).itertext())


def test_a_clade_shown_alone_keeps_its_verdicts_and_has_its_own_legend():
    dataset = atlas.load().select(["eco", "stm", "ype", "bsu", "sau", "mja"])
    left = AnnotatedTree(parsed("(((eco,stm),ype),(bsu,sau),mja);"), "left")
    right = AnnotatedTree(parsed("((((eco,bsu),stm),ype),sau,mja);"), "right")
    alone = figure(dataset, left, right, only=["eco", "stm", "ype"], colour="phylum")
    texts = set(ET.fromstring(alone).itertext())
    assert {"Contradicted by the other tree", "Pseudomonadota"} <= texts
    assert not {"Split in both trees", "Bacillota"} & texts


def test_an_unrooted_upload_is_drawn_from_its_midpoint():
    dataset = atlas.load().select(["eco", "stm", "bsu", "mja"])
    unrooted = replace(dataset, reference="(eco:1,stm:1,(bsu:2,mja:9):1);")
    rooted = replace(dataset, reference="(eco:1,(stm:1,(bsu:2,mja:9):1):1);")
    assert figure(unrooted, "reference").trees[0].tips_below(1) == ("mja",)
    assert figure(rooted, "reference").trees[0].tips_below(1) == ("eco",)


def test_collapsed_clades_have_names_of_their_own():
    dataset = atlas.load().select(atlas.load().ids[::12])
    drawn = ET.fromstring(figure(dataset, "jaccard").drawing)
    names = [label.text for label in drawn.iterfind(".//{*}g[@class='label']/{*}text")]
    assert len(names) == len(set(names)) == 60


def test_own_genomes_are_marked_only_among_the_atlas():
    plain = atlas.load().select(["eco", "stm", "bsu", "mja"])
    first, *rest = plain.organisms
    sources = {**plain.sources, "mine": replace(plain.sources[first.source], name="mine")}
    mixed = replace(plain, organisms=(replace(first, source="mine"), *rest), sources=sources)
    assert "Your own genome" not in figure(plain, "reference").drawing
    assert figure(mixed, "reference").drawing.count('class="own"') == 2  # tip and legend


@pytest.mark.parametrize("shape", composition.SHAPES)
@pytest.mark.parametrize("step", [600, 110])
def test_each_support_value_is_drawn_or_counted(shape, step):
    dataset = atlas.load().select(atlas.load().ids[::step])
    drawn = figure(dataset, "jaccard", support=5, shape=shape)
    root = ET.fromstring(drawn.drawing)
    numbers = root.findall(".//{*}text[@class='note']")
    left_out = re.search(r"No room for the numbers of (\d+)", "".join(root.itertext()))
    support = AnnotatedTree.inferred(dataset, Recipe.of("jaccard"), 5).support
    assert len(numbers) + int(left_out[1] if left_out else 0) == len(support)
    assert len(numbers) >= 5


def test_support_numbers_can_be_seen_outside_a_browser():
    dataset = atlas.load().select(["eco", "stm", "bsu", "sau", "mja", "afu"])
    text = figure(dataset, "jaccard", support=5)
    notes = ET.fromstring(text).findall(".//{*}text[@class='note']")
    assert notes
    for png, scale in (cairosvg.svg2png(text, background_color="white"), 1), (to_png(text), 3):
        image = Image.open(io.BytesIO(png)).convert("L")
        for note in notes:
            x, y = float(note.get("x")), float(note.get("y"))
            ink = np.array(image.crop([scale * edge for edge in (x, y - 7, x + 10, y - 1)]))
            assert (ink < 160).mean() > 0.05


def test_a_renamed_phylum_has_one_colour(kegg2018):
    old = kegg2018.select(["eco", "bsu"]).organisms
    groups = by_rank([*old, atlas.load().organism("stm")], "phylum").groups
    assert groups == {"eco": "Pseudomonadota", "stm": "Pseudomonadota", "bsu": "Firmicutes"}


def test_an_outgroup_that_is_no_clade_says_who_came_along(cli):
    result = cli("tree", "--organisms", "eco,stm,bsu,sau,mja,afu", "--outgroup", "eco,mja")
    assert "the root also sets apart afu, stm." in result.err
