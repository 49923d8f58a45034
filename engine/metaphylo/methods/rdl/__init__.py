"""Relative description length (Chor and Tuller, RECOMB 2006).

    RDL(G1, G2) = DL(G1 | G2) / DL(G1) + DL(G2 | G1) / DL(G2)

stages.py has the three stages of DL(G2 | G1), and is the place to start reading.
"""

from metaphylo.methods.rdl.bits import log_factorials
from metaphylo.methods.rdl.explanation import (
    CompoundBits,
    Direction,
    Explanation,
    explain,
    explain_pair,
)
from metaphylo.methods.rdl.matrix import between, distances

__all__ = [
    "CompoundBits",
    "Direction",
    "Explanation",
    "between",
    "distances",
    "explain",
    "explain_pair",
    "log_factorials",
]
