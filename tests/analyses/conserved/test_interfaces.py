"""The command, the API and the figures, on one small dataset."""

import io
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from metaphylo import align_pathway, conserved, from_graphs
from metaphylo.analyses.conserved import modules
from metaphylo.analyses.conserved.neighbourhood import neighbourhood
from metaphylo.analyses.conserved.networks import networks_of
from metaphylo.analyses.conserved.regions import conserve
from metaphylo.figures import palette
from metaphylo.figures.conserved import charts, graphs, layout
from metaphylo.figures.conserved.modules import alignment_grid, module_figure
from metaphylo.methods import mmal
from metaphylo.methods.recipe import Recipe
from metaphylo.model import dataset_file
from tests.builders import random_dataset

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
    nodes, edges = drawn(graphs.region_figure(found, found.region(1), 600))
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
    nodes, edges = drawn(graphs.region_figure(found, found.region(1), 950, 399))
    assert sorted(node for node, _ in nodes) == list(range(400 - graphs.MOST_REGION_NODES, 400))
    assert len(edges) == len(nodes) - 1


def test_modules(dataset):
    alignment = modules.alignment(dataset, "00001", Recipe.of("mmal"))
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
