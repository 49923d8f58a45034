"""A figure shows what the data hold: every row, name, class and support value."""

import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import metaphylo
from metaphylo.analyses.traits.trait import read_trait
from metaphylo.api.figures import figure
from metaphylo.api.reporting import reported
from metaphylo.api.tracks import colouring_of, track_titles, tracks_of
from metaphylo.figures import svg
from metaphylo.figures.colouring import by_column
from metaphylo.figures.conserved import drawing
from metaphylo.figures.names import clade_names
from metaphylo.figures.shortening import shortened
from metaphylo.figures.trees.composition import SHAPES
from metaphylo.sources import atlas
from tests.figures.test_tracks import cells

SIX = ["eco", "stm", "ype", "bsu", "sau", "mja"]


def spread(count):
    return atlas.load().select(atlas.load().ids[::15][:count])


def rows(text):
    """Each row's first line on hover."""
    titles = ET.fromstring(text).iterfind(".//{*}g[@class='label']/{*}title")
    return [title.text.splitlines()[0] for title in titles]


def values_beside(text, name):
    return [value for tip, *_, value in cells(text) if tip.startswith(name)]


def notes(text):
    return sorted(each.text for each in ET.fromstring(text).iterfind(".//{*}text[@class='note']"))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_same_rows_at_every_width_and_in_the_file(shape):
    dataset = spread(260)
    command = rows(figure(dataset, "reference", shape=shape))
    assert len(command) < len(dataset)
    for width in 400, 1250:
        page = figure(dataset, "reference", shape=shape, width=width)
        assert rows(page.drawing) == rows(page) == command


@pytest.mark.parametrize("look", [{}, {"shape": "circular"}, {"against": "reference"}])
def test_two_hundred_organisms_are_all_shown(look):
    drawn = figure(spread(200), "reference", width=400, **look)
    assert len(rows(drawn.drawing)) == 200 * (1 + ("against" in look))


@pytest.mark.parametrize(
    ("name", "other", "kept"),
    [
        (
            "Arsenophonus endosymbiont of Bemisia tabaci Q2",
            "Arsenophonus endosymbiont of Aphis",
            "Bemisia",
        ),
        ("Methanobrevibacter_A smithii_A", "Methanobrevibacter_A oralis", "smithii"),
        ("Saccharomycopsis capsularis, …", "Saccharomycopsis malanga", "capsularis, …"),
        ("Methanomassiliicoccales archaeon", "Nitrososphaerales archaeon", "Methanomass"),
        ("yHMPu5000034986_Candida_oregonensis", "yHMPu5000035707_Candida_auris", "oregonensis"),
        ("mostly Methanomassiliicoccaceae_B", "mostly Archaea", "mostly "),
        (
            "LongSampleNameOfRunNumber17WithALongEnding",
            "LongSampleNameOfRunNumber18WithALongEnding",
            "17",
        ),
    ],
)
def test_a_short_name_keeps_what_tells_it_apart(name, other, kept):
    short = shortened({0: name, 1: other}, 12, lambda _: 130)[0]
    assert kept in short
    assert svg.text_width(short, 12) <= 130


@given(st.sets(st.integers(0, 9999), max_size=30), st.sampled_from(["", " ", "_"]))
def test_short_names_stay_distinct(numbers, gap):
    names = {n: gap.join(["Arsenophonus", "isolate", str(n), "metagenome", "bin"]) for n in numbers}
    assert len(set(shortened(names, 12, lambda _: 90).values())) == len(names)


def test_a_clade_without_lineages_spends_no_room_on_others():
    members = [replace(o, lineage=()) for o in atlas.load().select(["bsu", "sau"]).organisms]
    assert clade_names({1: members}) == {1: f"{members[0].name}, …"}


def test_namesakes_get_their_ids():
    plain = atlas.load().select(SIX)
    twins = replace(plain, organisms=tuple(replace(o, name="archaeon") for o in plain.organisms))
    text = figure(twins, "reference", "reference", width=400).drawing
    names = ET.fromstring(text).iterfind(".//{*}g[@class='label']/{*}text")
    assert len({"".join(name.itertext()) for name in names}) == 6


