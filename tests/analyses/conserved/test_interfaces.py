"""The command, the API and the figures, on one small dataset."""

import io
import zipfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import xmlschema

from metaphylo import align_pathway, conserved, from_graphs, load
from metaphylo.analyses.conserved import mmal_modules, parts, pathways
from metaphylo.analyses.conserved.neighbourhood import neighbourhood
from metaphylo.analyses.conserved.networks import networks_of
from metaphylo.analyses.conserved.regions import conserve
from metaphylo.errors import InputError
from metaphylo.figures import palette, svg
from metaphylo.figures.conserved import charts, graphs, layout
from metaphylo.figures.conserved.alignment import alignment_grid, module_figure
from metaphylo.methods import mmal
from metaphylo.methods.recipe import Recipe
from metaphylo.model import dataset_file
from metaphylo.sources import atlas
from tests.builders import random_dataset
from tests.conftest import missing

JGRAPHT = Path("/usr/share/java/jgrapht-io.jar")
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def dataset():
    return random_dataset(1, organisms=4)


@pytest.fixture
def command(cli, dataset, tmp_path):
    dataset_file.save(dataset, tmp_path / "data")
    return lambda *flags, **how: cli("conserved", "--data", tmp_path / "data", *flags, **how)


def drawn(figure):
    """Each node's number and each edge's first line on hover, with their colours."""
    marks = {"label": [], "edge": []}
    for group in ElementTree.fromstring(figure).iter(f"{SVG}g"):
        if group.get("class") == "label":
            marks["label"].append((int(group.get("data-node")), group[1].get("fill")))
        elif group.get("class") == "edge":
            marks["edge"].append((group[0].text.splitlines()[0], group[2].get("stroke")))
    return marks["label"], marks["edge"]


def test_the_command_and_the_api_agree(command, dataset, tmp_path):
    found = conserved(dataset, radius=1, threshold=0.8, pairs=2)
    flags = ("--radius", 1, "--threshold", 0.8, "--pairs", 2)
    table = pd.read_csv(io.StringIO(command(*flags).out), sep="\t", dtype={"region": "Int64"})
    assert list(table)[:5] == ["node", "name", "score", "pairs", "region"]
    assert len(found.regions)
    pd.testing.assert_frame_equal(table.set_index("node"), found.nodes, check_dtype=False)
    assert command(*flags, "--format", "svg").out == found.svg()
    command(*flags, "-o", tmp_path / "out.graphml")
    assert nx.utils.edges_equal(
        nx.read_graphml(tmp_path / "out.graphml").edges, found.graph().edges
    )
    assert "no region 99" in command("--format", "svg", "--region", 99, code=2).err
    assert "at least two" in command("--organisms", "o00", code=2).err


def test_nothing_conserved_is_an_empty_result(command, dataset):
    strict = ("--radius", 20, "--threshold", 0, "--pairs", 6)
    for table in "nodes", "regions", "edges":
        assert len(command(*strict, "--table", table).out.splitlines()) == 1
    assert not nx.parse_graphml(command(*strict, "--format", "graphml").out)
    found = conserved(dataset, radius=20, threshold=0, pairs=6)
    assert (found.pathways["q"] == 1).all()


def test_figures_mark_the_differences_and_keep_labels_text():
    odd = '<b>&"'
    first, second = nx.DiGraph([(odd, "b"), ("b", "c")]), nx.DiGraph([(odd, "b"), ("d", "b")])
    found = conserve(networks_of(from_graphs({"one": first, "two": second})), 1, 9)
    assert found.bits[found.networks.position["b"]] < 0 and len(found.nodes) == 1
    found = replace(found, bits=abs(found.bits))
    nodes, edges = drawn(graphs.region_figure(found, parts.part_of(found, found.region(1)), 600))
    assert (len(nodes), edges) == (2, [(f"{odd} → b", palette.BLUE)])

    around = neighbourhood(found, found.networks.position["b"], "one", "two")
    _, edges = drawn(graphs.neighbourhood_figure(found, around, 600))
    assert sorted(edges) == [
        *[(f"{odd} → b", palette.GREY)] * 2,
        ("b → c", palette.BLUE),
        ("d → b", palette.VERMILION),
    ]
    assert sum(sum(bar.y) for bar in charts.score_histogram(found).data) == 2
    assert not any("<b>" in text for text in charts.degree_chart(found).data[0].text)


