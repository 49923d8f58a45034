"""Relative description length (Chor and Tuller, RECOMB 2006), as docs/methods/rdl.md defines it."""

from metaphylo.methods.rdl.bits import log_factorials
from metaphylo.methods.rdl.explanation import (
    CompoundBits,
    Direction,
    Explanation,
    explain,
    explain_pair,
)
from metaphylo.methods.rdl.matrix import between, distances
from metaphylo.methods.rdl.stages import pair_lengths

__all__ = [
    "CompoundBits",
    "Direction",
    "Explanation",
    "between",
    "distances",
    "explain",
    "explain_pair",
    "log_factorials",
    "pair_lengths",
]
