"""MMAL: multiple alignment of metabolic pathways by mapping their functional modules.

In the order of the computation: `similarity` of reactions, `matching` to the largest graph,
`clustering` into modules (the three make an `alignment`), then `module_graphs`, their `overlap`
and `pathway_scores`.
"""

from metaphylo.methods.mmal.alignment import Alignment, align
from metaphylo.methods.mmal.module_comparison import ModuleComparison, compare_module
from metaphylo.methods.mmal.pathway_scores import distances, explain_pair, pathway_scores

__all__ = [
    "Alignment",
    "ModuleComparison",
    "align",
    "compare_module",
    "distances",
    "explain_pair",
    "pathway_scores",
]
