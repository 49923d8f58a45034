"""A method with its options, tree builder and seed: all that decides a tree besides the data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from metaphylo.errors import InputError, one_of
from metaphylo.methods.explanation import PairExplanation
from metaphylo.methods.registry import METHODS, Method, Value, method_named
from metaphylo.model.arrays import Floats
from metaphylo.model.dataset import Dataset
from metaphylo.model.distances import Distances
from metaphylo.model.mixing import comparable
from metaphylo.model.views import CharacterSets
from metaphylo.trees.building import BUILDERS, build
from metaphylo.trees.tree import Tree

T = TypeVar("T")
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Recipe:
    """Make one with `Recipe.of`, which checks it. Equal recipes are equal keys."""

    method: Method
    options: tuple[tuple[str, Value], ...]
    builder: str
    seed: int

    @classmethod
    def of(
        cls,
        method: str,
        options: Mapping[str, object] | None = None,
        builder: str | None = None,
        seed: int = 0,
    ) -> "Recipe":
        entry = method_named(method)
        builder = one_of(BUILDERS, builder or entry.builder, "tree builder")
        if not 0 <= seed <= MAX_SEED:
            raise InputError(f"The seed is a whole number from 0 to {MAX_SEED}, not {seed}")
        return cls(entry, tuple(entry.settle(options or {}).items()), builder, seed)

    @classmethod
    def several(
        cls,
        methods: str | Sequence[str] | None = None,
        options: Mapping[str, object] | None = None,
        builder: str | None = None,
        seed: int = 0,
    ) -> list["Recipe"]:
        """A recipe for each method (by default all). An option goes to the methods that have it."""
        names = [methods] if isinstance(methods, str) else methods or METHODS
        entries = [method_named(name) for name in names]
        known = {option.name for entry in entries for option in entry.options}
        recipes = []
        for entry in dict.fromkeys(entries):
            for_others = known - {option.name for option in entry.options}
            own = {name: value for name, value in (options or {}).items() if name not in for_others}
            recipes.append(cls.of(entry.name, own, builder, seed))
        return recipes

    def view(self, dataset: Dataset) -> Any:
        """What the method reads of a selection, under the rule for mixed sources."""
        return self.method.view_type.of(comparable(dataset))

    def listed_view(self, dataset: Dataset) -> CharacterSets | None:
        """The view, if it holds gene families and so does not follow from the steps."""
        if issubclass(view_type := self.method.view_type, CharacterSets) and dataset.vocabularies:
            return view_type.of_lists(comparable(dataset))
        return None

    def distances(self, view: Any) -> Distances:
        return self.method.module.distances(view, self.seed, **dict(self.options))

    def between(self, view: Any, rows: Sequence[int]) -> Floats:
        """Some rows of a pairwise method's distances."""
        return self.method.module.between(view, rows, **dict(self.options))

    def explain_pair(self, view: Any, a: int, b: int) -> PairExplanation:
        return self.method.module.explain_pair(view, a, b, self.seed, **dict(self.options))

    def tree(self, view: Any) -> Tree:
        return build(self.distances(view), self.builder)


def default_method(dataset: Dataset) -> str:
    """The most accurate method that can read the selection."""
    return "rdl" if dataset.is_plain else "weighted"


def applicable(
    recipes: Sequence[Recipe], compute: Callable[[Recipe], T]
) -> tuple[dict[Recipe, T], list[str]]:
    """What ``compute`` gives for those that it does not refuse, and its reasons for the others.

    To refuse all is an error, which gives every reason.
    """
    results, problems = {}, []
    for recipe in recipes:
        try:
            results[recipe] = compute(recipe)
        except InputError as error:
            problems.append(str(error))
    reasons = list(dict.fromkeys(problems))
    if not results:
        raise InputError(". ".join([*(each.rstrip(".") for each in reasons[:-1]), reasons[-1]]))
    return results, reasons
