from math import log2

import networkx as nx
import numpy as np
import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from metaphylo.methods.rdl.balls import KEPT_RADII, ball_bits, searches_of
from metaphylo.methods.rdl.bits import BIT, NEVER, log_factorials
from metaphylo.methods.rdl.given import given_of
from metaphylo.methods.rdl.reach import LANES, PARENT
from metaphylo.model.views import CompoundGraphs
from tests.methods.rdl import oracle


@for_any(st.integers(0, 2**32), st.integers(2, 300))
def test_the_table_has_the_hops_within_each_component(seed, count):
    edges = np.vstack([(0, 1), np.random.default_rng(seed).integers(0, count, (count, 2))])
    edges = CompoundGraphs.from_edges(["g"], range(count), [edges]).graph(0)
    graph = nx.DiGraph(edges.tolist())
    given = given_of(edges, np.empty(count, np.int32), 10**6)
    place = dict(given.nodes[["label", "place"]].tolist())
    for centre, hops in nx.all_pairs_shortest_path_length(graph.to_undirected()):
        for node, expected in hops.items():
            block, lane = divmod(place[node], LANES)
            code = given.reach.codes[(block * len(place) + place[centre]) * LANES + lane]
            assert code == (PARENT if graph.has_edge(node, centre) else 1 + expected)


@pytest.mark.parametrize("room", [None, 5, 1])
@for_any(st.integers(0, 2**32), st.integers(2, 150))
def test_balls_are_right_however_few_are_kept(room, seed, count):
    rng = np.random.default_rng(seed)
    links = [(v, rng.integers(max(0, v - 2), v)) for v in range(1, count)]
    edges = np.vstack([links, rng.integers(0, count, (rng.integers(4), 2))])
    graph = nx.Graph(edges.tolist())
    edges = CompoundGraphs.from_edges(["g"], range(count), [edges]).graph(0)
    given = searches_of(*given_of(edges, np.empty(count, np.int32), 0)[:2], count)
    if room:
        kept_sizes = np.zeros((count, KEPT_RADII), np.int32)
        given = given._replace(balls=given.balls[:room], kept_sizes=kept_sizes)

    for centre in rng.integers(0, count, 60).tolist():
        wanted = np.unique(rng.integers(0, count, rng.integers(1, 4))).astype(np.int32)
        hops = nx.single_source_shortest_path_length(graph, centre)
        radius = max(hops[node] for node in wanted)
        size = sum(each <= radius for each in hops.values())
        expected = log2(radius + 1) + oracle.enc(len(wanted), size)
        limit = NEVER if rng.random() < 0.5 else int(rng.uniform(0, 20) * BIT)
        logs = log_factorials(count)
        bits = ball_bits(given, logs, centre, wanted, len(wanted), len(wanted), limit)
        assert min(bits, limit) / BIT == pytest.approx(min(expected, limit / BIT), abs=1e-8)
