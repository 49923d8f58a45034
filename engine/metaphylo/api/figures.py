"""Trees as figures and files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias, Union

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.losses import held_by_loss
from metaphylo.analyses.phylogeny.reference import reference_title
from metaphylo.api import reporting, trees
from metaphylo.api.arguments import (
    SETTINGS,
    SHARE,
    Data,
    ModuleShare,
    Organisms,
    Outgroup,
    Recipe,
    ids_of,
    is_tree,
    recipes_of,
)
from metaphylo.api.options import Option, options_of
from metaphylo.api.pictures import PICTURES, PRINT_WIDTH, Figure, Width, figure_job, picture
from metaphylo.api.tracks import TOP, Heatmap, Tracks, colouring_of, tracks_of
from metaphylo.errors import InputError
from metaphylo.figures.colouring import Colouring
from metaphylo.figures.report import report
from metaphylo.figures.trees import Panel, Scene, composition, itol
from metaphylo.figures.trees.scene import AUTO as AUTO
from metaphylo.figures.trees.scene import NONE as NONE
from metaphylo.methods.recipe import default_method
from metaphylo.model.dataset import Dataset
from metaphylo.model.taxonomy import RANKS as RANKS
from metaphylo.trees.formats import TREE_FORMATS, tip_labels, write_tree
from metaphylo.trees.rooting import at_midpoint

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree

FORMATS = (*TREE_FORMATS, *PICTURES, "html", "itol", "zip")
REFERENCE = "reference"


class Painted(NamedTuple):
    """An analysis's tree, and what adds the analysis's own marks."""

    subject: AnnotatedTree
    paint: Callable[[Panel], Panel]


Shown: TypeAlias = Union[str, Recipe, "Tree", AnnotatedTree, Painted, None]
Colour = Annotated[
    str, Option("Figures: a rank, or a column of the metadata (column:phylum if alike).", "NAME")
]


@figure_job(SETTINGS, formats=FORMATS)
def figure(
    dataset: Data,
    method: Annotated[
        Shown,
        Option(
            "A method, or 'reference'; in Python also a tree. Default: weighted, or rdl for plain "
            "networks.",
            "NAME",
        ),
    ] = None,
    against: Annotated[Shown, Option("Figures: a second tree, to face the first.", "NAME")] = None,
    *,
    support: trees.Support = 0,
    outgroup: Outgroup = (),
    names: Annotated[bool, Option("Tree files: full names as tips, in place of ids.")] = False,
    colour: Colour = AUTO,
    heatmap: Annotated[
        Heatmap,
        Option(
            "Figures: modules, reactions, kos or enzymes; or ids and genes: M00001,nifH.", "KIND"
        ),
    ] = None,
    top: Annotated[
        int, Option("Figures: how many of that kind, those that differ most first.", least=1)
    ] = TOP,
    module_share: ModuleShare = SHARE,
    tracks: Annotated[
        Tracks,
        Option("Figures: strips and bars for metadata, ranks, completeness, reactions.", "A,B"),
    ] = (),
    shape: Annotated[str, Option("Figures: the tree's shape.", "SHAPE", composition.SHAPES)] = (
        "rectangular"
    ),
    collapse: Annotated[
        str, Option("Figures: which clades to draw as one.", "RANK", (AUTO, NONE, *RANKS))
    ] = AUTO,
    labels: Annotated[bool, Option("Figures: name the tips. Without, hundreds fit a page.")] = True,
    lengths: Annotated[bool | None, Option("Figures: draw branch lengths.")] = None,
    only: Annotated[Organisms, Option("Figures: show only these organisms.", "IDS")] = (),
    highlight: Annotated[Organisms, Option("Figures: mark these organisms.", "IDS")] = (),
    clade: Annotated[Organisms, Option("Figures: mark the clade of just these.", "IDS")] = (),
    format: Annotated[str, Option("What to give in place of a figure.", "FORMAT", FORMATS)] = "svg",
    width: Width = PRINT_WIDTH,
    **settings: Any,
) -> Figure | str | bytes:
    """A tree, alone with its tracks and heatmap, or facing another.

    The formats ``pdf``, ``png`` and ``zip`` (for iTOL) give bytes.

    >>> familiar = metaphylo.load(preset="familiar")
    >>> "Methanogenesis" in metaphylo.figure(familiar, heatmap="M00001,M00567", tracks="reactions")
    True
    """
    scene = replace(
        Scene.of(dataset, width),
        colouring=colouring_of(dataset, colour),
        collapse=collapse,
        found=frozenset(ids_of(dataset, highlight)),
        labels=labels,
    )
    root, part, unshown = ids_of(dataset, outgroup), ids_of(dataset, only), ""
    if format in TREE_FORMATS and (against or heatmap or tracks or part):
        unshown = "A tree file holds one whole tree and no tracks. For a figure, write SVG or PDF."
        heatmap, tracks, part = None, (), []
    beside, said = reporting.reported(
        tracks_of, dataset.select(part) if part[1:] else dataset, tracks, heatmap, top, module_share
    )
    if against and beside:
        raise InputError("Tracks and a heatmap go beside one tree, not between two")
    wanted = [method or default_method(dataset), *([against] if against else [])]
    shown = _trees(dataset, wanted, support, root, settings)
    reporting.warn(*said.warnings, unshown)
    reporting.caption(*said.notes)
    if lengths is not None:
        shown = [replace(each, lengths=lengths) for each in shown]
    if any(len(each.tree.node_of.keys() & part) < 2 for each in shown):
        part = []
    if part:
        reporting.caption(
            f"{len(part):,} of the {len(dataset):,} organisms are shown. Branch colours and "
            "support refer to the whole tree."
        )
    # A strip of the column that colours the tips takes their colours, and shares their legend.
    same = scene.colouring
    drawn = (same if _repeats(each, same) else each for each in beside)
    scene = replace(scene, tracks=tuple(drawn))
    if format not in (*PICTURES, "html"):
        return _tree_file(dataset, shown[0], scene, format, names)

    marked = [
        replace(each, by_loss=held_by_loss(dataset, each.tree)) if each.recipe else each
        for each in shown
    ]
    panels = composition.panels(marked, part, ids_of(dataset, clade))
    if isinstance(method, Painted):
        panels = list(map(method.paint, panels))
    if against:
        reporting.answer(composition.agreement(shown, panels))
    drawing = composition.drawing(panels, scene, shape)
    if format == "html":
        return _web_page(dataset, shown, drawing)
    return picture(drawing, format, [panel.tree for panel in panels])


LOOK = options_of(
    figure,
    *("colour", "heatmap", "top", "tracks", "shape", "collapse", "labels", "lengths"),
    *("clade", "width"),
)
"""The options that the figure of an analysis passes on."""


def of_analysis(
    dataset: Dataset,
    subject: AnnotatedTree,
    paint: Callable[[Panel], Panel] = lambda panel: panel,
    format: str = "svg",
    **look: Any,
) -> Figure | str | bytes:
    """A `figure` that carries the notes and the provenance of the job that asks for it."""
    format = options_of(figure)["format"].checked(format)
    with reporting.listening() as said:
        drawn = figure(
            dataset, Painted(subject, paint), format="svg" if format in PICTURES else format, **look
        )
    reporting.warn(*said.warnings)
    reporting.caption(*(each for each in said.notes if each not in subject.notes))
    reporting.note(*said.notes)
    return picture(drawn.drawing, format, drawn.trees) if isinstance(drawn, Figure) else drawn


def _repeats(track: object, colouring: Colouring) -> bool:
    """The title alone does not tell: a column may be named like a rank."""
    if not isinstance(track, Colouring) or track.title != colouring.title:
        return False
    return track.groups.items() <= colouring.groups.items()


def _trees(
    dataset: Dataset, wanted: list[Any], support: int, root: list[str], settings: dict[str, Any]
) -> list[AnnotatedTree]:
    wanted = [each.strip().lower() if isinstance(each, str) else each for each in wanted]
    names = [each for each in wanted if isinstance(each, str) and each != REFERENCE]
    recipes = {recipe.method.name: recipe for recipe in recipes_of(names, **settings)}
    shown = []
    for given in wanted:
        if isinstance(given, str | Recipe) and given != REFERENCE:
            recipe = recipes[given] if isinstance(given, str) else given
            shown.append(trees.inferred(dataset, recipe, support, root))
        else:
            shown.append(_finished(dataset, given).rooted(root))
            reporting.warn(*shown[-1].warnings)
            reporting.note(*shown[-1].notes)
            reporting.answer(f"{shown[-1].title}, with {len(shown[-1].tree.tips):,} organisms.")
    reporting.compared(dataset, [each.recipe for each in shown if each.recipe] or None)
    return shown


def _finished(dataset: Dataset, given: Any) -> AnnotatedTree:
    """An unrooted tree's file begins at an arbitrary node, which must not pass for its root."""
    if isinstance(given, AnnotatedTree | Painted):
        return given.subject if isinstance(given, Painted) else given
    if given != REFERENCE and not is_tree(given):
        raise InputError(f"A figure shows a method's name or a tree, not a {type(given).__name__}")
    own = trees.given_tree(dataset, given) if is_tree(given) else AnnotatedTree.reference(dataset)
    return own if own.tree.is_rooted else replace(own, tree=at_midpoint(own.tree))


def _tree_file(
    dataset: Dataset, shown: AnnotatedTree, scene: Scene, format_: str, names: bool
) -> str | bytes:
    named = {each.id: each.name for each in dataset.organisms} if names else None
    if format_ in TREE_FORMATS:
        return write_tree(shown.tree, format_, names=named, support=shown.support)
    tips = tip_labels(shown.tree, named)
    if format_ == "itol":
        return itol.dataset(scene.colouring, tips)
    newick = write_tree(shown.tree, "newick", names=named, support=shown.support)
    return itol.archive(newick, replace(scene, labels=False).shown_tracks, tips)


def _web_page(dataset: Dataset, shown: Sequence[AnnotatedTree], drawing: str) -> str:
    scores = {each.recipe: inference.scores(dataset, each.recipe) for each in shown if each.recipe}
    title, notes = " and ".join(each.title for each in shown), reporting.listener.get().sentences
    return report(dataset, title, drawing, list(notes), scores, reference_title(dataset))
