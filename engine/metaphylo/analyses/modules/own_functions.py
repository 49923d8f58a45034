"""Giving a dataset the user's own functions, once their formulas have been checked against it."""

from dataclasses import replace

import numpy as np

from metaphylo.analyses.modules import formulas
from metaphylo.analyses.modules.completeness import verdicts
from metaphylo.analyses.modules.definitions import Module, functions, own_function
from metaphylo.analyses.modules.readings import Inventory, reading, vocabulary_of
from metaphylo.errors import InputError, some
from metaphylo.model.dataset import Dataset
from metaphylo.model.own_functions import united
from metaphylo.sources import atlas
from metaphylo.sources.side_tables.function_table import FunctionTable


def with_table(dataset: Dataset, table: FunctionTable) -> tuple[Dataset, list[str]]:
    """With warnings. A function replaces an earlier one of its name."""
    if dataset.is_plain:
        raise InputError(f"{table.file}: plain networks have no genes for functions to name")
    parsed = []
    for line, given in table.functions:
        try:
            parsed.append(_checked(dataset, own_function(given)))
        except InputError as error:
            raise InputError(f"{table.file}, line {line}: {error}") from error
    own = united([*dataset.functions, *(given for _, given in table.functions)])
    return replace(dataset, functions=own), _warnings(Inventory.of(dataset), parsed)


def _checked(dataset: Dataset, function: Module) -> Module:
    """Without a vocabulary of the user's own, a word that is no id is a mistake."""
    terms = formulas.terms_in(function.formula, barred=True)
    words = [term for term in terms if vocabulary_of(term) == "families"]
    if "families" in dataset.vocabularies:
        return function
    for word in (each for each in words if each not in dataset.families["pfams"].position):
        folded = word.casefold()
        kos = [ko for ko, own in atlas.ko_symbols().items() if folded in map(str.casefold, own)]
        raise InputError(
            f"the formula of {function.name!r} has {word!r}, which is no KO, EC number, reaction, "
            "module, or family of CAZy, Pfam or COG" + f". Its KO is {' or '.join(kos)}" * bool(kos)
        )
    return function


def _warnings(inventory: Inventory, own: list[Module]) -> list[str]:
    is_undecided = [np.isnan(column).all() for column in verdicts(inventory, own).has.T]
    undecided = [each.name for each, unknown in zip(own, is_undecided, strict=True) if unknown]
    unseen = dict.fromkeys(
        term
        for each in own
        for term in each.kos
        if each.name not in undecided
        and not any(
            inventory.holders(reading(each, annotation).showing.get(term, ())).any()
            for annotation in inventory.annotations
        )
    )
    replaced = [each.id for each in own if each.id in functions()]
    sentences = {
        f"These data cannot decide {some(undecided)}: they lack ids of that kind": undecided,
        f"No organism shows {some(unseen, 10)}": unseen,
        f"Your {some(replaced)} stands in place of the built-in function": replaced,
    }
    return [sentence for sentence, subjects in sentences.items() if subjects]
