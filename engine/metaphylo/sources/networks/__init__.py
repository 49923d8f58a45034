"""Labelled networks from files. docs/data/networks.md describes what is read."""

from metaphylo.io.files import File
from metaphylo.io.tables import Table
from metaphylo.sources.networks import databases, edge_lists, gml, graphml
from metaphylo.sources.networks.assembly import dataset_from_networks
from metaphylo.sources.networks.collector import Collector, Filters, Network

NAME = "network"
__all__ = ["NAME", "Filters", "Network", "dataset_from_networks", "read", "recognises"]


def recognises(file: File) -> bool:
    """Ask this last: an edge list is little more than a table with two columns."""
    if graphml.recognises(file) or gml.recognises(file):
        return True
    table = Table.of(file)
    return bool(table and (databases.reader(table) or edge_lists.reader(table)))


def read(file: File, filters: Filters) -> list[Network]:
    collector = Collector(file, filters)
    if graphml.recognises(file):
        return [graphml.read(file, collector)]
    if gml.recognises(file):
        return [gml.read(file, collector)]
    table = Table.of(file)
    if table and (reader := databases.reader(table) or edge_lists.reader(table)):
        return [reader(collector)]
    raise file.error("not a network; an edge list can be headed 'source' and 'target'", 1)
