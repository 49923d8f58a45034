"""What was found, as tables and as a graph for Cytoscape."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from metaphylo.analyses.conserved.pathways import chemistry, enrichment, region_pathways
from metaphylo.analyses.conserved.regions import Conservation
from metaphylo.io.text import one_line
from metaphylo.model.arrays import Ints

_NOT_IN_IDS = re.compile(r"[^A-Za-z0-9._:-]")
_EDGE_COLUMNS = ["source", "target", "region", "organisms", "reactions", "enzymes", "pathways"]


def node_table(found: Conservation, nodes: Ints | None = None) -> pd.DataFrame:
    """By default the conserved nodes. ``region`` is missing where a node is in none."""
    networks, nodes = found.networks, found.nodes if nodes is None else nodes
    regions = found.region_of[nodes]
    table = pd.DataFrame(
        {
            "node": [networks.view.nodes[node] for node in nodes],
            "name": [networks.names[node] for node in nodes],
            "score": found.scores[nodes],
            "pairs": found.pairs[nodes],
            "region": pd.arrays.IntegerArray(regions, regions == 0),
            "bits": found.bits[nodes],
            "degree": networks.degrees[nodes],
        }
    )
    if not (partners := found.partners):
        return table
    return table.assign(
        shared_partners=partners.counts[nodes],
        p=partners.p[nodes],
        q=partners.q[nodes],
        conserved=found.is_conserved[nodes],
    )


def region_table(found: Conservation) -> pd.DataFrame:
    networks = found.networks
    pathway_names = networks.dataset.catalogue.pathway_names
    rows = [
        (
            region.number,
            len(region.nodes),
            len(region.edges) // (2 if networks.is_undirected else 1),
            round(region.bits, 6),
            "; ".join(pathway_names.get(id_, id_) for id_ in region_pathways(found, region)),
            "; ".join(networks.names[node] for node in region.nodes),
        )
        for region in found.regions
    ]
    return pd.DataFrame(rows, columns=["region", "nodes", "edges", "bits", "pathways", "members"])


def edge_table(found: Conservation, nodes: Ints | None = None) -> pd.DataFrame:
    """All edges between the `members`. ``region`` is missing where too few networks have one."""
    networks, rows = found.networks, []
    for edge in networks.edges_among(found.members if nodes is None else nodes).tolist():
        source, target = networks.edges[edge]
        if source < target or not networks.is_undirected:
            lists = (networks.holders_of(edge), *chemistry(networks, [edge]))
            region = found.region_of[source] if found.is_shared[edge] else None
            ends = networks.view.nodes[source], networks.view.nodes[target]
            rows.append((*ends, region, *map(", ".join, lists)))
    table = pd.DataFrame(rows, columns=_EDGE_COLUMNS).astype({"region": "Int64"})
    return table.sort_values("region", kind="stable", ignore_index=True)


TABLES = {"nodes": node_table, "regions": region_table, "edges": edge_table, "pathways": enrichment}


def graph(found: Conservation, nodes: Ints | None = None) -> Any:
    """By default the `members` and their edges, as a NetworkX graph with the tables' columns."""
    import networkx as nx

    def attributes(row: dict[Any, Any]) -> dict[str, Any]:
        filled = {name: cell for name, cell in row.items() if pd.notna(cell) and cell != ""}
        return {k: one_line(v) if isinstance(v, str) else v for k, v in filled.items()}

    result = (nx.Graph if found.networks.is_undirected else nx.DiGraph)(**found.provenance())
    nodes = found.members if nodes is None else nodes
    for row in node_table(found, nodes).to_dict("records"):
        result.add_node(row.pop("node"), **attributes(row))
    for row in edge_table(found, nodes).to_dict("records"):
        result.add_edge(row.pop("source"), row.pop("target"), **attributes(row))
    return result


def graphml(found: Conservation, nodes: Ints | None = None) -> bytes:
    """GraphML's ids allow no spaces or bars, so each node also has its own id as ``node``."""
    import networkx as nx

    whole, content = graph(found, nodes), io.BytesIO()
    ids, taken = dict[str, str](), set(whole)
    for node, attributes in whole.nodes(data=True):
        attributes["node"], id_ = one_line(node), _NOT_IN_IDS.sub("_", node)
        while id_ != node and id_ in taken:
            id_ += "_"
        taken.add(ids.setdefault(node, id_))
    nx.write_graphml_xml(nx.relabel_nodes(whole, ids), content)
    return content.getvalue()


def degree_correlation(found: Conservation) -> float | None:
    """Spearman's, between the scored nodes' score and degree; None if either never varies."""
    both = np.array([found.scores[found.ranked], found.networks.degrees[found.ranked]])
    if not both.size or not np.ptp(both, axis=1).all():
        return None
    return float(pd.DataFrame(both.T).corr(method="spearman").iat[0, 1])
