"""The papers' published results beside what a dataset gives."""

import re

import pandas as pd

from metaphylo.analyses.phylogeny import inference
from metaphylo.analyses.selection import choosing
from metaphylo.analyses.selection.presets import PRESETS, Preset
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.model.dataset import Dataset

COLUMNS = (
    "preset method organisms found missed untestable published cousin_similarity clade_recovery"
)


def reproduction(dataset: Dataset) -> pd.DataFrame:
    """A row for each of the papers' sets, by that paper's method as it was published."""
    rows = [_row(dataset, preset) for preset in PRESETS.values() if preset.method]
    return pd.DataFrame(rows, columns=COLUMNS.split())


def verdicts(table: pd.DataFrame) -> list[str]:
    """What a `reproduction` says of the papers' groups, and of their scores."""
    return [*map(_on_groups, (rows for _, rows in table.groupby("method"))), _on_scores(table)]


def _on_groups(rows: pd.DataFrame) -> str:
    found, missed, untestable = (
        sum(len(cell.split(";")) for cell in rows[column] if cell)
        for column in ("found", "missed", "untestable")
    )
    method = rows["method"].iloc[0]
    if not found + missed:
        return f"None of the {method} paper's groups can be tested on these organisms."
    return (
        f"Of the {method} paper's groups, {found} of {found + missed} reproduce."
        + f" Another {untestable} cannot be tested: too few members are here." * bool(untestable)
    )


def _on_scores(table: pd.DataFrame) -> str:
    rows = table[(table["published"] != "") & table["cousin_similarity"].notna()]
    if rows.empty:
        return "The published scores cannot be tested on these organisms."
    ours = rows["cousin_similarity"].astype(float).round(2)
    theirs = rows["published"].map(lambda text: float(re.findall(r"\d\.\d+", text)[0]))
    lower = int((ours < theirs).sum())
    return (
        f"The MMAL paper's scores {'do not reproduce' if lower else 'are reached'}: our cousin "
        f"similarities are {ours.min():.2f} to {ours.max():.2f}, against a published "
        f"{theirs.min():.2f} to {theirs.max():.2f}, and lower in {lower} of {len(rows)} sets."
    )


def _row(whole: Dataset, preset: Preset) -> tuple[object, ...]:
    ids, _ = choosing.of_preset(whole, preset)
    dataset, recipe = whole.select(ids), Recipe.of(preset.method, METHODS[preset.method].published)
    start = preset.name, recipe.method.title, f"{len(ids)} of {len(preset.ids)}"
    try:
        tree, scores = inference.tree(dataset, recipe), inference.scores(dataset, recipe)
    except InputError:
        return *start, "", "", "; ".join(preset.groups), preset.published, None, None
    found, missed, untestable = list[str](), list[str](), list[str]()
    for group in preset.groups:
        members = [id_ for id_ in group.split() if id_ in ids]
        if not 2 <= len(members) <= len(ids) - 2:
            untestable.append(group)
        else:
            (found if tree.has_split(members) else missed).append(" ".join(members))
    groups = ("; ".join(each) for each in (found, missed, untestable))
    return *start, *groups, preset.published, scores.cousin_similarity, scores.clade_recovery
