"""A trait's known and predicted values, as strips that cannot be taken for each other."""

from typing import Any

from metaphylo.analyses.traits.trait import Trait
from metaphylo.figures.colouring import Colouring, by_column
from metaphylo.figures.trees.tracks import Bars, Track

SURE = 0.8
_COLOURS = {
    "likely yes": "#e8a08c",
    "unsure": "#d9d2b8",
    "likely no": "#7fb2d6",
    "unlike the training genomes": "#8f8f8f",
}


def strips(trait: Trait, organisms: Any) -> list[Track]:
    """If every organism has a value, the second shows what was predicted without its clade."""
    known = f"{trait.title}, known"
    predicted = f"{trait.title}, predicted"
    guessed = organisms.dropna(subset="predicted")
    rest = guessed[guessed["value"].isna()] if guessed["value"].isna().any() else guessed
    if not trait.classes:
        return [Bars(known, dict(trait.values)), Bars(predicted, rest["predicted"].to_dict())]
    yes, unsure, no, unlike = _COLOURS
    calls = {
        id_: unlike if is_unlike else yes if p >= SURE else no if p <= 1 - SURE else unsure
        for id_, p, is_unlike in rest[["probability", "unlike_training"]].itertuples()
    }
    values = {id_: "yes" if value else "no" for id_, value in trait.values.items()}
    return [by_column(known, values), Colouring(predicted, calls, _COLOURS)]
