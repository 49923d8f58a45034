"""From networks to a dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from metaphylo.errors import InputError
from metaphylo.model.dataset import Dataset
from metaphylo.sources.networks.collector import Network
from metaphylo.sources.networks.graphs import dataset_from_graphs
from metaphylo.sources.reports import Report

_LEAST_BRIDGING_SHARE = 0.8


def dataset_from_networks(networks: Sequence[Network]) -> tuple[Dataset, list[Report]]:
    """One organism for each network, and a report on each.

    A table of homologs is written like an edge list, and shows only beside the networks that it
    pairs. It is left out.
    """
    by_id: dict[str, Network] = {}
    homes: dict[str, set[str]] = {}
    for network in sorted(networks, key=lambda each: (each.organism, each.file)):
        if (other := by_id.setdefault(network.organism, network)) is not network:
            raise InputError(
                f"{network.file}: the organism {network.organism!r} is also in {other.file}; "
                "give one of them another name"
            )
        for node in network.nodes:
            homes.setdefault(node, set()).add(network.organism)
    reports = []
    for id_ in [id_ for id_, network in by_id.items() if _pairs_others(network, homes)]:
        problem = (
            "left out: it pairs the nodes of other networks, as homologs do; give it to "
            "--homologs of metaphylo conserved"
        )
        reports.append(replace(_report(by_id.pop(id_)), mapped=0, problem=problem))
    directed = {id_ for id_, each in by_id.items() if not all(both for *_, both in each.edges)}
    for id_, network in by_id.items():
        notes = list(network.notes)
        if id_ in directed and len(directed) < len(by_id):
            notes.append("its edges are directed, as it declares, unlike those of other files")
        reports.append(replace(_report(network), problem="; ".join(notes)))
    names = {node: name for each in reversed(by_id.values()) for node, name in each.names.items()}
    return dataset_from_graphs({id_: each.edges for id_, each in by_id.items()}, names), reports


def _pairs_others(network: Network, homes: Mapping[str, set[str]]) -> bool:
    """Whether nearly all edges join a node of one other network to a node of another."""
    bridging = sum(
        len(homes[source]) > 1
        and len(homes[target]) > 1
        and len(homes[source] & homes[target]) == 1
        for source, target, _ in network.edges
    )
    return bridging > _LEAST_BRIDGING_SHARE * len(network.edges)


def _report(network: Network) -> Report:
    return Report(
        network.file,
        network.format,
        network.organism,
        network.records,
        "interactions",
        network.used,
        contents=f"{len(network.nodes):,} nodes, {len(network.edges):,} edges",
    )
