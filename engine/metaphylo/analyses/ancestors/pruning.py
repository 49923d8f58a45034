"""Felsenstein's pruning for two states, and the pass back down, on blocks of patterns.

A block is `LANES` patterns under one class. Arrays are nodes × lanes in single precision, so that
the innermost loops use the processor's vector units. Powers of two are counted apart from the
products, which therefore neither underflow nor need a logarithm at each node.
"""

from typing import Any, NamedTuple

import numba.extending
import numpy as np
from numpy.typing import NDArray

from metaphylo.accelerate import borrowing_kernel, inlined_kernel, kernel
from metaphylo.model.arrays import Floats, Ints

Singles = NDArray[np.float32]
Words = NDArray[np.int32]
ABSENT, PRESENT, UNKNOWN, SURELY_ABSENT = range(4)
"""The last is for a module that lacks too many genes for the annotation to have missed them."""
LANES = 64
TIPS_IN_WORD = 16
RAREST = 1e-10
"""The least chance of any transition."""
_LEAST_POWER = -56
"""A state that is this many powers of two less likely than the other is lost in rounding."""
_BIAS, _MANTISSA_BITS = 127, 23
_ONE, _TINY, _FLOOR = np.float32(1), np.float32(1e-10), np.float32(2.0**_LEAST_POWER)


class Topology(NamedTuple):
    parents: Ints
    """In preorder."""
    children: Ints
    starts: Ints
    """``children[starts[node] : starts[node + 1]]`` are a node's."""
    tip_nodes: Ints


class Patterns(NamedTuple):
    words: Words
    """Patterns × words, with two bits a tip."""
    frequency: Singles
    """For a tip that shows it, the share of the other tips that do."""


class Process(NamedTuple):
    """How the characters of some classes change, and how the tips show them."""

    gain: Floats
    loss: Floats
    """Both are classes × nodes: the chance along the branch above."""
    at_root: Floats
    annotated: Floats
    """For each class, the chance that the annotation finds a gene that was assembled."""
    completeness: Floats
    foreign: Floats
    """For each tip. Times a pattern's frequency, it is the chance of showing what it lacks."""


class Blocks(NamedTuple):
    classes: Ints
    patterns: Ints
    """Blocks × lanes."""
    weights: Singles
    """Blocks × lanes. The posteriors are multiplied by them."""


class Counts(NamedTuple):
    """Expected numbers of characters, each classes × nodes."""

    present: Floats
    gained: Floats
    lost: Floats
    shown: Floats
    """At a tip: present and shown."""
    missed: Floats
    """Present and not shown."""
    foreign: Floats
    """Absent and shown."""
    exposed: Floats
    """Absent and not shown, each weighted by how fast the tip's foreign share would show it."""


class _Work(NamedTuple):
    words: Words
    frequency: Singles
    lacks: Singles
    has: Singles
    """The chance of the data below each node given either state, up to a factor."""
    products: Singles
    powers: Words
    """Of a node's two products; and in a third row, of the factor that was taken out so far."""


@kernel
def log_likelihoods(tree: Topology, patterns: Patterns, process: Process, blocks: Blocks) -> Floats:
    """Blocks × lanes."""
    work, logs = _work(tree, patterns), np.empty(blocks.patterns.shape)
    for block, class_ in enumerate(blocks.classes):
        _upward(tree, patterns, process, class_, blocks.patterns[block], work)
        share = process.at_root[class_]
        for i in range(LANES):
            at_root = (1 - share) * work.lacks[0, i] + share * work.has[0, i]
            logs[block, i] = np.log(at_root) + np.log(2) * work.powers[2, i]
    return logs


@kernel
def count(tree: Topology, patterns: Patterns, process: Process, blocks: Blocks, to: Counts) -> None:
    """Add the blocks' weighted posteriors to their classes' counts."""
    work = _work(tree, patterns)
    for block, class_ in enumerate(blocks.classes):
        _upward(tree, patterns, process, class_, blocks.patterns[block], work)
        _downward(tree, process, class_, blocks.weights[block], work, to)
        _count_at_tips(tree, process, class_, blocks.weights[block], work, to)


