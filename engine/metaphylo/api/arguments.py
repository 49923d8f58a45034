"""The forms in which jobs take methods, files and organisms."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from metaphylo.analyses.selection import choosing
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher, Matches, Renames
from metaphylo.sources.side_tables.renames import read_renames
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
    given = given.to_frame() if given.ndim == 1 else given
    header = all(isinstance(column, str) for column in given.columns)
    text = given.to_csv(sep="\t", index=given.index.dtype.kind not in "iu", header=header)
    return File.of(name, text.encode())


def renames_of(rename: Any) -> Renames:
    """From a table's path, a pandas table, or a mapping from other names to ids."""
    if rename is None or isinstance(rename, Mapping):
        return [(str(old), str(new)) for old, new in (rename or {}).items()]
    return read_renames(file_of(rename, "the table of names"))


def matches_of(matcher: Matcher, organisms: Organisms) -> Matches:
    if isinstance(organisms, str) and organisms.startswith("@"):
        organisms = File.read(Path(organisms[1:]))
    if isinstance(organisms, File):
        return choosing.of_list(matcher, organisms.text())
    if isinstance(organisms, str):
        return choosing.of_list(matcher, organisms)
    return matcher.match(organisms, distinct=False)


def ids_of(dataset: Dataset, organisms: Organisms) -> list[str]:
    """Refuses a list in which a name does not match, and names all such."""
    if (matches := matches_of(Matcher.of(dataset), organisms)).unmatched:
        raise InputError(matches.unknown)
    return list(dict.fromkeys(matches.ids.values()))


def id_of(dataset: Dataset, organism: str) -> str:
    return Matcher.of(dataset).one(organism)
