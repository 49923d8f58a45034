"""From a dataset and a trait to the ranked characters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metaphylo.analyses.modules import biased
from metaphylo.analyses.modules.characters import TITLES, Characters
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.analyses.traits import tables
from metaphylo.analyses.traits.association import SIMULATIONS, Association
from metaphylo.analyses.traits.covariates import own_columns
from metaphylo.analyses.traits.design import design
from metaphylo.analyses.traits.origins import Origins
from metaphylo.analyses.traits.trait import Trait, read_trait
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset

LEVEL = 0.05
_LOOSE_SIZE = (
    "Genome size goes loosely with the trait, and is not allowed for. To see which findings hold "
    "among genomes of equal size, allow for it (--genome-size)."
)


@dataclass(frozen=True, eq=False)
class Findings:
    dataset: Dataset
    """The organisms that were tested."""
    tree: AnnotatedTree
    trait: Trait
    characters: Characters
    """Those that were tested, in the order of the table."""
    table: pd.DataFrame
    origins: Origins | None
    """None for a number."""
    is_testable: bool
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    def groups_within_level(self, column: str) -> int:
        """How many groups have a ``p`` or a ``q`` of `LEVEL` or less. They are the first."""
        return int(self.table["group"][self.table[column] <= LEVEL].nunique())

    @property
    def significant(self) -> int:
        return self.groups_within_level("q")


def findings(
    backbone: Backbone,
    asked: str,
    of: str,
    covariates: Sequence[str],
    genome_size: bool | None,
    seed: int,
    share: float,
) -> Findings:
    everyone = backbone.dataset
    trait = read_trait(everyone.metadata, everyone.ids, asked)
    own = {name: own_columns(everyone.select(trait.values), name) for name in covariates}
    lacking = sorted({id_ for each in own.values() for id_ in trait.values.keys() - each[0].keys()})
    if lacking:
        trait = _without(trait, lacking, everyone, asked)

    made = design(backbone, trait.values, of, own, share)
    outcome = made.tested(trait.values, seed, SIMULATIONS, genome_size)
    found = outcome.association
    groups = np.argsort(-found.strength, kind="stable").argsort()[made.pattern_of] + 1
    order = np.argsort(groups, kind="stable")
    ranked, dataset = made.characters.only(order), made.dataset
    by_row = Association(*(each[made.pattern_of[order]] for each in found))
    table = tables.table(dataset, ranked, trait, groups[order], by_row)
    if marked := biased.biased_characters(dataset, of) & {*ranked.ids}:
        table[biased.COLUMN] = table.index.isin(marked)

    history, allowed_for = outcome.origins, outcome.covariates.listed
    notes = (
        _history(history) if history and history.repeated else "",
        f"{len(ranked.ids):,} {TITLES[of]} were tested"
        + f"; {made.skipped:,} others hardly differ between these organisms" * bool(made.skipped)
        + ".",
        f"The test allows for {allowed_for}." if allowed_for else "",
        _LOOSE_SIZE * outcome.size_follows_weakly,
        biased.bias_note(len(marked), TITLES[of]),
        *ranked.notes,
    )
    left_out = f"Left out, because a covariate has no value for them: {some(lacking)}."
    warnings = outcome.caveat, left_out * bool(lacking)
    drawn = replace(backbone.annotated, tree=made.tree)
    return Findings(
        dataset, drawn, trait, ranked, table, history, outcome.is_testable, notes, warnings
    )


def _without(trait: Trait, lacking: Sequence[str], dataset: Dataset, asked: str) -> Trait:
    """Read again, since what remains may be too little to test."""
    kept = sorted(trait.values.keys() - {*lacking})
    try:
        return replace(read_trait(dataset.metadata, kept, asked), left_out=trait.left_out)
    except InputError as error:
        raise InputError(
            f"Only {len(kept):,} organisms have both the trait and the covariates. {error}"
        ) from error


def _history(history: Origins) -> str:
    gains, losses = history
    return (
        f"In the simplest history on this tree, the trait has {gains:,} "
        f"{'origin' if gains == 1 else 'independent origins'} and {losses:,} "
        f"{'loss' if losses == 1 else 'losses'}."
    )
