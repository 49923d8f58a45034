from metaphylo.analyses.comparison.pathway_curve import (
    pathway_curve,
    pathway_order,
    tree_on_pathways,
)
from metaphylo.analyses.phylogeny import inference
from metaphylo.methods.recipe import Recipe
from tests.builders import random_dataset


def test_the_curve_ends_at_the_whole_tree_and_a_point_can_be_rebuilt():
    dataset, recipe = random_dataset(8, organisms=12, pathways=6), Recipe.of("mmal")
    curve = pathway_curve(dataset, recipe, 3)
    assert sorted(set(curve["pathways"])) == [1, 2, 3, 4, 5, 6]
    ends = curve[curve["pathways"] == 6]["cousin_similarity"]
    assert ends.tolist() == [inference.scores(dataset, recipe).cousin_similarity] * 3
    orders = [pathway_order(dataset, 0, order) for order in range(3)]
    assert orders[0] != orders[1]
    assert tree_on_pathways(dataset, recipe, orders[2]) == inference.tree(dataset, recipe)
