"""Trees and ordinations as figures and files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.losses import held_by_loss
from metaphylo.analyses.phylogeny.reference import reference_title
from metaphylo.api import trees
from metaphylo.api.arguments import Method, Organisms, ids_of, recipe_of, recipes_of
from metaphylo.api.results import Result, result
from metaphylo.api.tracks import TOP, Heatmap, Tracks, colouring_of, tracks_of
from metaphylo.errors import InputError, one_of
from metaphylo.figures import conversion, svg
from metaphylo.figures.colouring import Colouring
from metaphylo.figures.ordination import ordination_plot
from metaphylo.figures.report import report
from metaphylo.figures.trees import Panel, Scene, composition, itol
from metaphylo.figures.trees.scene import AUTO, NONE
from metaphylo.methods.recipe import default_method
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS
from metaphylo.trees.formats import TREE_FORMATS, tip_labels, write_tree
from metaphylo.trees.rooting import at_midpoint

PICTURES = {"svg": ".svg", "pdf": ".pdf", "png": ".png"}
FORMATS = {**TREE_FORMATS, "itol": "-itol.txt", "zip": "-itol.zip", **PICTURES, "html": ".html"}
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
    decorate: Callable[[Panel], Panel] = lambda panel: panel
    """Adds an analysis's own marks."""

    @cached_property
    def panels(self) -> list[Panel]:
        marked = [
            replace(each, by_loss=held_by_loss(self.dataset, each.tree)) if each.recipe else each
            for each in self.about.value
        ]
        return list(map(self.decorate, composition.panels(marked, self.only, self.selected)))

    def drawing(self) -> str:
        """The SVG without its notes, for a page that shows them itself."""
        return composition.drawing(self.panels, self.scene, self.shape)

    def for_print(self) -> "TreeFigure":
        """At the width that commands use, whatever the window's."""
        return replace(self, scene=replace(self.scene, width=svg.PRINT_WIDTH))

    def write(self, format_: str | None = None, side: int = 0) -> str | bytes:
        """A figure shows all trees; a tree file or iTOL's datasets, the one on that side."""
        format_, dataset, shown = format_ or self.format, self.dataset, self.about.value
        if format_ in PICTURES:
            return picture(self.about.holding(self.drawing()), format_)
        if format_ == "html":
            scores = {t.recipe: inference.scores(dataset, t.recipe) for t in shown if t.recipe}
            notes = [*self.about.warnings, *self.about.notes]
            title = " and ".join(each.title for each in shown)
            return report(dataset, title, self.drawing(), notes, scores, reference_title(dataset))
        tree, colouring = shown[side], self.scene.colouring
        names = {o.id: o.name for o in dataset.organisms} if self.names else None
        if format_ in TREE_FORMATS:
            return write_tree(tree.tree, format_, names=names, support=tree.support)
        tips = tip_labels(tree.tree, names)
        if format_ == "itol":
            return itol.dataset(colouring, tips)
        newick = write_tree(tree.tree, "newick", names=names, support=tree.support)
        return itol.archive(newick, replace(self.scene, labels=False).shown_tracks, tips)


