"""What the jobs that draw give back."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, Protocol, Self, cast, overload

from metaphylo.api.job import job
from metaphylo.api.options import Option, Options
from metaphylo.api.reporting import Report, listener
from metaphylo.api.writing import Writer, format_of, write_file
from metaphylo.figures import conversion, svg
from metaphylo.figures.svg import PRINT_WIDTH as PRINT_WIDTH
from metaphylo.figures.svg import WIDTH as WIDTH
from metaphylo.trees.tree import Tree

P = ParamSpec("P")
PICTURES = ("svg", "pdf", "png")
Format = Annotated[str, Option("What to give in place of a figure.", "FORMAT", PICTURES)]
Width = Annotated[int, Option("In pixels.", least=200, python_only=True)]


class Figure(str):
    """SVG text that draws itself in a notebook."""

    provenance: Mapping[str, object]
    """How it was made, and its ``notes``."""
    drawing: str
    """The SVG without the notes below it, for a page that shows them itself."""
    trees: Sequence[Tree]
    """As they are drawn: the SVG numbers their nodes, so that a page can follow a click."""

    @classmethod
    def of(cls, drawing: str, report: Report, trees: Sequence[Tree] = ()) -> Self:
        figure = cls(svg.captioned(drawing, report.warnings, report.notes, report.records))
        figure.drawing, figure.provenance, figure.trees = drawing, report.facts, trees
        return figure

    def save(self, path: str | PathLike[str]) -> None:
        """As SVG, PDF or PNG, by the file's ending."""
        write_file(self.as_format(format_of(None, Path(path), PICTURES)), Path(path))

    def as_format(self, format: str) -> "Figure | bytes":
        convert = {"pdf": conversion.to_pdf, "png": conversion.to_png}.get(format)
        return convert(str(self)) if convert else self

    def _repr_svg_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return "<Figure of {} by {} pixels>".format(*svg.size_of(self))


def picture(drawing: str, format_: str, trees: Sequence[Tree] = ()) -> Figure | bytes:
    """With what the job has said so far below it."""
    return Figure.of(drawing, listener.get(), trees).as_format(format_)


class FigureJob(Protocol[P]):
    """Tells a type checker which ``format`` gives what."""

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, *arguments: Any, format: Literal["pdf", "png", "zip"], **options: Any
    ) -> bytes: ...
    @overload
    def __call__(self, *arguments: Any, format: Literal["svg"], **options: Any) -> Figure: ...
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, *arguments: Any, format: str, **options: Any
    ) -> str | bytes: ...
    @overload
    def __call__(self, *arguments: P.args, **options: P.kwargs) -> Figure: ...


def figure_job(
    *passed_on: Options, formats: Sequence[str] = PICTURES
) -> Callable[[Callable[P, str | bytes]], FigureJob[P]]:
    return cast(Any, job(*passed_on, writer=Writer(formats, lambda file, _: file, True)))
