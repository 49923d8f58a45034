"""A history as tables. ``nodes`` limits each to those nodes, or to the branches above them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from metaphylo.analyses.ancestors import caveats
from metaphylo.analyses.ancestors.history import LIKELY, History
from metaphylo.errors import InputError

Nodes = Sequence[int] | None
DIGITS = 4
CONFIDENT = 0.8
"""Any patchy character has many events that are just likely, so repeats must be surer."""
MOST_STATES = 200_000_000
_CHANGES = np.array(["gain", "loss"], object)


def events(history: History, nodes: Nodes = None, least: float = LIKELY) -> pd.DataFrame:
    """The gains and losses whose probability is at least ``least``, surest first on each branch."""
    listed, parts = np.array(_listed(history, nodes), int), []
    for columns, posteriors in history.in_parts(nodes):
        for kind, chances in enumerate((posteriors.gain, posteriors.loss)):
            row, column = np.divmod(np.flatnonzero(chances >= least), len(columns))
            changes = np.full(len(row), kind, np.int8)
            parts.append([row, columns[column], changes, _rounded(chances[row, column])])
    row, column, change, chance = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((column, -chance, change, row))
    node, column, change, chance = listed[row[order]], column[order], change[order], chance[order]
    return pd.DataFrame(
        {
            "id": np.array(history.ids, object)[column],
            "name": np.array(history.names, object)[column],
            "change": _CHANGES[change],
            "probability": chance,
        },
        _index(history, node),
    )


def branches(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """The expected numbers of gains and losses, and of characters at the branch's lower end."""
    tree, names, totals = history.backbone.tree, history.backbone.names, history.totals
    listed = [node for node in _listed(history, nodes) if node]
    sizes = np.array(history.backbone.sizes)[listed]
    # On a ladder, the lists of tips would grow with the square of its size.
    ordered = np.sort(sizes)
    too_large = ordered[ordered.cumsum() > 100 * len(tree.tips)].min(initial=len(tree.tips))
    return pd.DataFrame(
        {
            "tips": [
                ",".join(sorted(tree.tips_below(node))) if size < too_large else ""
                for node, size in zip(listed, sizes, strict=True)
            ],
            "gains": _rounded(totals.gain[listed]),
            "losses": _rounded(totals.loss[listed]),
            "present": _rounded(totals.present[listed]),
            "organisms": sizes,
            "parent": [names[tree.parents[node]] for node in listed],
        },
        _index(history, listed),
    )


def states(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """Each node's probability of having each character."""
    listed = _listed(history, nodes)
    require_fewer_states(len(listed), len(history.ids))
    present = np.empty((len(listed), len(history.ids)))
    for columns, posteriors in history.in_parts(listed):
        present[:, columns] = _rounded(posteriors.present)
    return pd.DataFrame(present, _index(history, listed), list(history.ids), copy=False)


def require_fewer_states(nodes: int, characters: int) -> None:
    if nodes * characters > MOST_STATES:
        raise InputError(
            f"A table of {nodes:,} nodes by {characters:,} ids has more than {MOST_STATES:,} "
            "cells. Choose one node, a smaller clade, or some characters"
        )


def repeated(history: History, nodes: Nodes = None, least: float = CONFIDENT) -> pd.DataFrame:
    """What was gained, or lost, on two or more branches; the most often gained first.

    Patchily annotated characters come last, since their events may be the annotation's.
    """
    found = events(history, nodes, least).reset_index()
    where = found.groupby(["id", "change"])["node"].agg(list).to_dict()
    table = _characters(history)
    for change, count, place in (("gain", "gains", "gained_on"), ("loss", "losses", "lost_on")):
        lists = [where.get((id_, change), []) for id_ in history.ids]
        table[count], table[place] = list(map(len, lists)), list(map(",".join, lists))
    table = table[["name", "gains", "losses", "organisms", "gained_on", "lost_on"]]
    table = _with_missed(history, table)
    again = table[(table["gains"] > 1) | (table["losses"] > 1)]
    return again.sort_values(["patchy", "gains", "losses"], ascending=[True, False, False])


def unchanged(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """What every ancestor and organism has, with its lowest probability at any of them."""
    lowest = np.empty(len(history.ids))
    for columns, posteriors in history.in_parts(nodes):
        lowest[columns] = posteriors.present.min(axis=0)
    return _characters(history).assign(probability=_rounded(lowest))[lowest > LIKELY]


def characters(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """For each, the expected numbers of gains and losses, and its probability at the first node."""
    found = np.empty((3, len(history.ids)))
    for columns, (present, gain, loss) in history.in_parts(nodes):
        found[:, columns] = gain.sum(axis=0, dtype=float), loss.sum(axis=0, dtype=float), present[0]
    gains, losses, first = _rounded(found)
    table = _characters(history).assign(gains=gains, losses=losses, probability=first)
    return _with_missed(history, table)


def genomes(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """Each genome's fitted completeness and contamination beside its table's, in percent."""
    history, dataset = history.of_genes, history.backbone.dataset
    quality, fitted = history.quality, history.fitted
    shares = {
        "fitted_completeness": fitted.completeness,
        "completeness": quality.completeness,
        "universal_genes": quality.by_markers,
        "fitted_contamination": fitted.contamination,
        "contamination": quality.contamination,
    }
    table = pd.DataFrame(
        {
            "name": [each.name for each in dataset.organisms],
            **{column: (100 * values).round(1) for column, values in shares.items()},
            "worse_than_table": caveats.worse_than_table(quality, fitted),
        },
        pd.Index(dataset.ids, name="organism"),
    )
    tree = history.backbone.tree
    if nodes is not None:
        table = table[table.index.isin([id_ for node in nodes for id_ in tree.tips_below(node)])]
    return table.sort_values("fitted_completeness", kind="stable")


def _with_missed(history: History, table: pd.DataFrame) -> pd.DataFrame:
    """With each character's chance of being missed by the annotation of a genome that has it."""
    found = history.reconstruction
    patchy = caveats.is_patchy(history.holders, found)
    return table.assign(missed=_rounded(found.unannotated), patchy=patchy)


def _characters(history: History) -> pd.DataFrame:
    columns = {"name": history.names, "organisms": history.holders}
    return pd.DataFrame(columns, pd.Index(history.ids, name="id"))


def _listed(history: History, nodes: Nodes) -> Sequence[int]:
    return range(len(history.backbone.names)) if nodes is None else nodes


def _index(history: History, nodes: "Sequence[int] | np.ndarray") -> pd.Index:
    names = np.array(history.backbone.names, object)
    return pd.Index(names[np.array(nodes, int)], name="node")


def _rounded(values: np.ndarray) -> np.ndarray:
    return values.astype(float).round(DIGITS)
