"""Conserved nodes and regions (Chor and Tuller, RECOMB 2006).

In the order of the computation: `networks` on common labels, the `balls` around each node and
their `scores`, then the `regions` at a threshold. Homologs are judged by their shared `partners`.
The other modules describe what was found.
"""
