"""A flat map of the distances (PCoA)."""

from dataclasses import replace
from typing import Annotated, Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.comparison.ordination import principal_coordinates
from metaphylo.analyses.phylogeny import inference
from metaphylo.api import reporting, trees
from metaphylo.api.arguments import SETTINGS, Data, Recipe, UsualMethod, usual_recipe
from metaphylo.api.figures import Colour
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.pictures import PRINT_WIDTH, Figure, Format, Width, figure_job, picture
from metaphylo.api.tracks import colouring_of
from metaphylo.errors import InputError
from metaphylo.figures.ordination import ordination_plot
from metaphylo.figures.trees import Scene
from metaphylo.figures.trees.scene import AUTO
from metaphylo.model.dataset import Dataset


@job(SETTINGS)
def ordination(
    dataset: Annotated[
        Dataset | pd.DataFrame, Option("The organisms, or a matrix of distances.", python_only=True)
    ],
    method: UsualMethod = None,
    **settings: Any,
) -> pd.DataFrame:
    """Each organism's place on the first two principal coordinates (PCoA) of the distances.

    >>> list(metaphylo.ordination(metaphylo.load(preset="familiar")))
    ['name', 'pcoa1', 'pcoa2']
    """
    if isinstance(dataset, Dataset):
        inference.require_three(dataset)
        recipe = usual_recipe(dataset, method, **settings)
        found, names = inference.distances(dataset, recipe), [o.name for o in dataset.organisms]
        key = "ordination", dataset.digest, recipe
        points, shares = memory.results.remember(key, lambda: principal_coordinates(found))
        reporting.compared(dataset, recipe)
        reporting.note(*found.notes)
    elif method or settings or len(dataset) < 3:
        raise InputError("The ordination of a matrix takes no method, and three or more rows")
    else:
        found = trees.distances_of(dataset)
        (points, shares), names = principal_coordinates(found), list(found.ids)
    table = pd.DataFrame(points, pd.Index(found.ids, name="organism"), ["pcoa1", "pcoa2"])
    table.insert(0, "name", names)
    table.attrs["explained"] = shares
    reporting.note(f"The two axes hold {shares[0]:.0%} and {shares[1]:.0%} of the variation.")
    reporting.answer(f"A map of {len(table):,} organisms.")
    return table


@figure_job(SETTINGS)
def ordination_figure(
    dataset: Data,
    method: Annotated[
        str | Recipe | pd.DataFrame | None, Option("A method, or a matrix of distances.", "NAME")
    ] = None,
    *,
    colour: Colour = AUTO,
    format: Format = "svg",
    width: Width = PRINT_WIDTH,
    **settings: Any,
) -> Figure | bytes:
    """The `ordination` of a method's distances, or of a matrix of them, coloured like a tree.

    >>> "PCoA 1" in metaphylo.ordination_figure(metaphylo.load(preset="familiar"))
    True
    """
    scene = replace(Scene.of(dataset, width), colouring=colouring_of(dataset, colour))
    if isinstance(method, pd.DataFrame):
        recipe = trees.recipe_behind(method)
        points = ordination(method, **settings).rename(index=lambda name: dataset.organism(name).id)
    else:
        points = ordination(dataset, recipe := usual_recipe(dataset, method, **settings))
    return picture(
        ordination_plot(points, recipe.method.title if recipe else "your", scene), format
    )