@kernel
def add_posteriors(
    tree: Topology, patterns: Patterns, process: Process, blocks: Blocks, to: Counts, total: Singles
) -> None:
    """Add each block's chances of presence and of a gain, both nodes × lanes, to ``total``."""
    work = _work(tree, patterns)
    for block, class_ in enumerate(blocks.classes):
        _upward(tree, patterns, process, class_, blocks.patterns[block], work)
        _downward(tree, process, class_, blocks.weights[block], work, to)
        for node in range(len(tree.parents)):
            for i in range(LANES):
                total[0, node, i] += work.has[node, i]
            for i in range(LANES):
                total[1, node, i] += work.lacks[node, i]


@kernel
def _work(tree: Topology, patterns: Patterns) -> _Work:
    return _Work(
        np.empty((patterns.words.shape[1], LANES), np.int32),
        np.empty(LANES, np.float32),
        np.empty((len(tree.parents), LANES), np.float32),
        np.empty((len(tree.parents), LANES), np.float32),
        np.empty((2, LANES), np.float32),
        np.empty((3, LANES), np.int32),
    )


@borrowing_kernel
def _upward(
    tree: Topology, patterns: Patterns, process: Process, class_: int, rows: Ints, work: _Work
) -> None:
    words, frequency, lacks, has, products, powers = work
    for i in range(LANES):
        frequency[i], powers[2, i] = patterns.frequency[rows[i]], 0
        for word in range(len(words)):
            words[word, i] = patterns.words[rows[i], word]
    for tip, node in enumerate(tree.tip_nodes):
        chance = process.completeness[tip] * process.annotated[class_]
        shown, missed = np.float32(chance), np.float32(1 - chance)
        foreign, word = np.float32(process.foreign[tip]), tip // TIPS_IN_WORD
        for i in range(LANES):
            state, stray = _state(words[word, i], tip), foreign * frequency[i]
            is_shown, is_unknown = state == PRESENT, state == UNKNOWN
            unshown = missed if state == ABSENT else _TINY
            lacks[node, i] = stray if is_shown else _ONE if is_unknown else _ONE - stray
            has[node, i] = shown if is_shown else _ONE if is_unknown else unshown
    for node in range(len(tree.parents) - 1, -1, -1):
        first, stop = tree.starts[node], tree.starts[node + 1]
        if stop - first == 2:
            _join_two(process, class_, node, tree.children[first], tree.children[first + 1], work)
        if stop - first in (0, 2):
            continue
        for i in range(LANES):
            products[0, i], products[1, i], powers[0, i], powers[1, i] = 1, 1, 0, 0
        for place in range(first, stop):
            child = tree.children[place]
            stay_out, gain, loss, stay_in = _transitions(process, class_, child)
            for i in range(LANES):
                without, with_ = lacks[child, i], has[child, i]
                products[0, i], power = _split(products[0, i] * (stay_out * without + gain * with_))
                powers[0, i] += power
                products[1, i], power = _split(products[1, i] * (loss * without + stay_in * with_))
                powers[1, i] += power
        for i in range(LANES):
            top = max(powers[0, i], powers[1, i])
            lacks[node, i] = products[0, i] * _two_to(np.int32(powers[0, i] - top))
            has[node, i] = products[1, i] * _two_to(np.int32(powers[1, i] - top))
            powers[2, i] += top


@inlined_kernel
def _join_two(process: Process, class_: int, node: int, left: int, right: int, work: _Work) -> None:
    """The usual node, in one loop: two factors cannot underflow."""
    lacks, has, powers = work.lacks, work.has, work.powers
    a, b = _transitions(process, class_, left), _transitions(process, class_, right)
    for i in range(LANES):
        on_left, on_right = (lacks[left, i], has[left, i]), (lacks[right, i], has[right, i])
        without = (a[0] * on_left[0] + a[1] * on_left[1]) * (
            b[0] * on_right[0] + b[1] * on_right[1]
        )
        with_ = (a[2] * on_left[0] + a[3] * on_left[1]) * (b[2] * on_right[0] + b[3] * on_right[1])
        _, power = _split(without + with_)
        scale = _two_to(np.int32(-power))
        lacks[node, i], has[node, i] = without * scale + _FLOOR, with_ * scale + _FLOOR
        powers[2, i] += power


