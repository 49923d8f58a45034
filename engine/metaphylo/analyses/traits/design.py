"""All of a test that does not depend on the trait's values, and the test of one trait on it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metaphylo.analyses.modules.biased import keeping_biased
from metaphylo.analyses.modules.characters import TITLES, Characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.analyses.traits import covariates, predictors
from metaphylo.analyses.traits.association import Association, associate, normal_scores
from metaphylo.analyses.traits.contrasts import Branches
from metaphylo.analyses.traits.covariates import GENOME_SIZE, Column, Covariates
from metaphylo.analyses.traits.origins import Origins, origins, single_step
from metaphylo.errors import InputError
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.trees.tree import Tree

_ORGANISMS_FOR_A_COVARIATE = 3
_NOTHING_CLAIMED = "No finding is claimed, and every p and q is 1."
_SINGLE_ORIGIN = (
    "On this tree the trait has a single origin, so descent and trait cannot be told apart: "
    f"whatever else that clade shares fits as well. {_NOTHING_CLAIMED} Add organisms that gained "
    "or lost it independently, or give a finer tree."
)
_SINGLE_STEP = (
    "Most of this number's variation has a single origin on the tree, where descent and trait "
    "cannot be told apart. That step is set aside, and only the variation on either side of it "
    "is tested."
)


class Outcome(NamedTuple):
    association: Association
    """For each pattern."""
    covariates: Covariates
    origins: Origins | None
    """None for a number."""
    caveat: str
    size_follows_weakly: bool
    """Genome size goes with the trait, but too loosely to be a covariate by default."""
    is_testable: bool


@dataclass(frozen=True, eq=False)
class Design:
    dataset: Dataset
    tree: Tree
    """As it was given. Origins are counted on this."""
    tips: tuple[str, ...]
    """Of the resolved tree. The arrays below have their rows in this order."""
    branches: Branches
    patterns: Shares
    covariates: Covariates
    sizes: Floats | None
    characters: Characters
    """Those that vary enough."""
    pattern_of: Ints
    skipped: int

    def tested(
        self, values: Column, seed: int, simulations: int, genome_size: bool | None = None
    ) -> Outcome:
        trait, on_tree = _column(values, self.tips), _column(values, self.tree.tips)
        known, history, caveat = self.covariates, None, ""
        if len(np.unique(trait)) == 2:
            history = origins(self.tree, on_tree == 1)
        elif (high := single_step(self.tree, on_tree)) is not None:
            step = 1.0 * (trait >= on_tree[high].min())
            known, caveat = known.plus("the step of a single origin", step), _SINGLE_STEP
        follows_weakly = False
        if self.sizes is not None and genome_size is not False:
            tie = covariates.tie(self.branches, trait, self.sizes, known)
            if genome_size or tie.is_close(self.patterns.shape[1]):
                known = known.plus(GENOME_SIZE, self.sizes)
            else:
                follows_weakly = tie.is_clear
        known = known if history else known.with_ranks()
        refusal = _SINGLE_ORIGIN if history and not history.repeated else _confounding(known, trait)
        found = associate(
            self.branches, self.patterns, trait, known.values, seed, 1 if refusal else simulations
        )
        if refusal:
            ones = np.ones(len(found.p))
            found = found._replace(p=ones, q=ones, error=ones * np.nan)
        return Outcome(found, known, history, refusal or caveat, follows_weakly, not refusal)


def design(
    backbone: Backbone,
    ids: Collection[str],
    of: str,
    own: Mapping[str, Sequence[Column]],
    share: float = SHARE,
) -> Design:
    """``own`` has the user's covariates, by name. ``share`` is the rule for having a module."""
    dataset = backbone.dataset.select(ids)
    tree = backbone.resolved.pruned(dataset.ids)
    tested = comparable_characters(keeping_biased(dataset), of, share)
    every, tested = len(tested.ids), tested.only(predictors.varying(tested.values))
    if not tested.ids:
        raise InputError(
            f"These organisms hardly differ in their {TITLES[of]}: none sets "
            f"{predictors.FEWEST_DIFFERING} or more of them apart, so there is nothing to test"
        )
    firsts, pattern_of = predictors.patterns(tested.values)
    rows = np.array([dataset.position[id_] for id_ in tree.tips])
    patterns = predictors.filled(tree, tested.values.T[np.ix_(firsts, rows)].T)

    known = covariates.of_genomes(backbone, tree.tips, of)
    for name, columns in own.items():
        for column in columns:
            known = known.plus(name, normal_scores(_column(column, tree.tips)))
    if own and known.values.shape[1] * _ORGANISMS_FOR_A_COVARIATE > len(dataset):
        raise InputError(
            f"{len(dataset):,} organisms are too few to allow for {known.listed}: use fewer "
            "covariates"
        )
    sizes = covariates.genome_sizes(dataset)
    return Design(
        dataset,
        backbone.tree.pruned(dataset.ids),
        tuple(tree.tips),
        Branches.of(tree),
        patterns,
        known,
        None if sizes is None else sizes[rows],
        tested,
        pattern_of,
        every - len(tested.ids),
    )


def _column(values: Column, tips: Sequence[str]) -> Floats:
    return np.array([values[id_] for id_ in tips], np.float64)


def _confounding(known: Covariates, trait: Floats) -> str:
    if not known.explain(trait) and not known.explain(normal_scores(trait)):
        return ""
    return (
        f"The trait follows {known.listed} exactly, so they cannot be told apart. "
        f"{_NOTHING_CLAIMED}"
    )
