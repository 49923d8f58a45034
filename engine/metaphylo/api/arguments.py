"""The forms in which jobs take methods, files and organisms."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from metaphylo.analyses.selection import choosing
from metaphylo.io.files import File
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.trees.formats import from_biopython, write_tree

Where = str | PathLike[str]
Method = str | Recipe
Methods = str | Sequence[str] | Sequence[Recipe] | None
Organisms = str | Iterable[str] | File
"""Ids or names: a list, ``"a,b,c"``, or ``"@FILE"`` with one a line. Visitors' text comes
as a `File`, so that it can name no path."""


def recipe_of(
    method: Method, builder: str | None = None, seed: int = 0, **options: object
) -> Recipe:
    return method if isinstance(method, Recipe) else Recipe.of(method, options, builder, seed)


def recipes_of(
    methods: Methods, builder: str | None = None, seed: int = 0, **options: object
) -> list[Recipe]:
    listed = [methods] if isinstance(methods, str) else methods or []
    names = [each for each in listed if isinstance(each, str)]
    ready = [each for each in listed if isinstance(each, Recipe)]
    return ready or Recipe.several(names, options, builder, seed)


def file_of(given: Any, name: str) -> File:
    """From a path, an upload, a pandas table or a Biopython tree. ``name`` is for messages."""
    if isinstance(given, File):
        return given
    if isinstance(given, str | PathLike):
        return File.read(Path(given))
    if not hasattr(given, "to_csv"):
        return File.of(name, write_tree(from_biopython(given), "newick").encode())
    header = all(isinstance(column, str) for column in given.columns)
    text = given.to_csv(sep="\t", index=given.index.dtype.kind not in "iu", header=header)
    return File.of(name, text.encode())


def ids_of(dataset: Dataset, organisms: Organisms) -> list[str]:
    if isinstance(organisms, File):
        return choosing.of_file(dataset, organisms)
    if not isinstance(organisms, str):
        return [dataset.organism(id_).id for id_ in organisms]
    if organisms.startswith("@"):
        return choosing.of_file(dataset, File.read(Path(organisms[1:])))
    return choosing.of_list(dataset, organisms)
