"""From a dataset and a trait to a prediction for every organism."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from metaphylo import jobs
from metaphylo.analyses.modules.characters import TITLES, Characters
from metaphylo.analyses.modules.comparable import comparable_characters
from metaphylo.analyses.modules.completeness import SHARE
from metaphylo.analyses.modules.formulas import Shares
from metaphylo.analyses.phylogeny.backbone import Backbone
from metaphylo.analyses.prediction import clades
from metaphylo.analyses.prediction.accuracy import Accuracy, accuracy
from metaphylo.analyses.prediction.models import Line
from metaphylo.analyses.prediction.training import Examples, trained
from metaphylo.analyses.traits.trait import Trait
from metaphylo.errors import InputError
from metaphylo.model.arrays import Bools, Floats
from metaphylo.model.dataset import Dataset

FEWEST_EXAMPLES = 20
MOST_EXAMPLES = 3000
"""More hardly improve a linear model. They are taken evenly along the tree."""
USUAL = 0.975
"""A genome is unlike the examples if it is stranger to them than this share of unseen ones."""
INTERVAL = 0.9
DIGITS = 4
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Prediction:
    trait: Trait
    examples: int
    mean: float
    """Among the examples. Of a class, it is the probability from which the trait is called."""
    organisms: pd.DataFrame
    characters: pd.DataFrame
    """Those that the model rests on, the weightiest first."""
    accuracy: Accuracy
    notes: tuple[str, ...]


def prediction(
    dataset: Dataset, backbone: Backbone, trait: Trait, of: str, seed: int, share: float = SHARE
) -> Prediction:
    """``backbone`` need only hold the organisms that have a value."""
    found = comparable_characters(dataset, of, share)
    is_blank = np.asarray(np.isnan(found.values).all(axis=1))
    is_known = dict(zip(found.organisms, ~is_blank, strict=True))
    ids = _examples([id_ for id_ in backbone.tree.tips if is_known[id_]], trait, seed)
    tree = replace(backbone.tree, lengths=tuple(backbone.lengths.tolist())).pruned(ids)
    rows = np.array([dataset.position[id_] for id_ in tree.tips])
    values, is_class = np.array([trait.values[id_] for id_ in tree.tips]), bool(trait.classes)
    usual = _frequencies(own := found.values[rows])
    if not ((usual > 0) & (usual < 1)).any():
        raise InputError(f"The organisms with a value do not differ in their {TITLES[of]}")
    seen = np.array([each.share_seen for each in dataset.organisms], np.float32)
    own = _expected(own, seen[rows], usual)

    groups = clades.clades_of(tree)
    folds = clades.folds_of(
        groups, (values if is_class else values > np.median(values)).astype(int)
    )
    model, unseen = trained(Examples(own, values, folds, is_class))
    cuts = range(_ROWS_AT_ONCE, len(dataset), _ROWS_AT_ONCE)
    tiles = list(zip(np.split(found.values, cuts), np.split(seen, cuts), strict=True))
    results = jobs.run(_judged, (model, usual, own), tiles, "Predicting", on_cluster=True)
    scores, strangeness = (np.concatenate(each, dtype=float) for each in zip(*results, strict=True))
    scores[rows] = unseen
    scores[is_blank] = np.nan
    held_out = [_strangeness(own[folds == fold], own[folds != fold]) for fold in np.unique(folds)]
    is_unlike = (strangeness > np.quantile(np.vstack(held_out), USUAL, axis=0) + 1e-4).any(axis=1)
    guesses = unseen
    if is_class:  # called from its share among the examples, so that a rare class is found too
        shares = np.full(len(dataset), values.mean())
        shares[rows] = [values[folds != fold].mean() for fold in folds]
        calls = expit(scores) > shares + 1e-6
        table, guesses = _classes(dataset, trait, expit(scores), calls), calls[rows].astype(float)
    else:
        table = _numbers(dataset, trait, scores, values - unseen)
    names = [each.name for each in dataset.organisms]
    # In a polytomy, the nearest relative would be whichever has the shortest branch.
    finest = backbone.resolved.pruned(ids)
    order = pd.Index(tree.tips).get_indexer(list(finest.tips))
    tested = values[order], guesses[order], folds[order]
    return Prediction(
        trait,
        len(rows),
        float(values.mean()),
        table.assign(unlike_training=is_unlike, name=names),
        _characters(found, model.weights, own),
        accuracy(finest, *tested, int(groups.max()) + 1, is_class),
        found.notes,
    )


def _examples(tips: list[str], trait: Trait, seed: int) -> list[str]:
    ids = [id_ for id_ in tips if id_ in trait.values]
    if len(ids) < FEWEST_EXAMPLES:
        raise InputError(
            f"A prediction needs at least {FEWEST_EXAMPLES} organisms in the tree that have a "
            f"value, and there are {len(ids)}"
        )
    kinds = [[i for i in ids if trait.values[i] == value] for value in (0, 1)]
    parts, start = kinds if trait.classes else [ids], np.random.default_rng(seed).random()
    steps = [max(1, len(ids) / MOST_EXAMPLES)] * len(parts)
    return [
        part[int(place)]
        for part, step in zip(parts, steps, strict=True)
        for place in np.arange(start * (step - 1), len(part), step)
    ]


def _frequencies(values: Shares) -> Shares:
    known = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    return (np.nansum(values, axis=0) / known).astype(np.float32)


def _expected(values: Shares, seen: Shares, usual: Shares) -> Shares:
    """What a draft lacks, it may still have: as likely as its completeness and the others say."""
    missed = usual * (1 - seen[:, None])
    hidden = missed / np.maximum(missed + 1 - usual, 1e-6)
    return np.where(np.isnan(values), usual, values + (1 - values) * hidden)


def _judged(
    learnt: tuple[Line, Shares, Shares], genomes: tuple[Shares, Shares]
) -> tuple[Floats, Floats]:
    """The scores and the strangeness of some genomes, from their values and completeness."""
    model, usual, examples = learnt
    expected = _expected(*genomes, usual)
    return model(expected), _strangeness(expected, examples)


def _strangeness(some: Shares, examples: Shares) -> Floats:
    """Jaccard's distance to the nearest example, and the share of genes that no example has.

    The first alone would pass anything where the examples include a few tiny genomes.
    """
    shared, sizes = some @ examples.T, np.square(some).sum(axis=1)
    either = sizes[:, None] + np.einsum("oc,oc->o", examples, examples) - shared
    new = some @ (examples.max(axis=0) < 1).astype(np.float32)
    nearest = (shared / np.maximum(either, 1e-6)).max(axis=1)
    return np.column_stack([1 - nearest, new / np.maximum(sizes, 1)])


def _known(dataset: Dataset, trait: Trait) -> pd.Series:
    return pd.Series(trait.values, dtype=float).reindex(dataset.ids).rename_axis("organism")


def _classes(dataset: Dataset, trait: Trait, probabilities: Floats, calls: Bools) -> pd.DataFrame:
    table = pd.DataFrame({"value": _known(dataset, trait), "predicted": calls}).astype("Int64")
    table.loc[np.isnan(probabilities), "predicted"] = None
    return table.assign(probability=probabilities.round(3).clip(0.001, 0.999))


def _numbers(dataset: Dataset, trait: Trait, scores: Floats, errors: Floats) -> pd.DataFrame:
    low, high = np.quantile(errors, [(1 - INTERVAL) / 2, (1 + INTERVAL) / 2])
    table = pd.DataFrame({"value": _known(dataset, trait), "predicted": _rounded(scores)})
    return table.assign(
        probability=np.nan, low=_rounded(scores + low), high=_rounded(scores + high)
    )


def _characters(found: Characters, weights: Shares, examples: Shares) -> pd.DataFrame:
    importance = np.abs(weights) * examples.std(axis=0)
    order = np.argsort(-importance, kind="stable")[: np.count_nonzero(importance > 1e-6)]
    columns = {
        "name": [found.names[column] for column in order],
        "weight": _rounded(weights[order]),
        "share": _rounded(importance[order] / importance.sum()),
    }
    return pd.DataFrame(columns, pd.Index([found.ids[column] for column in order], name="id"))


def _rounded(values: Floats | Shares) -> list[float]:
    """The last digits depend on the machine."""
    return [float(f"{value:.{DIGITS}g}") for value in values]