def figure(
    dataset: Dataset,
    method: Shown | None = None,
    against: Shown | None = None,
    *,
    support: int = 0,
    outgroup: Organisms = (),
    colour: str = AUTO,
    heatmap: Heatmap = None,
    top: int = TOP,
    tracks: Tracks = (),
    shape: str = "rectangular",
    collapse: str = AUTO,
    labels: bool = True,
    lengths: bool | None = None,
    only: Organisms = (),
    highlight: Organisms = (),
    format: str = "svg",
    names: bool = False,
    width: int = svg.PRINT_WIDTH,
    **settings: Any,
) -> Result[TreeFigure]:
    """A method's tree or the ``"reference"``, alone or facing another, as SVG text.

    ``colour`` is a rank or a column of the dataset's metadata (``"column:phylum"`` for one that
    is named like a rank). A single tree can carry ``tracks``
    (such columns or ranks, ``"completeness"``, ``"reactions"``) and a ``heatmap``: of given ids,
    or of the ``top`` ``"modules"``, ``"reactions"``, ``"kos"`` or ``"enzymes"`` that differ most.
    Without ``labels``, hundreds of tips fit on a page.

    ``format`` may also be ``pdf``, ``png`` or ``zip`` (for iTOL), which give bytes, or ``html``,
    ``itol`` or a tree file's, in which ``names`` puts full names in place of ids.

    >>> familiar = metaphylo.load(preset="familiar")
    >>> "Methanogenesis" in metaphylo.figure(familiar, heatmap="M00001,M00567", tracks="reactions")
    True
    """
    format, shape = one_of(FORMATS, format, "format"), one_of(composition.SHAPES, shape, "shape")
    scene = replace(
        Scene.of(dataset, width),
        colouring=colouring_of(dataset, colour),
        collapse=one_of([AUTO, NONE, *RANKS], collapse, "rank"),
        found=frozenset(ids_of(dataset, highlight)),
        labels=labels,
    )
    root, part, unshown = ids_of(dataset, outgroup), ids_of(dataset, only), ""
    if format in TREE_FORMATS and (against or heatmap or tracks or part):
        unshown = "A tree file holds one whole tree and no tracks. For a figure, write SVG or PDF."
        heatmap, tracks, part = None, (), []
    beside = tracks_of(dataset.select(part) if part[1:] else dataset, tracks, heatmap, top)
    if against and beside.value:
        raise InputError("Tracks and a heatmap go beside one tree, not between two")
    wanted = [method or default_method(dataset), *([against] if against else [])]
    about = _trees(dataset, wanted, support, root, settings)
    about = about.noting(beside.notes, [*beside.warnings, unshown])
    if lengths is not None:
        about = about.holding([replace(each, lengths=lengths) for each in about.value])
    if any(len(each.tree.node_of.keys() & part) < 2 for each in about.value):
        part = []
    if part:
        shown = f"{len(part):,} of the {len(dataset):,} organisms are shown."
        about = about.noting([f"{shown} Branch colours and support refer to the whole tree."])
    # A strip of the column that colours the tips takes their colours, and shares their legend.
    same = scene.colouring
    drawn = (
        same if isinstance(t, Colouring) and (t.title, t.groups) == (same.title, same.groups) else t
        for t in beside.value
    )
    scene = replace(scene, tracks=tuple(drawn))
    return about.holding(TreeFigure(dataset, about, scene, shape, format, names, part))


def ordination_figure(
    dataset: Dataset,
    method: Method | None = None,
    *,
    colour: str = AUTO,
    format: str = "svg",
    width: int = svg.PRINT_WIDTH,
    **settings: Any,
) -> Result[str | bytes]:
    """The `ordination` as SVG text, or as the bytes of a ``pdf`` or ``png``, coloured like a tree.

    >>> "PCoA 1" in metaphylo.ordination_figure(metaphylo.load(preset="familiar"))
    True
    """
    from metaphylo.api.comparison import ordination

    format = one_of(PICTURES, format, "format")
    scene = replace(Scene.of(dataset, width), colouring=colouring_of(dataset, colour))
    recipe = recipe_of(method or default_method(dataset), **settings)
    points = ordination(dataset, recipe)
    plot = ordination_plot(points.value, recipe.method.title, scene)
    return points.holding(picture(points.holding(plot), format))


def captioned(drawn: Result[str]) -> str:
    """An SVG with its notes below it and its provenance inside."""
    return svg.captioned(drawn.value, [*drawn.warnings, *drawn.notes], drawn.records)


def picture(drawn: Result[str], format_: str) -> str | bytes:
    """The `captioned` SVG in one of the `PICTURES` formats."""
    if format_ == "svg":
        return captioned(drawn)
    return (conversion.to_pdf if format_ == "pdf" else conversion.to_png)(captioned(drawn))


def _trees(
    dataset: Dataset, wanted: list[Shown], support: int, root: list[str], settings: dict[str, Any]
) -> Result[Sequence[AnnotatedTree]]:
    wanted = [each.strip().lower() if isinstance(each, str) else each for each in wanted]
    names = [each for each in wanted if isinstance(each, str) and each != REFERENCE]
    recipes = {recipe.method.name: recipe for recipe in recipes_of(names, **settings)}
    parts: list[Result[AnnotatedTree]] = []
    for given in [_reference(dataset) if each == REFERENCE else each for each in wanted]:
        if isinstance(given, AnnotatedTree):
            parts.append(Result(rooted := given.rooted(root), rooted.notes, rooted.warnings))
        else:
            recipe = recipes[given] if isinstance(given, str) else given
            parts.append(trees.tree(dataset, recipe, support=support, outgroup=root))
    shown = [part.value for part in parts]
    return result(shown, dataset, [each.recipe for each in shown if each.recipe] or None).noting(
        (note for part in parts for note in part.notes),
        (warning for part in parts for warning in part.warnings),
    )


def _reference(dataset: Dataset) -> AnnotatedTree:
    """An unrooted tree's file begins at an arbitrary node, which must not pass for its root."""
    given = AnnotatedTree.reference(dataset)
    return given if given.tree.is_rooted else replace(given, tree=at_midpoint(given.tree))
