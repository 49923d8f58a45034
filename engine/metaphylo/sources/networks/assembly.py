"""From networks to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

from metaphylo.model.dataset import Dataset
from metaphylo.sources.networks.collector import Network
from metaphylo.sources.networks.graphs import dataset_from_graphs
from metaphylo.sources.reports import Report


def dataset_from_networks(networks: Sequence[Network]) -> tuple[Dataset, list[Report]]:
    """One organism for each network, whose ids must differ, and a report on each."""
    by_id = {each.organism: each for each in sorted(networks, key=lambda each: each.organism)}
    reports = []
    directed = {id_ for id_, each in by_id.items() if not all(both for *_, both in each.edges)}
    for id_, network in by_id.items():
        notes = list(network.notes)
        if id_ in directed and len(directed) < len(by_id):
            notes.append("its edges are directed, as it declares, unlike those of other files")
        reports.append(replace(_report(network), problem="; ".join(notes)))
    names = {node: name for each in reversed(by_id.values()) for node, name in each.names.items()}
    return dataset_from_graphs({id_: each.edges for id_, each in by_id.items()}, names), reports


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
