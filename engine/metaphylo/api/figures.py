"""Trees and ordinations as figures and files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.losses import held_by_loss
from metaphylo.analyses.phylogeny.reference import reference_title
from metaphylo.api import trees
from metaphylo.api.arguments import Method, Organisms, file_of, ids_of, recipe_of, recipes_of
from metaphylo.api.results import Result, result
from metaphylo.errors import one_of
from metaphylo.figures import svg
from metaphylo.figures.colouring import Colouring, by_column, by_rank, telling_rank
from metaphylo.figures.ordination import ordination_plot
from metaphylo.figures.report import report
from metaphylo.figures.trees import Panel, Scene, composition
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS
from metaphylo.sources.side_tables.metadata import read_metadata
from metaphylo.trees.formats import TREE_FORMATS, itol_colours, tip_labels, write_tree

FORMATS = {**TREE_FORMATS, "itol": "-itol.txt", "svg": ".svg", "html": ".html"}
"""Each format's file ending."""
REFERENCE = "reference"
Shown = Method | AnnotatedTree
"""A method, `REFERENCE`, or a finished tree."""


@dataclass(frozen=True)
class TreeFigure:
    """One tree, or two face to face. Nothing is drawn until it is asked for."""

    dataset: Dataset
    about: Result[Sequence[AnnotatedTree]]
    scene: Scene
    shape: str
    format: str
    names: bool
    only: Sequence[str]
    selected: Sequence[str] = ()
    """A clade to mark."""

    @cached_property
    def panels(self) -> list[Panel]:
        marked = [
            replace(each, by_loss=held_by_loss(self.dataset, each.tree)) if each.recipe else each
            for each in self.about.value
        ]
        return composition.panels(marked, self.only, self.selected)

    def drawing(self) -> str:
        """The SVG without its notes, for a page that shows them itself."""
        return composition.drawing(self.panels, self.scene, self.shape)

    def write(self, format_: str | None = None, side: int = 0) -> str:
        """A figure shows all trees; a tree file or iTOL's colours, the one on that side."""
        format_, dataset, shown = format_ or self.format, self.dataset, self.about.value
        if format_ == "svg":
            return captioned(self.about.holding(self.drawing()))
        if format_ == "html":
            scores = {t.recipe: inference.scores(dataset, t.recipe) for t in shown if t.recipe}
            notes = [*self.about.warnings, *self.about.notes]
            title = " and ".join(each.title for each in shown)
            return report(dataset, title, self.drawing(), notes, scores, reference_title(dataset))
        tree, colouring = shown[side], self.scene.colouring
        names = {o.id: o.name for o in dataset.organisms} if self.names else None
        if format_ != "itol":
            return write_tree(tree.tree, format_, names=names, support=tree.support)
        labels = tip_labels(tree.tree, names)
        colours = {label: colouring.colour(id_) for id_, label in labels.items()}
        return itol_colours(colours, colouring.legend, colouring.title)


def figure(
    dataset: Dataset,
    method: Shown = "rdl",
    against: Shown | None = None,
    *,
    support: int = 0,
    outgroup: Organisms = (),
    colour: str = AUTO,
    metadata: Any = None,
    shape: str = "rectangular",
    collapse: str = AUTO,
    lengths: bool | None = None,
    only: Organisms = (),
    highlight: Organisms = (),
    format: str = "svg",
    names: bool = False,
    width: int = svg.WIDTH,
    **settings: Any,
) -> Result[TreeFigure]:
    """A method's tree, alone or facing another method's or the ``"reference"``, as SVG text.

    ``colour`` is a rank or a column of the table ``metadata``. The figure shows ``only`` these
    organisms, if any are given. ``format`` may also be ``html``, ``itol`` or a tree file's, in
    which ``names`` puts full names in place of ids.

    >>> "Escherichia coli" in metaphylo.figure(metaphylo.load(preset="familiar"), shape="circular")
    True
    """
    format, shape = one_of(FORMATS, format, "format"), one_of(composition.SHAPES, shape, "shape")
    scene = Scene(
        {organism.id: organism for organism in dataset.organisms},
        colouring_of(dataset, colour, metadata),
        one_of([AUTO, NONE, *RANKS], collapse, "rank"),
        frozenset(ids_of(dataset, highlight)),
        width,
    )
    root, part = ids_of(dataset, outgroup), ids_of(dataset, only)
    about = _trees(dataset, [method, against] if against else [method], support, root, settings)
    if lengths is not None:
        about = about.holding([replace(each, lengths=lengths) for each in about.value])
    if any(len(each.tree.node_of.keys() & part) < 2 for each in about.value):
        part = []
    return about.holding(TreeFigure(dataset, about, scene, shape, format, names, part))


def ordination_figure(
    dataset: Dataset,
    method: Method = "rdl",
    *,
    colour: str = AUTO,
    metadata: Any = None,
    width: int = svg.WIDTH,
    **settings: Any,
) -> Result[str]:
    """The `ordination` as SVG text, coloured like a tree.

    >>> "PCoA 1" in metaphylo.ordination_figure(metaphylo.load(preset="familiar"))
    True
    """
    from metaphylo.api.comparison import ordination

    scene = replace(Scene.of(dataset, width), colouring=colouring_of(dataset, colour, metadata))
    recipe = recipe_of(method, **settings)
    points = ordination(dataset, recipe)
    plot = ordination_plot(points.value, recipe.method.title, scene)
    return points.holding(captioned(points.holding(plot)))


def colouring_of(dataset: Dataset, colour: str, metadata: Any) -> Colouring:
    columns = {}
    if metadata is not None:
        columns = read_metadata(file_of(metadata, "the metadata"), dataset.organisms)
    titles = {title.lower(): title for title in columns}
    name = colour if colour in columns else one_of([AUTO, *RANKS, *titles], colour, "colour")
    if (title := titles.get(name, name)) in columns:
        return by_column(title, columns[title])
    return by_rank(dataset.organisms, telling_rank(dataset.organisms) if name == AUTO else name)


def captioned(drawn: Result[str]) -> str:
    """An SVG with its notes below it and its provenance inside."""
    return svg.captioned(drawn.value, [*drawn.warnings, *drawn.notes], drawn.records)


def _trees(
    dataset: Dataset, wanted: list[Shown], support: int, root: list[str], settings: dict[str, Any]
) -> Result[Sequence[AnnotatedTree]]:
    wanted = [each.strip().lower() if isinstance(each, str) else each for each in wanted]
    names = [each for each in wanted if isinstance(each, str) and each != REFERENCE]
    recipes = {recipe.method.name: recipe for recipe in recipes_of(names, **settings)}
    parts: list[Result[AnnotatedTree]] = []
    for each in wanted:
        given = AnnotatedTree.reference(dataset) if each == REFERENCE else each
        if isinstance(given, AnnotatedTree):
            parts.append(Result(rooted := given.rooted(root), rooted.notes))
        else:
            recipe = recipes[given] if isinstance(given, str) else given
            parts.append(trees.tree(dataset, recipe, support=support, outgroup=root))
    shown = [part.value for part in parts]
    return result(shown, dataset, [each.recipe for each in shown if each.recipe]).noting(
        (note for part in parts for note in part.notes),
        (warning for part in parts for warning in part.warnings),
    )
