"""MMAL's side of conservation: one pathway aligned across the organisms, and cut into modules."""

import pandas as pd

from metaphylo.methods import mmal
from metaphylo.methods.recipe import Recipe
from metaphylo.model.dataset import Dataset


def maps(dataset: Dataset, recipe: Recipe) -> dict[str, str]:
    """The titles of the maps on which any of the organisms has a reaction, in their order."""
    names = dataset.catalogue.pathway_names
    titles = {id_: f"{names.get(id_, 'Map')} ({id_})" for id_ in recipe.view(dataset).pathways}
    return dict(sorted(titles.items(), key=lambda item: item[1].casefold()))


def alignment(dataset: Dataset, pathway: str, recipe: Recipe) -> mmal.Alignment:
    return mmal.align(recipe.view(dataset), pathway, recipe.seed, **dict(recipe.options))


def table(aligned: mmal.Alignment) -> pd.DataFrame:
    """A row for each composite node: its module, and each organism's reaction there, if any."""
    nodes = pd.DataFrame({"module": aligned.modules + 1, "node": aligned.nodes})
    matches = pd.DataFrame({id_: aligned.matched(id_) for id_ in aligned.ids})
    order = nodes.sort_values("module", kind="stable").index
    return pd.concat([nodes, matches], axis=1).loc[order].reset_index(drop=True)
