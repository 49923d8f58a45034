"""What the outcomes of many trials say: tables, curves and one sentence."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from metaphylo.analyses.robustness import kinds
from metaphylo.analyses.robustness.kinds import percent
from metaphylo.analyses.robustness.trials import Outcome
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset
from metaphylo.trees.tree import Tree

SETTINGS = ["method", "kind", "rate"]
SCORES = ["shared_splits", "cousin_similarity", "clade_recovery"]
BAND = (0.1, 0.9)
ROBUST = 0.9


def replicate_table(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    """One row a trial. One that gave no tree has no scores."""
    rows = [
        (each.trial.recipe.method.name, *each.trial[1:], *(getattr(each, s) for s in SCORES))
        for each in outcomes
    ]
    rows.sort(key=lambda row: (list(METHODS).index(str(row[0])), *row[1:4]))
    table = pd.DataFrame(rows, columns=[*SETTINGS, "replicate", *SCORES])
    return table.astype(dict.fromkeys(["rate", *SCORES], float))


def curve(table: pd.DataFrame, along: str, score: str) -> pd.DataFrame:
    """Each method's ``mean``, ``low`` and ``high`` over the replicates.

    A point at which a replicate gave no tree has none: the others alone would flatter the method.
    """
    groups = table.groupby(["method", along], sort=False)[score]
    low, high = map(groups.quantile, BAND)
    points = pd.DataFrame({"mean": groups.mean(), "low": low, "high": high, "count": groups.size()})
    return points[groups.count() == points["count"]].reset_index()


def verdicts(dataset: Dataset, table: pd.DataFrame) -> dict[str, str]:
    """For each method, up to which of the rates tried nine in ten splits survive on average."""
    groups = table[table["rate"] > 0].groupby("method", sort=False)
    return {
        str(method): _verdict(rows, str(method), _errors(dataset, rows)) for method, rows in groups
    }


def steadiest(dataset: Dataset, table: pd.DataFrame) -> str | None:
    """Which of several methods keeps most of its own tree, over all rates."""
    rows = table[table["rate"] > 0]
    kept = rows["shared_splits"].fillna(0).groupby(rows["method"], sort=False).mean()
    if len(kept) < 2:
        return None
    leaders, shares = ranking(kept, ".0%")
    errors = _errors(dataset, rows)
    return f"With {errors}, {leaders} best. Splits kept, averaged over all error rates: {shares}."


def ranking(scores: "pd.Series[float]", format_: str) -> tuple[str, str]:
    """Words such as "RDL does", and all methods' scores. Those that read the same are level."""
    ordered = scores.sort_values(ascending=False, kind="stable")
    shown = {METHODS[str(name)].title: format(score, format_) for name, score in ordered.items()}
    *others, last = (title for title, text in shown.items() if text == next(iter(shown.values())))
    leaders = f"{', '.join(others)} and {last} do" if others else f"{last} does"
    return leaders, ", ".join(map(" ".join, shown.items()))


def _errors(dataset: Dataset, rows: pd.DataFrame) -> str:
    return kinds.title(dataset, rows["kind"].iloc[0]).lower()


def _verdict(rows: pd.DataFrame, method: str, errors: str) -> str:
    means = rows["shared_splits"].fillna(0).groupby(rows["rate"]).mean()
    opening = f"With {errors}, the {METHODS[method].title} tree"
    failing = means[means < ROBUST - 1e-9]
    if failing.empty:
        highest = percent(means.index[-1])
        return f"{opening} keeps nine in ten splits at every rate tried, up to {highest}."
    # Rounded down, so that just under nine in ten does not read as 90%.
    rate, kept = percent(failing.index[0]), f"{min(failing.iloc[0], ROBUST - 0.01):.0%}"
    holding = means.index[means.index < failing.index[0]]
    if holding.empty:
        return f"{opening} keeps only {kept} of its splits at {rate}, the lowest rate tried."
    return (
        f"{opening} keeps nine in ten splits up to an error rate of {percent(holding[-1])}, "
        f"and {kept} of them at {rate}."
    )


def failures(outcomes: Iterable[Outcome]) -> list[str]:
    """For each method that sometimes gave no tree, a sentence that says where and why."""
    failed = sorted((each for each in outcomes if each.problem), key=lambda each: each.trial[1:])
    sentences = []
    for method in METHODS.values():
        if own := [each for each in failed if each.trial.recipe.method == method]:
            counts = Counter(percent(each.trial.rate) for each in own)
            where = ", ".join(f"{count} at {rate}" for rate, count in counts.items())
            sentences.append(
                f"The errors left {method.title} without a tree in some replicates ({where}). "
                f"In the first: {own[0].problem}"
            )
    return sentences


def survival(original: Tree, outcomes: Sequence[Outcome]) -> dict[int, float]:
    """The share of the trials that kept each split. One without a tree kept none."""
    kept = np.zeros(len(original.splits))
    for each in outcomes:
        if each.survived is not None:
            kept += each.survived
    return dict(zip(sorted(original.splits), (kept / len(outcomes)).tolist(), strict=True))


def split_table(original: Tree, outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """Each split by its smaller side, the most fragile first."""
    rows = []
    for split, share in survival(original, outcomes).items():
        below = set(original.tips_below(original.split_nodes[split]))
        side = min(sorted(below), sorted(set(original.tips) - below), key=lambda s: (len(s), s))
        rows.append((share, len(side), ",".join(side)))
    return pd.DataFrame(sorted(rows), columns=["survival", "size", "organisms"])


def organism_table(dataset: Dataset, outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """The mean number of branches that each organism crosses, the most restless first."""
    in_order = sorted(outcomes, key=lambda each: each.trial.replicate)
    crossed = [each.crossed for each in in_order if each.crossed is not None]
    table = pd.DataFrame(
        {
            "organism": dataset.ids,
            "name": [organism.name for organism in dataset.organisms],
            "branches_crossed": np.mean(crossed, axis=0).round(9) if crossed else np.nan,
        }
    )
    return table.sort_values("branches_crossed", ascending=False, kind="stable", ignore_index=True)
