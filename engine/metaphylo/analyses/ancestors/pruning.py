"""Felsenstein's pruning for two states, and the pass back down, on blocks of patterns.

A block is `LANES` patterns under one chain. An inner node holds the odds of the data below it, with
the character against without. Powers of two are counted apart from the products, which therefore
neither underflow nor need a logarithm at each node.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import borrowing_kernel, inlined_kernel, kernel
from metaphylo.analyses.ancestors import lanes
from metaphylo.analyses.ancestors.lanes import LANES, Lanes, by_bit, filled, load, store, total
from metaphylo.model.arrays import Floats, Ints

Singles = NDArray[np.float32]
Words = NDArray[np.int32]
ABSENT, PRESENT, UNKNOWN, SURELY_ABSENT = range(4)
"""The last is for a module that lacks too many genes for the annotation to have missed them."""
TIPS_IN_WORD = 16
RAREST = 1e-10
"""The least chance of any transition."""
_MOST_POWER = 66
"""A state that is this many powers of two less likely than the other is lost in rounding."""
_TINY = 1e-10


class Topology(NamedTuple):
    parents: Ints
    """In preorder."""
    children: Ints
    starts: Ints
    """``children[starts[node] : starts[node + 1]]`` are a node's."""
    tip_nodes: Ints
    inner_nodes: Ints
    places: Ints
    """Of an inner node among those. For a tip, its place among the tips with all bits flipped."""


class Patterns(NamedTuple):
    words: Words
    """Patterns × words, with two bits a tip."""
    frequency: Singles
    """For a tip that shows it, the share of the other tips that do."""


class Process(NamedTuple):
    """How the characters of some chains change, and how the tips show them."""

    gain: Singles
    loss: Singles
    """Both are chains × nodes: the chance along the branch above."""
    at_root: Floats
    missed: Singles
    foreign: Singles
    """For each tip. Times a pattern's frequency, it is the chance of showing what it lacks."""


class Blocks(NamedTuple):
    chains: Ints
    patterns: Ints
    """This and the others are blocks × lanes."""
    unannotated: Singles
    """The chance that the annotation misses a gene that was assembled."""
    weights: Singles
    """The posteriors are multiplied by them."""


class Counts(NamedTuple):
    """Expected numbers of characters."""

    at_root: Floats
    """For each chain."""
    gained: Floats
    lost: Floats
    """Both are chains × nodes."""
    at_tips: Floats
    """Tips × four counts: present and shown; present and not assembled; absent and shown; and
    absent and not shown, each weighted by how fast the tip's foreign share would show it."""


class _Work(NamedTuple):
    words: Words
    frequency: Singles
    inner: Singles
    """The odds of each inner node; after the way down, its weighted chance of presence."""


@kernel
def log_likelihoods(tree: Topology, patterns: Patterns, process: Process, blocks: Blocks) -> Floats:
    """Blocks × lanes."""
    work, logs = _work(tree, patterns), np.empty(blocks.patterns.shape)
    parts = np.empty((2, LANES), np.float32)
    for block in range(len(blocks.chains)):
        mantissa, power = _upward(tree, patterns, process, blocks, block, work)
        store(parts, 0, mantissa)
        store(parts, 1, power)
        for i in range(LANES):
            logs[block, i] = np.log(np.float64(parts[0, i])) + np.log(2) * parts[1, i]
    return logs


@kernel
def count(tree: Topology, patterns: Patterns, process: Process, blocks: Blocks, to: Counts) -> None:
    """Add the blocks' weighted posteriors to the counts."""
    work = _work(tree, patterns)
    for block in range(len(blocks.chains)):
        _upward(tree, patterns, process, blocks, block, work)
        _count(tree, process, blocks, block, work, to)


@kernel
def posteriors(tree: Topology, patterns: Patterns, process: Process, blocks: Blocks) -> Singles:
    """The sums over the blocks of the chances of presence and of a gain, both nodes × lanes."""
    work, sums = _work(tree, patterns), np.zeros((2, len(tree.parents), LANES), np.float32)
    for block in range(len(blocks.chains)):
        _upward(tree, patterns, process, blocks, block, work)
        _add_posteriors(tree, process, blocks, block, work, sums[0], sums[1])
    return sums


@kernel
def _work(tree: Topology, patterns: Patterns) -> _Work:
    return _Work(
        np.empty((patterns.words.shape[1], LANES), np.int32),
        np.empty((1, LANES), np.float32),
        np.empty((len(tree.inner_nodes), LANES), np.float32),
    )


