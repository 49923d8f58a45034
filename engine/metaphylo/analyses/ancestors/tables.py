"""A history as tables. ``nodes`` limits each to those nodes, or to the branches above them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from metaphylo.analyses.ancestors.history import LIKELY, History

Nodes = Sequence[int] | None
DIGITS = 4
CONFIDENT = 0.8
"""Any patchy character has many events that are just likely, so repeats must be surer."""
_CHANGES = np.array(["gain", "loss"], object)


def events(history: History, nodes: Nodes = None, least: float = LIKELY) -> pd.DataFrame:
    """The gains and losses whose probability is at least ``least``, surest first on each branch."""
    parts = []
    for own, posteriors in history.in_parts(nodes):
        both = np.stack([posteriors.gain, posteriors.loss], axis=1)
        row, change, column = np.nonzero(both >= least)
        chance = _rounded(both[row, change, column])
        order = np.lexsort((-chance, change, row))
        parts.append([each[order] for each in (own[row], column, change, chance)])
    node, column, change, chance = map(np.concatenate, zip(*parts, strict=True))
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
    return pd.DataFrame(
        {
            "tips": [",".join(sorted(tree.tips_below(node))) for node in listed],
            "gains": _rounded(totals.gain[listed]),
            "losses": _rounded(totals.loss[listed]),
            "present": _rounded(totals.present[listed]),
            "organisms": [len(tree.tips_below(node)) for node in listed],
            "parent": [names[tree.parents[node]] for node in listed],
        },
        _index(history, listed),
    )


def states(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """Each node's probability of having each character."""
    listed = _listed(history, nodes)
    present, start = np.empty((len(listed), len(history.ids))), 0
    for own, posteriors in history.in_parts(listed):
        present[start : (start := start + len(own))] = _rounded(posteriors.present)
    return pd.DataFrame(present, _index(history, listed), list(history.ids), copy=False)


def repeated(history: History, nodes: Nodes = None, least: float = CONFIDENT) -> pd.DataFrame:
    """What was gained, or lost, on two or more branches; the most often gained first."""
    found = events(history, nodes, least).reset_index()
    where = found.groupby(["id", "change"])["node"].agg(list).to_dict()
    table = _characters(history)
    for change, count, place in (("gain", "gains", "gained_on"), ("loss", "losses", "lost_on")):
        lists = [where.get((id_, change), []) for id_ in history.ids]
        table[count], table[place] = list(map(len, lists)), list(map(",".join, lists))
    table = table[["name", "gains", "losses", "organisms", "gained_on", "lost_on"]]
    again = table[(table["gains"] > 1) | (table["losses"] > 1)]
    return again.sort_values(["gains", "losses"], ascending=False, kind="stable")


def unchanged(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """What every ancestor and organism has, with its lowest probability at any of them."""
    lowest = np.min([each.present.min(axis=0) for _, each in history.in_parts(nodes)], axis=0)
    return _characters(history).assign(probability=_rounded(lowest))[lowest > LIKELY]


def characters(history: History, nodes: Nodes = None) -> pd.DataFrame:
    """For each, the expected numbers of gains and losses, and its probability at the first node."""
    sums = [[each.gain.sum(axis=0), each.loss.sum(axis=0)] for _, each in history.in_parts(nodes)]
    gains, losses = map(_rounded, np.sum(sums, axis=0, dtype=float))
    first = _rounded(history.at(_listed(history, nodes)[:1]).present[0])
    return _characters(history).assign(gains=gains, losses=losses, probability=first)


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