def test_a_large_region_is_drawn_around_the_chosen_node():
    path = nx.path_graph([f"n{number:03}" for number in range(400)])
    found = conserve(networks_of(from_graphs({"one": path, "two": path})), 1)
    nodes, edges = drawn(
        graphs.region_figure(found, parts.part_of(found, found.region(1), node=399))
    )
    assert sorted(node for node, _ in nodes) == list(range(400 - parts.MOST_NODES, 400))
    assert len(edges) == len(nodes) - 1


def test_modules(dataset):
    alignment = mmal_modules.alignment(dataset, "00001", Recipe.of("mmal"))
    table = align_pathway(dataset, "00001")
    assert table["module"].is_monotonic_increasing
    assert sorted(table[alignment.largest]) == list(alignment.nodes)
    grid = ElementTree.fromstring(alignment_grid(dataset, alignment, 0, 950))
    filled = [box for box in grid.iter(f"{SVG}rect") if box.get("opacity") == "1"]
    assert len(filled) == table[list(dataset.ids)].notna().to_numpy().sum()

    comparison = mmal.compare_module(alignment, "o00", "o01")
    nodes, _ = drawn(module_figure(dataset, alignment, comparison, ("o00", "o01"), 950))
    marked = {node for node, colour in nodes if colour == palette.BLUE}
    assert marked == {end for edge in comparison.largest_common for end in edge} != set()


def test_the_layout_keeps_hops_as_lengths():
    path = np.column_stack([np.arange(9), np.arange(1, 10)])
    x, y = layout.positions(10, path).T
    assert np.abs(np.diff(x)) == pytest.approx(1, abs=0.02)
    assert np.ptp(y) < 0.3
    loose = layout.positions(5, path[:0])
    assert min(np.linalg.norm(a - b) for a, b in combinations(loose, 2)) > 0.5


@pytest.fixture(scope="module")
def familiar():
    return conserved(load(preset="familiar"))


@pytest.mark.parametrize("width", [360, 950, 1250])
def test_every_pathway_of_a_large_region_has_all_its_names_and_none_overlap(familiar, width):
    found = familiar.found
    listed = parts.pathway_nodes(found, found.region(1))
    assert len(found.region(1).nodes) > 100 and len(listed) > 10
    for pathway in list(listed)[:12]:
        root = ElementTree.fromstring(familiar.svg(1, width, pathway))
        names = root.findall(".//{*}g[@class='label']/{*}text")
        assert len(names) == len(root.findall(".//{*}g[@class='label']")) <= parts.MOST_NODES
        boxes = [(float(n.get("x")), float(n.get("y")), svg.text_width(n.text, 11)) for n in names]
        for (x, y, length), (other_x, other_y, other) in combinations(boxes, 2):
            assert abs(y - other_y) >= 11 or x + length <= other_x or other_x + other <= x


def test_a_pathway_is_drawn_from_its_largest_piece_whatever_node_is_chosen():
    found = conserved(load(organisms="eco,bsu")).found
    names, region = found.networks.names, found.region(1)
    for chosen in None, names.index("Pyruvate"):
        part = parts.part_of(found, region, "00230", chosen)
        assert len(part.whole) > len(part.nodes) == parts.MOST_NODES
        assert {"IMP", "GMP", "Guanine"} <= {names[node] for node in part.nodes}
    assert chosen in part.nodes and chosen in part.whole


def test_a_compound_that_is_only_further_away_is_not_called_absent():
    near = nx.DiGraph([("a", "b"), ("a", "far"), ("a", "own")])
    far = nx.DiGraph([("a", "b"), ("b", "far")])
    found = conserve(networks_of(from_graphs({"one": near, "two": far})), 1)
    position = found.networks.position
    figure = graphs.neighbourhood_figure(
        found, neighbourhood(found, position["a"], "one", "two"), 900
    )
    nodes, _ = drawn(figure)
    assert [colour for node, colour in nodes if node == position["far"]] == [palette.AMBER] * 2
    assert [c for node, c in nodes if node == position["own"]] == [palette.BLUE, palette.GREY]
    assert "Further away here" in figure and "Absent here" in figure