@borrowing_kernel
def _upward(
    tree: Topology, patterns: Patterns, process: Process, blocks: Blocks, block: int, work: _Work
) -> tuple[Lanes, Lanes]:
    """Gives the likelihood as a factor and a power of two."""
    chain, rows = blocks.chains[block], blocks.patterns[block]
    for i in range(LANES):
        work.frequency[0, i] = patterns.frequency[rows[i]]
    for word in range(len(work.words)):
        for i in range(LANES):
            work.words[word, i] = patterns.words[rows[i], word]
    scale, power, odds = filled(1), filled(0), filled(1)
    for place in range(len(tree.inner_nodes) - 1, -1, -1):
        node = tree.inner_nodes[place]
        first, stop = tree.starts[node], tree.starts[node + 1]
        # The odds of two children cannot overflow.
        odds, own_power, is_many = filled(1), filled(0), stop - first > 2
        for at in range(first, stop):
            child = tree.children[at]
            lacks, has = _below(tree.places[child], process, blocks, block, work)
            gain, loss = process.gain[chain, child], process.loss[chain, child]
            without = lacks * (1 - gain) + has * gain
            odds, scale = odds * ((lacks * loss + has * (1 - loss)) / without), scale * without
            scale, power = lanes.with_power(scale, 0), power + lanes.power(scale)
            if is_many:
                odds, own_power = lanes.with_power(odds, 0), own_power + lanes.power(odds)
        if is_many:
            excess = lanes.larger(own_power - _MOST_POWER, 0)
            odds = lanes.with_power(odds, lanes.larger(own_power - excess, -_MOST_POWER))
            power = power + excess
        store(work.inner, place, odds)
    share = process.at_root[chain]
    return scale * (1 - share + odds * share), power


@inlined_kernel
def _below(
    place: int, process: Process, blocks: Blocks, block: int, work: _Work
) -> tuple[Lanes, Lanes]:
    """The chance of the data below a node, up to a factor, without the character and with it."""
    if place >= 0:
        return filled(1), load(work.inner, place)
    tip, unannotated = ~place, load(blocks.unannotated, block)
    stray = load(work.frequency, 0) * process.foreign[tip]
    missed = unannotated + (1 - unannotated) * process.missed[tip]
    return (
        _by_state(work, tip, 1 - stray, stray, filled(1), 1 - stray),
        _by_state(work, tip, missed, 1 - missed, filled(1), filled(_TINY)),
    )


@inlined_kernel
def _by_state(
    work: _Work, tip: int, absent: Lanes, present: Lanes, unknown: Lanes, surely_absent: Lanes
) -> Lanes:
    words, bit = load(work.words, tip // TIPS_IN_WORD), 2 * (tip % TIPS_IN_WORD)
    low, high = by_bit(words, bit, present, absent), by_bit(words, bit, surely_absent, unknown)
    return by_bit(words, bit + 1, high, low)


@inlined_kernel
def _at_root(process: Process, blocks: Blocks, block: int, work: _Work) -> Lanes:
    share = process.at_root[blocks.chains[block]]
    with_ = load(work.inner, 0) * share
    present = load(blocks.weights, block) * (with_ / (1 - share + with_))
    store(work.inner, 0, present)
    return present


@inlined_kernel
def _descend(
    tree: Topology, process: Process, blocks: Blocks, block: int, work: _Work, node: int
) -> tuple[Lanes, Lanes, Lanes]:
    """The weighted chances of presence, of a gain and of a loss, once the parent has its own."""
    chain, place = blocks.chains[block], tree.places[node]
    above = load(work.inner, tree.places[tree.parents[node]]) + _TINY  # subnormals are slow
    lacks, has = _below(place, process, blocks, block, work)
    gain, loss = process.gain[chain, node], process.loss[chain, node]
    gaining, keeping, losing = has * gain, has * (1 - loss), lacks * loss
    gained = (load(blocks.weights, block) - above) * (gaining / (gaining + lacks * (1 - gain)))
    scaled = above / (losing + keeping)
    present = gained + scaled * keeping
    if place >= 0:
        store(work.inner, place, present)
    return present, gained, scaled * losing


@borrowing_kernel
def _count(
    tree: Topology, process: Process, blocks: Blocks, block: int, work: _Work, to: Counts
) -> None:
    chain, none = blocks.chains[block], filled(0)
    to.at_root[chain] += total(_at_root(process, blocks, block, work))
    for node in range(1, len(tree.parents)):
        present, gained, lost = _descend(tree, process, blocks, block, work, node)
        to.gained[chain, node] += total(gained)
        to.lost[chain, node] += total(lost)
        tip = ~tree.places[node]
        if tip >= 0:
            absent, frequency = load(blocks.weights, block) - present, load(work.frequency, 0)
            unannotated = load(blocks.unannotated, block)
            unassembled = (1 - unannotated) * process.missed[tip]
            missed = present * unassembled / (unassembled + unannotated)
            exposed = absent * frequency / (1 - frequency * process.foreign[tip])
            to.at_tips[tip, 0] += total(_by_state(work, tip, none, present, none, none))
            to.at_tips[tip, 1] += total(_by_state(work, tip, missed, none, none, none))
            to.at_tips[tip, 2] += total(_by_state(work, tip, none, absent, none, none))
            to.at_tips[tip, 3] += total(_by_state(work, tip, exposed, none, none, exposed))


@borrowing_kernel
def _add_posteriors(
    tree: Topology,
    process: Process,
    blocks: Blocks,
    block: int,
    work: _Work,
    presence: Singles,
    gains: Singles,
) -> None:
    store(presence, 0, load(presence, 0) + _at_root(process, blocks, block, work))
    for node in range(1, len(tree.parents)):
        present, gained, _ = _descend(tree, process, blocks, block, work, node)
        store(presence, node, load(presence, node) + present)
        store(gains, node, load(gains, node) + gained)
