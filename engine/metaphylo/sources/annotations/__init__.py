"""Genome annotations: the gene families and reaction ids that tools give to genes.

`tools` and `shapes` recognise a file as one of the `layouts`. Its reader makes hits of it, and
`genomes` makes profiles of those.
"""
