"""How the methods' trees score, and what lies behind them."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd

from metaphylo import memory
from metaphylo.analyses.comparison import signatures, taxa
from metaphylo.analyses.comparison.breakdown import breakdown, module_differences
from metaphylo.analyses.comparison.misfits import misfits as ranked_misfits
from metaphylo.analyses.comparison.pathway_curve import pathway_curve as scores_by_pathways
from metaphylo.analyses.modules.characters import DEFINED, TITLES
from metaphylo.analyses.phylogeny import inference
from metaphylo.api import reporting, trees
from metaphylo.api.arguments import (
    SETTINGS,
    SHARE,
    Data,
    Kind,
    Method,
    Methods,
    ModuleShare,
    OneOrganism,
    Organisms,
    Recipe,
    Reference,
    Seed,
    UsualMethod,
    id_of,
    ids_of,
    kind_of,
    recipe_of,
    recipes_of,
    usual_recipe,
)
from metaphylo.api.datasets import with_reference
from metaphylo.api.job import job
from metaphylo.api.options import Option
from metaphylo.api.reporting import counted
from metaphylo.methods.recipe import applicable
from metaphylo.model.dataset import Dataset
from metaphylo.trees import scores
from metaphylo.trees.formats import from_biopython

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree

_Tree = Annotated["Tree", Option("A tree of Biopython.", python_only=True)]


@job(SETTINGS)
def compare(
    dataset: Data, methods: Methods = None, *, reference: Reference = None, **settings: Any
) -> pd.DataFrame:
    """Each method's scores against the taxonomy, or against a tree of yours.

    A method that does not apply is left out with its reason, unless none applies.

    >>> scores = metaphylo.compare(metaphylo.load(preset="familiar"), ["mmal", "rdl"])
    >>> (scores["clade_recovery"] > scores["shuffled"]).to_dict()
    {'mmal': True, 'rdl': True}
    """
    recipes = recipes_of(methods, **settings)
    scored = dataset if reference is None else with_reference(dataset, reference)
    return reporting.remembered(
        ("compare", scored.digest, *recipes), lambda: _scores(scored, recipes)
    )


def _scores(dataset: Dataset, recipes: list[Recipe]) -> pd.DataFrame:
    inference.require_three(dataset)
    reports, problems = applicable(
        recipes, lambda recipe: reporting.reported(trees.inferred, dataset, recipe, 0, [])[1]
    )
    rows = {recipe.method.name: asdict(inference.scores(dataset, recipe)) for recipe in reports}
    numbers = dict.fromkeys([*scores.SCORES, "robinson_foulds_floor"], float)
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="method")).astype(numbers)
    reporting.compared(dataset, list(reports))
    # One tree that clusters by source is warning enough.
    reporting.warn(*max((each.warnings for each in reports.values()), key=len), *problems)
    reporting.note(*(note for each in reports.values() for note in each.notes))
    if table["clade_recovery"].isna().all():
        reporting.note("The reference makes no split among these organisms, so there is no score.")
        return table[[*numbers, "scored", "pruned"]]
    if pruned := table["pruned"].iloc[0]:
        reporting.note(f"{pruned:,} of the organisms are not in the reference, and are not scored.")
    shares = (f"{r.method.title} {rows[r.method.name]['clade_recovery']:.0%}" for r in reports)
    reporting.answer(f"Share of the reference's clades that each tree has: {', '.join(shares)}.")
    return table[[*numbers, "scored", "pruned"]]


@job()
def score(tree: _Tree, reference: _Tree, *, seed: Seed = 0) -> pd.Series:
    """The scores of one tree against another, on the tips that both have.

    >>> tree = metaphylo.tree(metaphylo.load(preset="green-14"))
    >>> float(metaphylo.score(tree, tree)["clade_recovery"])
    1.0
    """
    found = scores.score(from_biopython(tree), from_biopython(reference), seed)
    return pd.Series(asdict(found), dtype=float)


@job(SETTINGS)
def named_taxa(dataset: Data, methods: Methods = None, **settings: Any) -> pd.DataFrame:
    """For each named taxon, whether each method's tree keeps it whole.

    >>> bool(metaphylo.named_taxa(metaphylo.load(preset="familiar")).loc["Archaea", "rdl"])
    True
    """
    recipes = recipes_of(methods, **settings)
    built, problems = applicable(recipes, lambda recipe: inference.tree(dataset, recipe))
    by_name = {recipe.method.name: tree for recipe, tree in built.items()}
    key = ("named taxa", dataset.digest, *built)
    table = memory.results.remember(key, lambda: taxa.kept_whole(dataset, by_name))
    whole = (f"{each.method.title} {table[each.method.name].sum():,}" for each in built)
    reporting.answer(f"Kept whole, of {counted(len(table), 'taxon', 'taxa')}: {', '.join(whole)}.")
    reporting.compared(dataset, list(built))
    reporting.warn(*problems)
    return table.set_index("taxon")


@job()
def signature(
    dataset: Data,
    clade: Annotated[Organisms, Option("Its organisms: a,b,c or @FILE.", "CLADE")],
    of: Kind = None,
    *,
    module_share: ModuleShare = SHARE,
) -> pd.DataFrame:
    """What is enriched or depleted in a clade, against the other organisms.

    >>> found = metaphylo.signature(metaphylo.load(preset="familiar"), ["syn", "ana"])
    >>> bool(found["name"].str.contains("chlorophyll", case=False).any())
    True
    """
    ids, of = sorted(ids_of(dataset, clade)), kind_of(dataset, of)
    key = ("signature", dataset.digest, of, module_share, *ids)
    found = memory.results.remember(
        key, lambda: signatures.signature(dataset, ids, of, module_share)
    )
    table = found.table
    enriched = (table["change"] == signatures.ENRICHED).sum()
    title = TITLES[of][0].upper() + TITLES[of][1:]
    reporting.answer(f"{title}: {enriched:,} enriched, and {len(table) - enriched:,} depleted.")
    reporting.compared(dataset)
    if found.by_loss and ids[1:]:
        reporting.warn(
            "These are small networks, held together mainly by what they lack. Reduced genomes "
            "attract each other under every method, so this group may not be one of relatives."
        )
    reporting.note(signatures.READING, *found.notes)
    return table


@job(SETTINGS)
def explain(
    dataset: Data,
    first: OneOrganism,
    second: OneOrganism,
    method: UsualMethod = None,
    *,
    of: Annotated[
        str,
        Option("Its parts, or what only one of them has.", "KIND", ("distance", *DEFINED)),
    ] = "distance",
    module_share: ModuleShare = SHARE,
    **settings: Any,
) -> pd.DataFrame:
    """The pathways, compounds, reactions or KOs that two organisms' distance is made of.

    >>> pair = metaphylo.load(organisms="eco,mja")
    >>> metaphylo.explain(pair, "eco", "mja", "rdl").attrs["unit"]
    'compound'
    >>> metaphylo.explain(pair, "eco", "mja", of="modules").loc["M00567", "only_in"]
    'mja'
    """
    recipe = usual_recipe(dataset, method, **settings)
    first, second = id_of(dataset, first), id_of(dataset, second)
    if of in DEFINED:
        table = memory.results.remember(
            ("differences", dataset.digest, first, second, of, module_share),
            lambda: module_differences(dataset, first, second, of, module_share),
        )
        reporting.answer(f"They differ in {counted(len(table), of[:-1])}.")
        reporting.compared(dataset.select([first, second]))
    else:
        key = "breakdown", dataset.digest, recipe, first, second
        table = memory.results.remember(key, lambda: breakdown(dataset, recipe, first, second))
        reporting.answer(f"Their distance has {counted(len(table), 'part')}.")
        reporting.compared(dataset, recipe)
    reporting.note(table.attrs["reading"])
    return table


@job(SETTINGS)
def misfits(
    dataset: Data,
    method: UsualMethod = None,
    top: Annotated[int, Option("How many to list.", least=1)] = 25,
    *,
    module_share: ModuleShare = SHARE,
    **settings: Any,
) -> pd.DataFrame:
    """The organisms whose metabolic neighbours disagree most with their taxonomy.

    >>> len(metaphylo.misfits(metaphylo.load(preset="familiar"), top=2))
    2
    """
    recipe = usual_recipe(dataset, method, **settings)
    key = ("misfits", dataset.digest, recipe, top, module_share)
    table = memory.results.remember(key, lambda: ranked_misfits(dataset, recipe, top, module_share))
    reporting.answer(f"{counted(len(table), 'misfit')}, the worst first.")
    reporting.compared(dataset, recipe)
    return table.set_index("organism")


@job(SETTINGS)
def pathway_curve(
    dataset: Data,
    method: Method = "mmal",
    orders: Annotated[int, Option("Random orders of the pathways.", least=1)] = 10,
    **settings: Any,
) -> pd.DataFrame:
    """The scores of trees on more and more pathways, for each random order.

    >>> curve = metaphylo.pathway_curve(metaphylo.load(preset="green-14"), "jaccard", orders=2)
    >>> curve["order"].unique().tolist()
    [0, 1]
    """
    recipe = recipe_of(method, **settings)
    curve = scores_by_pathways(dataset, recipe, orders)
    reporting.answer(f"The scores of {counted(len(curve), 'tree')}.")
    reporting.compared(dataset, recipe)
    return curve
