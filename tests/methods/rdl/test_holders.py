import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from metaphylo.methods.rdl.holders import relatives_together, tally
from metaphylo.methods.rdl.matrix import targets_among
from tests.methods.rdl.test_rdl import relatives, view_of


@given(st.integers(0, 2**32), st.integers(1, 70))
def test_a_tally_reaches_just_the_graphs_that_have_the_variant(seed, count):
    graphs = relatives(seed, 12, count)
    view = view_of(graphs)
    targets = targets_among(view, range(count)).in_order()
    for variant, label in enumerate(targets.labels):
        own = targets.parents[slice(*targets.parent_starts[variant : variant + 2])]
        node, parents = view.nodes[label], {view.nodes[parent] for parent in own}
        totals = np.zeros(count + 1, np.int64)
        tally(targets.holders, variant, 7, totals)
        expected = [7 * (node in g and set(g.predecessors(node)) == parents) for g in graphs]
        bits = np.unpackbits(targets.holders.words[variant].view(np.uint8), bitorder="little")
        assert (7 * bits[:count]).tolist() == expected
        assert totals.cumsum().tolist() == [*expected, 0]


def test_equal_graphs_come_side_by_side():
    view = view_of(relatives(0, 100, 5) * 4)
    order = relatives_together(view.edges, view.starts)
    assert sorted(order) == list(range(20))
    assert np.count_nonzero(np.diff(order % 5)) == 4