@pytest.mark.parametrize("shape", SHAPES)
def test_a_mixed_clade_has_no_colour_of_a_class(shape):
    hosts = {"eco": "gut", "stm": "gut", "ype": "flea", "bsu": "soil", "sau": "soil", "mja": "sea"}
    dataset = replace(atlas.load().select(SIX), metadata={"host": hosts})
    look = {"colour": "host", "collapse": "phylum", "shape": shape}
    drawn = figure(dataset, "reference", **look)
    root = ET.fromstring(drawn.drawing)
    fills = {
        label[0].text.splitlines()[0].partition(": ")[2]: label.find("{*}circle").get("fill")
        for label in root.iterfind(".//{*}g[@class='label']")
    }
    assert fills["3 organisms"] == "none"
    assert fills["2 organisms"] == colouring_of(dataset, "host").colour("bsu")
    assert "Mixed clade" in root.itertext()
    assert "Mixed clade" in figure(dataset, "reference", labels=False, **look).drawing


@pytest.mark.parametrize("cells", ["1 0 n", "y n ?", "yes no n", "+ - NA", "gut soil unknown"])
def test_a_strip_draws_the_values_that_a_test_uses(cells):
    column = {str(n): cell for n, cell in enumerate(cells.split() * 5)}
    tested = read_trait({"x": column}, list(column), "x").values
    assert by_column("x", column).groups.keys() == tested.keys()
    assert len(tested) == 10


def test_an_uploaded_tree_keeps_its_support():
    text = "(((eco:1,stm:1)80.5/91:1,ype:1)99/100:1,(bsu:1,(sau:1,gone:1)5/6:1)70/72:1,mja:9);"
    dataset = replace(atlas.load().select(SIX), reference=text)
    for shape in SHAPES:
        drawn = figure(dataset, "reference", outgroup="ype", shape=shape)
        assert notes(drawn.drawing) == ["70/72", "80.5/91", "99/100"]
    newick = figure(dataset, "reference", outgroup="ype", format="newick")
    assert re.search(r"\((eco|stm):1,(eco|stm):1\)80.5/91:", newick)
    assert re.search(r"\(bsu:1,sau:2\)70/72:", newick)
    assert "80.5/91" in notes(figure(dataset, "reference", only="eco,stm,ype").drawing)
    assert "80.5/91" not in metaphylo.ancestors_figure(dataset)
    assert "80.5/91" not in metaphylo.ancestors_figure(dataset, format="newick")


def test_an_outgroup_that_the_tree_lacks_is_named():
    dataset = replace(atlas.load().select(SIX), reference="((eco:1,stm:1):1,(bsu:1,sau:1):1);")
    assert reported(figure, dataset, "reference", outgroup="mja")[1].warnings == (
        "Reference tree lacks the outgroup mja, so its root is unchanged.",
    )
    partly, said = reported(figure, dataset, "reference", outgroup="mja,bsu")
    assert "lacks the outgroup mja, so it is rooted on the rest" in said.warnings[0]
    assert partly.trees[0].tips_below(1) == ("bsu",)


@pytest.mark.parametrize("title", ["phylum", "Phylum"])
def test_a_column_named_like_a_rank_and_the_rank_can_both_be_had(title):
    dataset = replace(atlas.load().select(SIX), metadata={title: dict.fromkeys(SIX, "mine")})
    for name in "phylum", "rank:phylum":
        assert colouring_of(dataset, name).groups["bsu"] == "Bacillota"
    assert colouring_of(dataset, "auto").groups["bsu"] != "mine"
    assert colouring_of(dataset, f"column:{title}").groups["bsu"] == "mine"
    names = {title: name for name, title in track_titles(dataset).items()}
    both = [names["Phylum"], names[f"{title} (your column)"]]
    strips, _ = reported(tracks_of, dataset, both, None, 1)
    assert [strip.groups["bsu"] for strip in strips] == ["Bacillota", "mine"]
    drawn = figure(dataset, "reference", colour="phylum", tracks=both)
    assert values_beside(drawn, "Bacillus subtilis") == ["Bacillota", "mine"]
    bare = replace(dataset, organisms=tuple(replace(o, lineage=()) for o in dataset.organisms))
    assert colouring_of(bare, "phylum").groups["bsu"] == "mine"
    assert colouring_of(bare, "rank:phylum").groups == {}
    drawn = figure(bare, "jaccard", colour="rank:phylum", tracks=title)
    assert values_beside(drawn, "Bacillus subtilis") == ["mine"]


def test_networks_grow_downwards_on_a_phone():
    mark = drawing.Mark(drawing.Style("red", "Node"), ("tip",))
    labels = {node: f"Compound number {node}" for node in range(25)}
    edges = {(node // 2, node): mark for node in range(1, 25)}
    panel = drawing.Panel("Title", dict.fromkeys(labels, mark), edges)
    text = drawing.networks([panel, panel], labels, 400)
    assert svg.size_of(text)[0] == 400
    assert len(ET.fromstring(text).findall(".//{*}g[@class='label']/{*}text")) == 50
