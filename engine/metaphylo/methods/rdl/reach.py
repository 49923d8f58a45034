"""The hops between all nodes of the given graph, worked out for 64 centres at a time."""

from typing import Any, NamedTuple

import numba.extending
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from metaphylo.accelerate import inlined_kernel, kernel_part, popcount
from metaphylo.methods.rdl.bits import wide
from metaphylo.model.arrays import Bits, Ints

LANES = 64
PARENT, ITSELF, UNREACHABLE = 0, 1, 255
"""How a node lies to a centre is one byte: one of these, or else 1 + the hops between them."""
_ROW = ir.VectorType(ir.IntType(8), LANES)


class Reach(NamedTuple):
    """Nodes go by their ``place``. Both tables may be empty."""

    codes: Bits
    """Blocks of nodes × centres × the nodes of a block. Filled only within components."""
    sizes: Ints
    """Centres × radii: the sizes of balls, or 0 until they are asked for."""


@kernel_part
def reach_of(nodes: NDArray[Any], links: Ints, order: Ints, widest: int) -> Reach:
    """For the nodes in breadth-first ``order``, of which none are over ``widest`` hops apart.

    Hops spread along all links, towards the first node and away from it by turns, until they stay
    as they are. A shortest path seldom turns more than a few times.
    """
    count = len(order)
    blocks = (count + LANES - 1) // LANES
    room = np.empty((blocks * count + 1) * LANES, np.uint8)
    codes = room[-wide(room.ctypes.data) % LANES :]  # so that a row is one line of the cache
    pairs, firsts = np.empty((len(links), 2), np.uint32), np.empty(count + 1, np.int64)
    firsts[0] = found = 0
    for place in range(count):
        node = nodes[order[place]]
        for link in range(node["neighbours"], node["neighbours_end"]):
            other = nodes[links[link]]["place"]
            pairs[found, 0], pairs[found, 1] = place, other
            found += other > place
        firsts[place + 1] = found

    for block in range(blocks):
        start, stop, top = block * LANES, min(block * LANES + LANES, count), block * count
        first, end = nodes[order[start]]["component"], nodes[order[stop - 1]]["component_end"]
        for cell in range(np.uint64((top + first) * LANES), np.uint64((top + end) * LANES)):
            codes[cell] = UNREACHABLE
        for place in range(start, stop):
            codes[_cell(count, place, place)] = ITSELF
        changed = True
        while changed:
            changed = False
            for pair in range(firsts[end] - 1, firsts[first] - 1, -1):
                _relax(codes, top + pairs[np.uint64(pair), 0], top + pairs[np.uint64(pair), 1])
            for pair in range(np.uint64(firsts[first]), np.uint64(firsts[end])):
                changed |= _relax(codes, top + pairs[pair, 1], top + pairs[pair, 0])

    for index in range(count):
        node = nodes[index]
        for link in range(node["parents"], node["parents_end"]):
            codes[_cell(count, wide(node["place"]), wide(nodes[links[link]]["place"]))] = PARENT
    return Reach(codes, np.zeros((count, widest + 1), np.int32))


@inlined_kernel
def code_of(reach: Reach, centre: Any, node: Any) -> int:
    if node["component"] != centre["component"]:
        return UNREACHABLE
    return reach.codes[_cell(len(reach.sizes), wide(centre["place"]), wide(node["place"]))]


@inlined_kernel
def ball_size(reach: Reach, centre: Any, radius: int) -> int:
    size = wide(reach.sizes[np.uint32(centre["place"]), np.uint64(radius)] if radius else 1)
    if not size:
        for block in range(
            centre["component"] // LANES, (centre["component_end"] - 1) // LANES + 1
        ):
            row = block * len(reach.sizes) + centre["place"]
            size += popcount(_at_most(reach.codes, row, radius + 1))
        reach.sizes[centre["place"], radius] = size
    return size


@inlined_kernel
def _cell(count: int, centre: int, node: int) -> np.uint64:
    return np.uint64((node // LANES * count + centre) * LANES + node % LANES)


def _row(context: Any, builder: Any, signature: Any, codes: Any, row: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, codes).data
    return builder.gep(builder.bitcast(data, _ROW.as_pointer()), [row])


@numba.extending.intrinsic
def _relax(typing_context: Any, codes: Any, row: Any, neighbour: Any) -> Any:
    """Lower a row's codes to at most one more than a neighbour's. Says whether any fell."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        own, other = (_row(context, builder, signature, values[0], each) for each in values[1:])
        old, offered = builder.load(own, align=1), builder.load(other, align=1)
        is_known = builder.icmp_unsigned("!=", offered, _ROW([UNREACHABLE] * LANES))
        offered = builder.select(is_known, builder.add(offered, _ROW([1] * LANES)), offered)
        fell = builder.icmp_unsigned("<", offered, old)
        builder.store(builder.select(fell, offered, old), own, align=1)
        word = builder.bitcast(fell, ir.IntType(LANES))
        return builder.icmp_unsigned("!=", word, word.type(0))

    return numba.boolean(codes, numba.int64, numba.int64), generate


@numba.extending.intrinsic
def _at_most(typing_context: Any, codes: Any, row: Any, code: Any) -> Any:
    """A word whose bits say which of a row's codes are at most this one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        own = builder.load(_row(context, builder, signature, *values[:2]), align=1)
        first = builder.insert_element(_ROW(None), values[2], ir.IntType(32)(0))
        each = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        return builder.bitcast(builder.icmp_unsigned("<=", own, each), ir.IntType(LANES))

    return numba.uint64(codes, numba.int64, numba.uint8), generate