def test_only_in_one_organism_is_true_of_every_node_and_edge_so_marked(familiar):
    found = familiar.found
    networks, names = found.networks, found.networks.names
    around = neighbourhood(found, networks.position["C00024"], "eco", "bsu")
    nodes, edges = drawn(graphs.neighbourhood_figure(found, around, 1200))
    in_both = networks.has_node[list(around.rows)].all(axis=0)
    marked = {node for node, colour in nodes if colour in (palette.BLUE, palette.VERMILION)}
    assert marked and not in_both[list(marked)].any()
    assert (names.index("L-Threonine"), palette.AMBER) in nodes
    common = networks.edges[networks.has_edge[list(around.rows)].all(axis=0)]
    own = {line for line, colour in edges if colour in (palette.BLUE, palette.VERMILION)}
    assert own and not own & {f"{names[a]} → {names[b]}" for a, b in common}


def test_graphml_holds_a_whole_region_or_all_of_it_in_a_pathway(familiar):
    assert len(nx.parse_graphml(familiar.graphml(1))) == familiar.regions.loc[1, "nodes"] > 100
    members = familiar.regions.loc[1, "members"].split("; ")
    assert members == familiar.nodes.query("region == 1")["name"].tolist()
    listed = parts.pathway_nodes(familiar.found, familiar.found.region(1))
    for pathway in list(listed)[:2]:
        assert len(nx.parse_graphml(familiar.graphml(1, f"map{pathway}"))) == len(listed[pathway])
    graph = nx.parse_graphml(familiar.graphml(1, "00240"))
    assert "Orotate" in dict(graph.nodes(data="name")).values()
    with pytest.raises(InputError, match="no pathway 99999, but 00"):
        familiar.svg(pathway="99999")


def test_a_pair_has_the_score_that_it_would_have_alone(dataset):
    found = conserve(networks_of(dataset), 2)
    alone = conserve(networks_of(dataset.select(["o01", "o03"])), 2)
    differences = []
    for node in alone.ranked:
        same = found.networks.position[alone.networks.view.nodes[node]]
        score = neighbourhood(found, same, "o03", "o01").score
        assert score == pytest.approx(alone.scores[node])
        differences.append(abs(score - found.scores[same]))
    assert max(differences) > 0.1


@pytest.mark.parametrize(
    ("pair", "has", "lacks"),
    [
        ("hsa eco", "00010 00020 00030 00230 00240", "00710 00720 00680"),
        ("eco bsu", "00010 00020 00550", "00710 00720 00680"),
        ("syn ana", "00710 00860", "00680"),
        ("mja mac", "00680", "00550"),
    ],
)
def test_pathways_are_named_only_for_organisms_that_have_them(pair, has, lacks):
    held = pathways.held_pathways(conserve(networks_of(atlas.load().select(pair.split())), 1))
    assert held & {*has.split(), *lacks.split()} == set(has.split())


def test_graphml_follows_its_schema_whatever_the_labels(familiar, tmp_path):
    labels = ["sp|P1|X", "sp_P1_X", "sp P1 X", "<é>"]
    ring = nx.cycle_graph(labels)
    odd = conserved(from_graphs({"one": ring, "two": ring}), radius=1).graphml()
    read = nx.parse_graphml(odd)
    assert sorted(own for _, own in read.nodes(data="node")) == sorted(labels)
    assert len(read.edges) == 4

    if not JGRAPHT.exists():
        missing("the GraphML schema of Debian's libjgrapht-java")
    zipfile.ZipFile(JGRAPHT).extractall(tmp_path, ["graphml.xsd", "xlink.xsd"])
    schema = xmlschema.XMLSchema(tmp_path / "graphml.xsd", allow="local")
    for content in odd, familiar.graphml(), familiar.graphml(1):
        schema.validate(io.BytesIO(content))
    assert not schema.is_valid(io.BytesIO(odd.replace(b'"sp_P1_X"', b'"sp|P1|X"')))
