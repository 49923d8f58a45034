"""Trees and distance matrices as files."""

from metaphylo.trees.formats.biopython import from_biopython, to_biopython
from metaphylo.trees.formats.labels import tip_labels
from metaphylo.trees.formats.matching import match_tips, users_tree
from metaphylo.trees.formats.matrices import MATRIX_FORMATS, write_matrix
from metaphylo.trees.formats.reading import read_newick
from metaphylo.trees.formats.writing import TREE_FORMATS, write_tree

__all__ = [
    "MATRIX_FORMATS",
    "TREE_FORMATS",
    "from_biopython",
    "match_tips",
    "read_newick",
    "tip_labels",
    "to_biopython",
    "users_tree",
    "write_matrix",
    "write_tree",
]
