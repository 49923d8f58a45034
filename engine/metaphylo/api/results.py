"""What every job returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import mixing_note
from metaphylo.version import __version__

T = TypeVar("T", covariant=True)
U = TypeVar("U")
Provenance = dict[str, object]
Sentences = Iterable[str | None]


@dataclass(frozen=True)
class Result(Generic[T]):
    value: T
    notes: tuple[str, ...] = ()
    """What a reader should know of the value."""
    warnings: tuple[str, ...] = ()
    """What could mislead, or was left out. Python programs get these as warnings."""
    provenance: Provenance | list[Provenance] = field(default_factory=list)
    """How it was made: one record, or one for each of several methods."""

    @property
    def records(self) -> list[str]:
        """The provenance as lines of text."""
        listed = self.provenance if isinstance(self.provenance, list) else [self.provenance]
        return [" ".join(f"{name}={value}" for name, value in each.items()) for each in listed]

    def noting(self, notes: Sentences = (), warnings: Sentences = ()) -> "Result[T]":
        """With more sentences. Empty and repeated ones are dropped."""
        return replace(
            self,
            notes=tuple(dict.fromkeys(filter(None, (*self.notes, *notes)))),
            warnings=tuple(dict.fromkeys(filter(None, (*self.warnings, *warnings)))),
        )

    def holding(self, value: U) -> "Result[U]":
        """Another value that the same sentences and provenance describe."""
        return Result(value, self.notes, self.warnings, self.provenance)


def result(
    value: U, dataset: Dataset, recipes: Recipe | Sequence[Recipe] | None = None, **settings: object
) -> Result[U]:
    """Of a job that compares organisms. ``settings`` are the job's own."""
    provenance: Provenance | list[Provenance]
    if recipes is None:
        provenance = {"metaphylo": __version__, "dataset": dataset.digest, **settings}
    elif isinstance(recipes, Recipe):
        provenance = inference.provenance(dataset, recipes) | settings
    else:
        provenance = [inference.provenance(dataset, recipe) | settings for recipe in recipes]
    return Result(value, provenance=provenance).noting(warnings=[mixing_note(dataset)])
