"""Making a table of homologs a dataset's own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from metaphylo.errors import InputError, some
from metaphylo.model import pairing
from metaphylo.model.dataset import Dataset
from metaphylo.model.homologs import Homologs, HomologTables, Pair

_LEAST_SHARE = 0.05
"""Of the best-joined networks' hits. A real network holds a few proteins of other species."""


def with_homologs(dataset: Dataset, homologs: Homologs) -> tuple[Dataset, str]:
    """The table takes the place of earlier ones for its networks. Also says what it pairs."""
    labels = dataset.network_labels()
    if len(labels) < 2:
        raise InputError(
            f"{homologs.name}: a table of homologs pairs the proteins of two interaction networks; "
            "import it together with them, or after them"
        )
    networks = _joined(homologs, labels) or [(min(labels), max(labels))]
    homologs = replace(homologs, networks=tuple(networks))
    pairs = pairing.reciprocal_best_hits(homologs, {id_: labels[id_] for id_ in networks[0]})
    earlier = dataset.homologs.tables if dataset.homologs else ()
    tables = HomologTables.of([homologs, *earlier])
    first, *others = (f"{a} with {b}" for a, b in networks)
    remark = f"a table of homologs: pairs {len(pairs):,} proteins of {first}"
    return replace(dataset, homologs=tables), remark + f"; also {some(others)}" * bool(others)


def refitted(dataset: Dataset, tables: Sequence[Homologs]) -> Dataset:
    """With those of the tables that still pair their networks, after some have been replaced."""
    labels = dataset.network_labels() if tables else {}
    fitting = [
        replace(table, networks=tuple(set(_joined(table, labels)) & set(table.networks)))
        for table in tables
    ]
    return replace(dataset, homologs=HomologTables.of(fitting))


def _joined(homologs: Homologs, labels: Mapping[str, Sequence[str]]) -> list[Pair]:
    """The networks whose proteins the hits join, the best-joined first."""
    holders: dict[str, tuple[str, ...]] = {}
    for id_, own in labels.items():
        holders |= {label: (*holders.get(label, ()), id_) for label in own}
    label = pairing.labels_of(homologs, holders)
    kinds = Counter(
        (holders.get(label[a], ()), holders.get(label[b], ())) for a, b, _ in homologs.hits
    )
    counts: Counter[Pair] = Counter()
    for (first, second), count in kinds.items():
        for a, b in product(first, second):
            # Where both networks have both proteins, these are paralogs; unless no others exist.
            if a != b and (len(labels) == 2 or a not in second or b not in first):
                counts[min(a, b), max(a, b)] += count
    least = _LEAST_SHARE * max(counts.values(), default=0)
    return sorted(
        (p for p, count in counts.items() if count >= least), key=lambda p: (-counts[p], p)
    )
