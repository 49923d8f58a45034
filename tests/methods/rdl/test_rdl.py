import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.methods import rdl
from metaphylo.model.views import CompoundGraphs
from tests.methods.rdl import oracle

A = nx.DiGraph(map(tuple, ["ab", "bc", "cd", "de", "ef", "ce", "gh"]))
B = nx.DiGraph(map(tuple, ["ab", "bc", "cd", "ad", "ex", "cx", "xy", "ge"]))
both_ways = pytest.mark.parametrize("stage3", [True, False])


def view_of(graphs, nodes=None):
    nodes = nodes or sorted({node for graph in graphs for node in graph})
    number = {node: index for index, node in enumerate(nodes)}
    edges = [np.array([(number[s], number[t]) for s, t in g.edges]).reshape(-1, 2) for g in graphs]
    return CompoundGraphs.from_edges([f"g{i}" for i in range(len(graphs))], nodes, edges)


def graph_of(view, row):
    return nx.DiGraph((view.nodes[s], view.nodes[t]) for s, t in view.graph(row))


def pair_lengths(view, a, b, stage3=True):
    explained = rdl.explain(view, a, b, stage3=stage3)
    first, second = explained.a_given_b, explained.b_given_a
    return first.plain_bits, second.plain_bits, first.bits, second.bits


def relatives(seed, nodes, count, shortcuts=0.3):
    """Graphs that keep random parts of one network of long chains, as organisms do."""
    rng = np.random.default_rng(seed)
    links = [(v, int(rng.integers(max(0, v - 3), v))) for v in range(1, nodes)]
    links += rng.integers(0, nodes, (int(shortcuts * nodes), 2)).tolist()
    names = rng.permutation(nodes).tolist()
    edges = [(names[s], names[t]) for s, t in links if s != t]
    edges += [(t, s) for s, t in edges if rng.random() < 0.5]
    graphs = []
    for share in rng.uniform(0.7, 1, count):
        kept = rng.random(nodes) < share
        own = [(s, t) for s, t in edges if kept[s] and kept[t] and rng.random() < 0.95]
        graphs.append(nx.DiGraph(own or edges))
    return graphs


def assert_equals_oracle(graphs, stage3):
    matrix = rdl.distances(view_of(graphs), 0, stage3=stage3).matrix
    for a in range(len(graphs)):
        for b in range(a):
            expected = oracle.rdl(graphs[a], graphs[b], stage3)
            assert matrix[a, b] == matrix[b, a] == pytest.approx(expected, abs=1e-9)
    assert not matrix.diagonal().any()


def assert_equals_oracle_among_many(pair):
    """Beside a graph with many edges to price, hops are tabulated and not searched for."""
    view = view_of([*pair, nx.complete_graph(range(-60, 0), nx.DiGraph)])
    assert rdl.distances(view, 0).matrix[0, 1] == pytest.approx(oracle.rdl(*pair, True), abs=1e-9)


def test_worked_example():
    view = view_of([A, B])
    expected = 43.807355, 45.614710, 27.369597, 30.562242
    assert pair_lengths(view, 0, 1) == pytest.approx(expected, abs=1e-6)
    for stage3, distance in (True, 1.294780), (False, 1.447634):
        assert oracle.rdl(A, B, stage3) == pytest.approx(distance, abs=1e-6)
        matrix = rdl.distances(view, 0, stage3=stage3).matrix
        assert matrix[0, 1] == pytest.approx(distance, abs=1e-6)


@pytest.mark.parametrize(
    ("a", "b", "lengths", "full", "short"),
    [
        ("hsa", "mmu", (39135.5454, 38527.9058), 0.032282, 0.038064),
        ("eco", "ypk", (28456.2795, 25595.3465), 0.215811, 0.245020),
        ("hsa", "ypk", (39135.5454, 25595.3465), 0.913558, 1.004979),
        ("mja", "mge", (10128.8626, 3857.3393), 1.217002, 1.335706),
    ],
)
def test_known_values_on_kegg(kegg2018, a, b, lengths, full, short):
    view = CompoundGraphs.of(kegg2018.select([a, b]))
    found = pair_lengths(view, view.ids.index(a), view.ids.index(b))
    assert found[:2] == pytest.approx(lengths, abs=1e-4)
    assert rdl.distances(view, 0).matrix[0, 1] == pytest.approx(full, abs=1e-6)
    assert rdl.distances(view, 0, stage3=False).matrix[0, 1] == pytest.approx(short, abs=1e-6)


@both_ways
def test_equals_oracle_on_real_networks(kegg2018, stage3):
    view = CompoundGraphs.of(kegg2018.select(["mja", "mge", "tpa", "hpy"]))
    assert_equals_oracle([graph_of(view, row) for row in range(4)], stage3)


edges = st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda edge: edge[0] != edge[1])


@both_ways
@settings(max_examples=150)
@given(st.lists(st.lists(edges, min_size=1, max_size=30).map(nx.DiGraph), min_size=2, max_size=4))
def test_equals_oracle_on_any_small_graphs(stage3, graphs):
    assert_equals_oracle(graphs, stage3)


@both_ways
@given(st.integers(0, 2**32), st.integers(5, 70), st.sampled_from([0.1, 0.5, 3]))
def test_equals_oracle_on_related_graphs(stage3, seed, nodes, shortcuts):
    assert_equals_oracle(relatives(seed, nodes, 5, shortcuts), stage3)


def test_the_best_template_may_lie_midway_between_two_parents():
    # Both ends of a path are hubs, whose balls are large; the middle node has no parent to drop.
    path = [(0, 1), (1, 2), (2, 3), (0, -1), (-1, -2), (-2, -3)]
    given = nx.DiGraph(path + [(end * 100 + leaf, end) for end in (3, -3) for leaf in range(40)])
    described = nx.DiGraph([*given.edges, (3, 999), (-3, 999)])
    without_middle = nx.DiGraph(edge for edge in described.edges if 0 not in edge)
    assert_equals_oracle([given, described, without_middle], True)


