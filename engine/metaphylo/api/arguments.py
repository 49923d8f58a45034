"""The options that many jobs share, and the forms in which they take methods, files and trees."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Union

from metaphylo.analyses.modules.characters import KINDS, usual_kind
from metaphylo.analyses.modules.completeness import SHARE as SHARE
from metaphylo.analyses.selection import choosing
from metaphylo.api.options import Option, options_of
from metaphylo.errors import InputError
from metaphylo.io.files import File
from metaphylo.methods.recipe import MAX_SEED as MAX_SEED
from metaphylo.methods.recipe import Recipe as Recipe
from metaphylo.methods.recipe import default_method
from metaphylo.methods.registry import METHODS as METHODS
from metaphylo.model.dataset import Dataset
from metaphylo.model.matching import Matcher, Matches, Renames
from metaphylo.sources.side_tables.renames import read_renames
from metaphylo.trees.building import available_builders as available_builders
from metaphylo.trees.formats import from_biopython, write_tree

if TYPE_CHECKING:
    import pandas as pd
    from Bio.Phylo.BaseTree import Clade, Tree

Where: TypeAlias = str | PathLike[str]
TableFile: TypeAlias = Union[Where, File, "pd.DataFrame", "pd.Series"]
TreeFile: TypeAlias = Union[Where, File, "Tree"]
Organisms: TypeAlias = Union[str, Iterable[str], File, "pd.Series", "Tree", "Clade"]
"""Ids or names: a list, ``"a,b,c"``, ``"@FILE"`` with one a line, a Series of truth values, or
a tree's tips. Visitors' text comes as a `File`, so that it can name no path."""

_METHODS = ", ".join(METHODS)
Data = Annotated[Dataset, Option("The organisms, as `load` gives them.", python_only=True)]
Method = Annotated[str | Recipe, Option(f"One of {_METHODS}.", "NAME")]
UsualMethod = Annotated[
    str | Recipe | None,
    Option(f"One of {_METHODS}. Default: weighted, or rdl for plain networks.", "NAME"),
]
Methods = Annotated[
    str | Sequence[str] | Sequence[Recipe] | None,
    Option(f"Some of {_METHODS}. Default: all.", "NAME", flags=("--method",), repeats=True),
]
Kind = Annotated[
    str | None,
    Option("What to look at. Default: reactions, or the data's gene families.", "KIND", KINDS),
]
ModuleShare = Annotated[
    float,
    Option(
        "An organism has a module or function with this share of it and all its key steps.",
        "SHARE",
        least=0.01,
        most=1,
    ),
]
OneOrganism = Annotated[str, Option("An organism's id or name.", "ID")]
Outgroup = Annotated[Organisms, Option("Root the tree on these organisms.", "IDS")]
Reference = Annotated[TreeFile | None, Option("Your tree, in place of the taxonomy.", "FILE")]
Rename = Annotated[
    TableFile | Mapping[str, str] | None,
    Option("Two columns: a name in your files, and its id.", "FILE"),
]
WithAtlas = Annotated[bool, Option("Add the atlas's organisms.")]
Seed = Annotated[int, Option("Equal seeds give equal results.", least=0, most=MAX_SEED)]
Builder = Annotated[str | None, Option("nj, upgma, bme or kitsch. Default: the method's.", "NAME")]


def kind_of(dataset: Dataset, of: Kind) -> str:
    return of or usual_kind(dataset)


def recipe_of(
    method: str | Recipe, builder: Builder = None, seed: Seed = 0, **options: object
) -> Recipe:
    return method if isinstance(method, Recipe) else Recipe.of(method, options, builder, seed)


SETTINGS = options_of(recipe_of)
"""Of every job that runs a method. Such a job also takes the method's own options by name."""


def usual_recipe(dataset: Dataset, method: str | Recipe | None, **settings: Any) -> Recipe:
    return recipe_of(method or default_method(dataset), **settings)


def recipes_of(
    methods: Methods, builder: str | None = None, seed: int = 0, **options: object
) -> list[Recipe]:
    listed = [methods] if isinstance(methods, str) else methods or []
    names = [name for each in listed if isinstance(each, str) for name in each.split(",")]
    ready = [each for each in listed if isinstance(each, Recipe)]
    return ready or Recipe.several(names, options, builder, seed)


def is_tree(given: object) -> bool:
    """Whether it is a tree of Biopython or scikit-bio."""
    return hasattr(given, "get_terminals") or hasattr(given, "is_tip")


def file_of(given: Any, name: str) -> File:
    """From a path, an upload, a pandas table or a tree. ``name`` is for messages."""
    if isinstance(given, File):
        return given
    if isinstance(given, str | PathLike):
        return File.read(Path(given))
    if hasattr(given, "is_tip"):
        return File.of(name, str(given).encode())
    if is_tree(given):
        return File.of(name, write_tree(from_biopython(given), "newick").encode())
    if not hasattr(given, "to_csv"):
        raise InputError(f"Give {name} as a file, a table or a tree, not as {type(given).__name__}")
    given = given.to_frame() if given.ndim == 1 else given
    header = all(isinstance(column, str) for column in given.columns)
    text = given.to_csv(sep="\t", index=given.index.dtype.kind not in "iu", header=header)
    return File.of(name, text.encode())


def renames_of(rename: Any) -> Renames:
    """From a table's path, a pandas table, or a mapping from other names to ids."""
    if rename is None or isinstance(rename, Mapping):
        return [(str(old), str(new)) for old, new in (rename or {}).items()]
    return read_renames(file_of(rename, "the table of names"))


def matches_of(matcher: Matcher, organisms: Any) -> Matches:
    if isinstance(organisms, str) and organisms.startswith("@"):
        organisms = File.read(Path(organisms[1:]))
    if isinstance(organisms, File):
        return choosing.of_list(matcher, organisms.text())
    if isinstance(organisms, str):
        return choosing.of_list(matcher, organisms)
    if hasattr(organisms, "get_terminals"):
        organisms = from_biopython(organisms).tips
    elif hasattr(organisms, "iloc") and organisms.dtype.kind == "b":
        organisms = organisms.index[organisms]
    return matcher.match(list(map(str, organisms)), distinct=False)


def ids_of(dataset: Dataset, organisms: Organisms) -> list[str]:
    """Refuses a list in which a name does not match, and names all such."""
    if (matches := matches_of(Matcher.of(dataset), organisms)).unmatched:
        raise InputError(matches.unknown)
    return list(dict.fromkeys(matches.ids.values()))


def id_of(dataset: Dataset, organism: str) -> str:
    return Matcher.of(dataset).one(organism)
