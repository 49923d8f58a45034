"""From a dataset and a trait to the ranked characters."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metaphylo.analyses.modules.characters import TITLES, Characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.phylogeny.annotated_tree import AnnotatedTree
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.analyses.traits import predictors, tables
from metaphylo.analyses.traits.association import SIMULATIONS, associate
from metaphylo.analyses.traits.contrasts import Branches
from metaphylo.analyses.traits.origins import Origins, origins
from metaphylo.analyses.traits.polytomies import resolved
from metaphylo.analyses.traits.trait import Trait
from metaphylo.errors import InputError
from metaphylo.model.arrays import Floats, Ints
from metaphylo.model.dataset import Dataset
from metaphylo.trees.tree import Tree

LEVEL = 0.05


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
    notes: tuple[str, ...]
    caveat: str
    """Why nothing is claimed, if so."""

    @property
    def significant(self) -> int:
        """How many groups have a p of `LEVEL` or less. They are the first."""
        return int(self.table["group"][self.table["p"] <= LEVEL].nunique())


def findings(
    backbone: Backbone, trait: Trait, of: str, seed: int, simulations: int = SIMULATIONS
) -> Findings:
    dataset = backbone.dataset.select(trait.values)
    tree = replace(backbone.tree, lengths=tuple(backbone.lengths.tolist())).pruned(dataset.ids)
    every = comparable_characters(dataset, of)
    tested, kind = every.only(predictors.varying(every.values)), TITLES[of]
    if not tested.ids:
        raise InputError(
            f"These organisms hardly differ in their {kind}: none sets "
            f"{predictors.FEWEST_DIFFERING} or more of them apart, so there is nothing to test"
        )
    firsts, pattern_of = predictors.patterns(tested.values)
    patterns = predictors.filled(tree, tested.values[np.ix_(_rows(dataset, tree), firsts)])
    binary = resolved(tree, patterns)
    place = {id_: row for row, id_ in enumerate(tree.tips)}
    values = np.array([trait.values[id_] for id_ in dataset.ids])
    rows, (covariates, allowed_for) = _rows(dataset, binary), predictors.covariates(dataset)
    patterns = patterns[[place[id_] for id_ in binary.tips]]
    found = associate(
        Branches.of(binary), patterns, values[rows], covariates[rows], seed, simulations
    )

    history = origins(tree, values[_rows(dataset, tree)] == 1) if trait.classes else None
    caveat = _caveat(history, values, covariates, allowed_for)
    groups = np.lexsort([firsts, -found.strength]).argsort()[pattern_of] + 1
    order = np.argsort(groups, kind="stable")
    effect, p = found.effect[pattern_of[order]], found.p[pattern_of[order]]
    ranked = tested.only(order)
    table = tables.table(dataset, ranked, trait, groups[order], effect, p * 0 + 1 if caveat else p)
    notes = [
        _history(history) if history and history.repeated else "",
        f"{len(tested.ids):,} {kind} were tested, in {len(firsts):,} groups of equal pattern. The "
        f"other {len(every.ids) - len(tested.ids):,} hardly differ between these organisms.",
        f"The test allows for each genome's {allowed_for}." if allowed_for else "",
        "Where the tree has more than two branches at a node, the test joins them by the likeness "
        f"of their {kind}. A tree from sequences makes p more reliable."
        if len(binary.parents) - len(tree.parents) > len(dataset) / 10
        else "",
        *every.notes,
    ]
    notes.append(_one_sided(dataset, table[table["p"] <= LEVEL], trait))
    drawn = replace(backbone.annotated, tree=backbone.tree.pruned(dataset.ids))
    return Findings(dataset, drawn, trait, ranked, table, history, tuple(notes), caveat)


def _rows(dataset: Dataset, tree: Tree) -> Ints:
    return np.array([dataset.position[id_] for id_ in tree.tips])


def _caveat(history: Origins | None, values: Floats, covariates: Floats, names: str) -> str:
    """Why nothing can be claimed, if so."""
    if history and not history.repeated:
        return (
            "On this tree the trait has a single origin, so descent and trait cannot be told "
            "apart: whatever else that clade shares fits as well. No finding is claimed, and every "
            "p is 1. Add organisms that gained or lost it independently, or give a finer tree."
        )
    centred = values - values.mean()
    if np.allclose(
        covariates @ np.linalg.lstsq(covariates, centred)[0], centred, 0, 1e-6 * centred.std()
    ):
        return (
            f"The trait follows the genomes' {names} exactly, so the two cannot be told apart. No "
            "finding is claimed, and every p is 1."
        )
    return ""


def _history(history: Origins) -> str:
    gains, losses = history
    return (
        f"In the simplest history on this tree, the trait has {gains:,} "
        f"{'origin' if gains == 1 else 'independent origins'} and {losses:,} "
        f"{'loss' if losses == 1 else 'losses'}."
    )


def _one_sided(dataset: Dataset, significant: pd.DataFrame, trait: Trait) -> str:
    """Without completeness, a small genome and a draft look alike."""
    signs = np.sign(significant.drop_duplicates("group")["effect"])
    if len(signs) < 20 or abs(signs.mean()) < 0.9:
        return ""
    if any(each.completeness is not None for each in dataset.organisms):
        return ""
    sides = (
        ("without the trait", "with the trait")
        if trait.classes
        else ("with low values", "with high values")
    )
    return (
        f"Nearly all findings are things that organisms {sides[int(signs.mean() < 0)]} lack. If "
        "those are drafts, import their completeness: the test then allows for it."
    )
