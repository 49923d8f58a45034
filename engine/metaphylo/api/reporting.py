"""What a job says beside its value: the answer, warnings, notes, and how it was made.

A job says these as it goes. An interface that shows them calls the job inside `listening`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from metaphylo import memory
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset
from metaphylo.model.mixing import mixing_note
from metaphylo.version import __version__

P = ParamSpec("P")
T = TypeVar("T")
Provenance = dict[str, object]


@dataclass
class Report:
    answer: str = ""
    """The result in one sentence."""
    warnings: tuple[str, ...] = ()
    """What could mislead, or was left out. Python programs get these as warnings."""
    notes: tuple[str, ...] = ()
    """What a reader should know of the value."""
    provenance: Provenance | list[Provenance] = field(default_factory=list)
    """One record, or one for each of several methods."""
    details: Any = None
    """What the analysis found before it became a table: figures are drawn from this."""

    @property
    def sentences(self) -> tuple[str, ...]:
        return _distinct((*self.warnings, *self.notes))

    @property
    def made(self) -> list[Provenance]:
        return self.provenance if isinstance(self.provenance, list) else [self.provenance]

    @property
    def records(self) -> list[str]:
        """The provenance as lines of text."""
        return [" ".join(f"{name}={value}" for name, value in each.items()) for each in self.made]

    @property
    def facts(self) -> dict[str, object]:
        """What tables carry in ``attrs``, and trees and figures in ``provenance``."""
        made = self.provenance
        by_method = {str(each["method"]): each for each in made} if isinstance(made, list) else made
        notes = _distinct((*self.sentences, self.answer))
        return {**by_method, "answer": self.answer, "notes": notes}

    def add(self, inner: "Report") -> None:
        """Takes in the report of a job that this one has called."""
        self.warnings = _distinct((*self.warnings, *inner.warnings))
        self.notes = _distinct((*self.notes, *inner.notes))
        self.answer = inner.answer or self.answer
        self.provenance = inner.provenance or self.provenance
        self.details = self.details if inner.details is None else inner.details


listener: ContextVar[Report] = ContextVar("listener")


@contextmanager
def listening() -> Iterator[Report]:
    """What the jobs inside the block say goes into this report, and no further."""
    token = listener.set(report := Report())
    try:
        yield report
    finally:
        listener.reset(token)


def reported(job: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> tuple[T, Report]:
    with listening() as report:
        return job(*arguments, **options), report


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """Computed once. What it said then is said each time."""
    value, report = memory.results.remember(key, lambda: reported(compute))
    listener.get().add(report)
    return value


def answer(sentence: str, details: object = None) -> None:
    listener.get().add(Report(sentence, details=details))


def warn(*sentences: str | None) -> None:
    listener.get().add(Report(warnings=_distinct(sentences)))


def note(*sentences: str | None) -> None:
    listener.get().add(Report(notes=_distinct(sentences)))


def caption(*sentences: str | None) -> None:
    """Notes on what a figure shows. They come first, since it has room for only a few."""
    report = listener.get()
    report.notes = _distinct((*sentences, *report.notes))


def record(dataset: Dataset, **settings: object) -> None:
    """The provenance of a job that uses no method."""
    listener.get().provenance = {"metaphylo": __version__, "dataset": dataset.digest, **settings}


def compared(
    dataset: Dataset, recipes: Recipe | Sequence[Recipe] | None = None, **settings: object
) -> None:
    """The provenance of a job that compares organisms, and so heeds the rule for mixed sources."""
    warn(mixing_note(dataset))
    report = listener.get()
    if recipes is None:
        record(dataset, **settings)
    elif isinstance(recipes, Recipe):
        report.provenance = inference.provenance(dataset, recipes) | settings
    else:
        report.provenance = [inference.provenance(dataset, each) | settings for each in recipes]


def counted(count: float, thing: str, things: str = "") -> str:
    """As in "1 module" and "1,200 modules"."""
    return f"{count:,.0f} {thing if round(count) == 1 else things or f'{thing}s'}"


def _distinct(sentences: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, sentences)))