@borrowing_kernel
def _downward(
    tree: Topology, process: Process, class_: int, weights: Singles, work: _Work, to: Counts
) -> None:
    """Overwrites ``has`` with the weighted chance of presence, and ``lacks`` with a gain's."""
    lacks, has, above = work.lacks, work.has, work.products[0]
    share = process.at_root[class_]
    for i in range(LANES):
        has[0, i] *= weights[i] * share / (share * has[0, i] + (1 - share) * lacks[0, i])
        lacks[0, i] = 0
        to.present[class_, 0] += has[0, i]
    for node in range(1, len(tree.parents)):
        parent = tree.parents[node]
        stay_out, gain, loss, stay_in = _transitions(process, class_, node)
        for i in range(LANES):
            above[i] = has[parent, i] + _TINY  # never subnormal, which is slow
        all_present = all_gained = all_lost = np.float32(0)
        for i in range(LANES):
            without, with_ = lacks[node, i], has[node, i]
            gained = (weights[i] - above[i]) * (gain * with_ / (gain * with_ + stay_out * without))
            scaled = above[i] / (loss * without + stay_in * with_)
            present = gained + scaled * (stay_in * with_)
            has[node, i], lacks[node, i] = present, gained
            all_present, all_gained = _plus(all_present, present), _plus(all_gained, gained)
            all_lost = _plus(all_lost, scaled * (loss * without))
        to.present[class_, node] += all_present
        to.gained[class_, node] += all_gained
        to.lost[class_, node] += all_lost


@borrowing_kernel
def _count_at_tips(
    tree: Topology, process: Process, class_: int, weights: Singles, work: _Work, to: Counts
) -> None:
    words, frequency, has, zero = work.words, work.frequency, work.has, np.float32(0)
    for tip, node in enumerate(tree.tip_nodes):
        share, word = np.float32(process.foreign[tip]), tip // TIPS_IN_WORD
        shown = missed = foreign = exposed = zero
        for i in range(LANES):
            state, present = _state(words[word, i], tip), has[node, i]
            is_shown, is_gap = state == PRESENT, (state != PRESENT) & (state != UNKNOWN)
            absent = weights[i] - present
            exposure = absent * frequency[i] / (_ONE - share * frequency[i])
            shown = _plus(shown, present if is_shown else zero)
            missed = _plus(missed, present if state == ABSENT else zero)
            foreign = _plus(foreign, absent if is_shown else zero)
            exposed = _plus(exposed, exposure if is_gap else zero)
        to.shown[class_, node] += shown
        to.missed[class_, node] += missed
        to.foreign[class_, node] += foreign
        to.exposed[class_, node] += exposed


@inlined_kernel
def _state(word: Any, tip: int) -> Any:
    return np.int32(np.uint32(word) >> (2 * tip & 2 * TIPS_IN_WORD - 1) & 3)


@inlined_kernel
def _transitions(process: Process, class_: int, node: int) -> tuple[Any, Any, Any, Any]:
    gain, loss = process.gain[class_, node], process.loss[class_, node]
    return np.float32(1 - gain), np.float32(gain), np.float32(loss), np.float32(1 - loss)


@inlined_kernel
def _split(number: Any) -> tuple[Any, Any]:
    """Its mantissa and its power of two. Unlike `math.frexp`, this can use vector registers."""
    bits = np.float32(number).view(np.int32)
    power = np.int32((bits >> _MANTISSA_BITS) - _BIAS)
    return np.int32(bits - (power << _MANTISSA_BITS)).view(np.float32), power


@inlined_kernel
def _two_to(power: Any) -> Any:
    return np.int32((max(power, np.int32(_LEAST_POWER)) + _BIAS) << _MANTISSA_BITS).view(np.float32)


@numba.extending.intrinsic
def _plus(typing_context: Any, a: Any, b: Any) -> Any:
    """A sum whose terms may be regrouped, so that its loop can use vector registers."""

    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return builder.fadd(*pair, flags=("reassoc", "nsz"))

    return numba.float32(numba.float32, numba.float32), generate
