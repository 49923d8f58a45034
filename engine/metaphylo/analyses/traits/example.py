"""A few well-known traits of some atlas organisms, to try the test on. They are model-labelled."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from metaphylo.model.dataset import Dataset

PRESET = "traits"
NOTE = (
    "The example's traits are model-labelled: a language model wrote them from memory, and nobody "
    "has checked them against the literature."
)


@cache
def _table() -> dict[str, dict[str, str]]:
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines if not line.startswith("#"))
    # The last column names the organism for a reader of the file.
    return {header[n]: {row[0]: row[n] for row in rows} for n in range(1, len(header) - 1)}


def example_ids() -> list[str]:
    return list(next(iter(_table().values())))


def with_example(dataset: "Dataset", preset: str = PRESET) -> "Dataset":
    """With the example's columns beside its own, if this preset is the example's."""
    if preset != PRESET:
        return dataset
    columns = {
        title: {id_: text for id_, text in cells.items() if id_ in dataset.position}
        for title, cells in _table().items()
    }
    return replace(dataset, metadata={**columns, **dataset.metadata})


def is_example(column: str, cells: Mapping[str, str]) -> bool:
    labels = _table().get(column, {})
    return all(labels.get(id_) == text for id_, text in cells.items() if text)
