"""How the methods' trees score, and what lies behind them."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.comparison import misfits as misplaced
from metaphylo.analyses.comparison import pathway_curve as curves
from metaphylo.analyses.comparison import signatures, taxa
from metaphylo.analyses.comparison.ordination import principal_coordinates
from metaphylo.analyses.phylogeny import inference
from metaphylo.api import datasets, trees
from metaphylo.api.arguments import (
    Method,
    Methods,
    Organisms,
    ids_of,
    recipe_of,
    recipes_of,
)
from metaphylo.api.results import Result, result
from metaphylo.errors import at_least, one_of
from metaphylo.methods.recipe import applicable, default_method
from metaphylo.model.dataset import Dataset
from metaphylo.trees import scores
from metaphylo.trees.formats import from_biopython


def compare(
    dataset: Dataset, methods: Methods = None, *, reference: Any = None, **settings: Any
) -> Result[pd.DataFrame]:
    """Each method's scores against the taxonomy, or against a ``reference`` tree of yours.

    A method that does not apply is left out with its reason, unless none applies.

    >>> scores = metaphylo.compare(metaphylo.load(preset="familiar"), ["mmal", "rdl"])
    >>> (scores["clade_recovery"] > scores["shuffled"]).to_dict()
    {'mmal': True, 'rdl': True}
    """
    recipes = recipes_of(methods, **settings)
    matched = Result(dataset) if reference is None else datasets.with_reference(dataset, reference)
    dataset = matched.value

    def scored() -> Result[pd.DataFrame]:
        inference.require_three(dataset)
        built, problems = applicable(recipes, lambda recipe: trees.tree(dataset, recipe))
        rows = {recipe.method.name: asdict(inference.scores(dataset, recipe)) for recipe in built}
        numbers = dict.fromkeys([*scores.SCORES, "robinson_foulds_floor"], float)
        table = pd.DataFrame(rows.values(), pd.Index(rows, name="method")).astype(numbers)
        notes = [note for each in built.values() for note in each.notes]
        if table["clade_recovery"].isna().all():
            notes.append(
                "The reference makes no split among these organisms, so there is no score."
            )
        elif pruned := table["pruned"].iloc[0]:
            notes.append(
                f"{pruned:,} of the organisms are not in the reference, and are not scored."
            )
        # One tree that clusters by source is warning enough.
        first = max((each.warnings for each in built.values()), key=len)
        found = result(table[[*numbers, "scored", "pruned"]], dataset, list(built))
        return found.noting(notes, [*first, *problems])

    found = memory.results.remember(("compare", dataset.digest, *recipes), scored)
    return found.noting(matched.notes, matched.warnings)


def score(tree: Any, reference: Any, *, seed: int = 0) -> pd.Series:
    """The scores of one ``Bio.Phylo`` tree against another, on the tips that both have.

    >>> tree = metaphylo.tree(metaphylo.load(preset="green-14"))
    >>> float(metaphylo.score(tree, tree)["clade_recovery"])
    1.0
    """
    found = scores.score(from_biopython(tree), from_biopython(reference), seed)
    return pd.Series(asdict(found), dtype=float)


def named_taxa(dataset: Dataset, methods: Methods = None, **settings: Any) -> Result[pd.DataFrame]:
    """For each named taxon, whether each method's tree keeps it whole.

    >>> bool(metaphylo.named_taxa(metaphylo.load(preset="familiar")).loc["Archaea", "rdl"])
    True
    """
    recipes = recipes_of(methods, **settings)
    built, problems = applicable(recipes, lambda recipe: inference.tree(dataset, recipe))
    by_name = {recipe.method.name: tree for recipe, tree in built.items()}
    key = ("named taxa", dataset.digest, *built)
    table = memory.results.remember(key, lambda: taxa.kept_whole(dataset, by_name))
    return result(table.set_index("taxon"), dataset, list(built)).noting(warnings=problems)


def signature(dataset: Dataset, clade: Organisms, of: str = "reactions") -> Result[pd.DataFrame]:
    """The ``reactions`` or ``modules`` that are enriched or depleted in a clade, against the rest.

    >>> found = metaphylo.signature(metaphylo.load(preset="familiar"), ["syn", "ana"])
    >>> bool(found["name"].str.contains("chlorophyll", case=False).any())
    True
    """
    ids, of = sorted(ids_of(dataset, clade)), one_of(["reactions", "modules"], of, "table")
    key = ("signature", dataset.digest, *ids)
    found = memory.results.remember(key, lambda: signatures.signature(dataset, ids))
    by_loss = (
        "These are small networks, held together mainly by what they lack. Reduced genomes "
        "attract each other under every method, so this group may not be one of relatives."
    )
    table = getattr(found, of).set_index(of.removesuffix("s"))
    return result(table, dataset).noting(warnings=[by_loss] * (found.by_loss and len(ids) > 1))


def misfits(
    dataset: Dataset, method: Method | None = None, top: int = 25, **settings: Any
) -> Result[pd.DataFrame]:
    """The organisms whose metabolic neighbours disagree most with their taxonomy.

    >>> len(metaphylo.misfits(metaphylo.load(preset="familiar"), top=2))
    2
    """
    recipe = recipe_of(method or default_method(dataset), **settings)
    key = ("misfits", dataset.digest, recipe, at_least(1, top, "The number of misfits"))
    table = memory.results.remember(key, lambda: misplaced.misfits(dataset, recipe, top))
    return result(table.set_index("organism"), dataset, recipe)


def pathway_curve(
    dataset: Dataset, method: Method = "mmal", orders: int = 10, **settings: Any
) -> Result[pd.DataFrame]:
    """The scores of trees on more and more pathways, for each random order.

    >>> curve = metaphylo.pathway_curve(metaphylo.load(preset="green-14"), "jaccard", orders=2)
    >>> curve["order"].unique().tolist()
    [0, 1]
    """
    recipe = recipe_of(method, **settings)
    curve = curves.pathway_curve(dataset, recipe, at_least(1, orders, "The number of orders"))
    return result(curve, dataset, recipe)


def ordination(
    dataset: Dataset, method: Method | None = None, **settings: Any
) -> Result[pd.DataFrame]:
    """Each organism's place on the first two principal coordinates (PCoA) of the distances.

    >>> list(metaphylo.ordination(metaphylo.load(preset="familiar")))
    ['name', 'pcoa1', 'pcoa2']
    """
    inference.require_three(dataset)
    recipe = recipe_of(method or default_method(dataset), **settings)
    matrix = trees.distances(dataset, recipe)
    points, shares = memory.results.remember(
        ("ordination", dataset.digest, recipe), lambda: principal_coordinates(matrix.value)
    )
    table = pd.DataFrame(points, pd.Index(dataset.ids, name="organism"), ["pcoa1", "pcoa2"])
    table.insert(0, "name", [organism.name for organism in dataset.organisms])
    table.attrs["explained"] = shares
    note = f"The two axes hold {shares[0]:.0%} and {shares[1]:.0%} of the variation."
    return matrix.holding(table).noting([note])
