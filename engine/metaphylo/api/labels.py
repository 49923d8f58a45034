"""What pages call organisms, clades, trees and ids."""

from metaphylo.analyses.modules import definitions
from metaphylo.analyses.phylogeny import reference
from metaphylo.errors import some as some
from metaphylo.figures.names import clade_name as clade_name
from metaphylo.figures.names import short_names as short_names
from metaphylo.model.dataset import Dataset


def reference_title(dataset: Dataset) -> str:
    """Empty where there is no tree to score against."""
    return reference.reference_title(dataset) if reference.reference_of(dataset) else ""


def has_own_tree(dataset: Dataset) -> bool:
    return reference.own_reference(dataset) is not None


def part_of(id_: str) -> str:
    """The names of the modules that hold a reaction or a KO; of a module or function, its class."""
    if module := definitions.modules().get(id_) or definitions.functions().get(id_):
        return module.category
    return "; ".join(module.name for module in definitions.modules_holding(id_))


def title_of(dataset: Dataset, id_: str) -> str:
    """Of a module or a function."""
    return definitions.definition(dataset, id_).name
