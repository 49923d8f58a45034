"""Links to KEGG's pathway maps with part of a network coloured."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from metaphylo.analyses.conserved.networks import Networks
from metaphylo.analyses.conserved.pathways import chemistry
from pages.parts.frame import kegg_links, show

COLOUR = "#56b4e9"


def url(pathway: str, ids: Iterable[str]) -> str | None:
    """Only ids of KEGG's own form go into the link."""
    if not kegg_links.url(pathway):
        return None
    coloured = "\n".join(f"{id_} {COLOUR}" for id_ in ids if kegg_links.url(id_))
    query = urlencode({"map": f"map{pathway}", "multi_query": coloured})
    return f"https://www.kegg.jp/kegg-bin/show_pathway?{query}"


def markdown(networks: Networks, pathway: str, edges: Sequence[int]) -> str:
    """The pathway's name, linked to its map with these edges' compounds and reactions coloured."""
    compounds = sorted({networks.view.nodes[end] for edge in edges for end in networks.edges[edge]})
    address = url(pathway, compounds + chemistry(networks, edges).reactions)
    name = show.plain(networks.dataset.catalogue.pathway_names.get(pathway, pathway))
    return f"[{name}]({address})" if address else name