def test_a_graph_may_lack_more_templates_than_are_remembered():
    given = nx.DiGraph([(0, child) for child in range(1, 30)] + [(50, 0)])
    others = [nx.DiGraph([(0, 99), (0, child)]) for child in (29, 1, 15, 98, 9, 8)]
    assert_equals_oracle([given, *others], True)


@given(st.integers(0, 2**32))
def test_equals_oracle_among_hubs(seed):
    # As with proteins: edges go both ways, and most nodes are in one network only.
    graphs = [nx.barabasi_albert_graph(40, 2, seed + i).to_directed() for i in range(2)]
    own = np.random.default_rng(seed).choice(40, 25, replace=False).tolist()
    assert_equals_oracle([graphs[0], nx.relabel_nodes(graphs[1], {v: v + 40 for v in own})], True)


def test_graphs_without_a_common_node():
    assert_equals_oracle([nx.DiGraph([(0, 1)]), nx.DiGraph([(2, 3), (3, 4)])], True)


def test_a_network_too_large_to_keep_every_ball():
    # Each node of a ring of 4,000 gains a parent three steps away, and so needs its own ball.
    # A second relative then asks for the same balls again, after they have made way.
    ring = nx.cycle_graph(4000, nx.DiGraph)
    graphs = [nx.DiGraph([*ring.edges, *(((v + r) % 4000, v) for v in ring)]) for r in (3, 5)]
    view = view_of([ring, *graphs])
    matrix = rdl.distances(view, 0).matrix
    for row, r in (1, 3), (2, 5):
        gained = 4000 * (np.log2(r + 1) + oracle.enc(1, 2 * r + 1))
        lost = 4000 * oracle.enc(1, 2)
        expected = gained / oracle.length(graphs[row - 1]) + lost / oracle.length(ring)
        assert matrix[0, row] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("length", [127, 128, 300])
def test_equals_oracle_where_hops_outgrow_a_byte(length):
    # Two arms from node 0, joined at their ends in one graph only.
    arms = [(side * v, side * (v + 1)) for side in (1, 1000) for v in range(length - 1)]
    ends = length - 1, 1000 * (length - 1)
    joined = nx.DiGraph([*arms, ends, *((end, 10**6) for end in ends), (5, 10**6 + 1)])
    assert_equals_oracle_among_many([nx.DiGraph(arms), joined])


@given(st.integers(0, 2**32), st.integers(5, 90), st.sampled_from([0.1, 0.5, 3]))
def test_equals_oracle_with_hops_tabulated_or_not(seed, nodes, shortcuts):
    pair = relatives(seed, nodes, 2, shortcuts)
    assert_equals_oracle(pair, True)
    assert_equals_oracle_among_many(pair)


def test_equal_graphs_are_exactly_zero_apart():
    assert rdl.distances(view_of([A, B, A.copy()]), 0).matrix[0, 2] == 0


@both_ways
def test_a_pair_depends_on_its_two_graphs_alone(stage3):
    graphs = relatives(1, 300, 140)
    view = view_of(graphs)
    matrix = rdl.distances(view, 0, stage3=stage3).matrix
    assert np.array_equal(matrix, matrix.T)
    for rows in [], [7], [139, 0, 7, 7]:
        assert np.array_equal(rdl.between(view, rows, stage3=stage3), matrix[rows])
    for a, b in (3, 131), (77, 20):
        renumbered = view_of([graphs[b], graphs[a]], list(range(400, -1, -1)))
        assert rdl.distances(renumbered, 5, stage3=stage3).matrix[0, 1] == matrix[a, b]
        first, second, first_given, second_given = pair_lengths(view, a, b, stage3)
        assert first_given / first + second_given / second == matrix[a, b]


def test_threads_change_neither_the_tiles_nor_the_result():
    view = view_of(relatives(2, 100, 30))
    totals, results = set(), set()
    for threads in 1, 3:
        with jobs.running(threads=threads, progress=lambda label, done, total: totals.add(total)):
            results.add(rdl.distances(view, 0).matrix.tobytes())
    assert len(results) == len(totals) == 1
    assert totals.pop() > 1


@both_ways
def test_explanation_has_the_oracles_bits_and_sums_to_the_distance(stage3):
    graphs = relatives(3, 80, 3)
    view = view_of(graphs)
    explanation = rdl.explain(view, 2, 0, stage3=stage3)
    assert explanation.distance == rdl.distances(view, 0, stage3=stage3).matrix[2, 0]
    for direction, row, other in (explanation.a_given_b, 2, 0), (explanation.b_given_a, 0, 2):
        g2, g1 = graphs[row], graphs[other]
        parts = direction.compounds
        assert (direction.described, direction.given) == (view.ids[row], view.ids[other])
        assert direction.stage1_bits == pytest.approx(oracle.stage1(g2, g1))
        assert {c.compound: c.bits for c in parts} == pytest.approx(
            oracle.node_bits(g2, g1, stage3)
        )
        assert direction.bits == direction.stage1_bits + sum(c.bits for c in parts)
        assert direction.plain_bits == sum(c.plain_bits for c in parts)
        for part in parts:
            assert part.plain_bits == pytest.approx(oracle.plain(g2, part.compound))
            assert part.stage == (2 if part.compound in g1 else 3)
            assert part.from_template == (part.stage == 2 or part.bits != 1 + part.plain_bits)


def test_an_empty_network_is_named():
    with pytest.raises(InputError, match="g1 is empty"):
        rdl.distances(view_of([A, nx.DiGraph(), B]), 0)
