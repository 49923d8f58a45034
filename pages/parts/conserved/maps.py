"""Links to KEGG's pathway maps with part of a network coloured."""

from collections.abc import Iterable
from urllib.parse import urlencode

from pages.parts.frame import kegg_links, show

COLOUR = "#56b4e9"


def url(pathway: str, ids: Iterable[str]) -> str | None:
    """Only ids of KEGG's own form go into the link."""
    if not kegg_links.url(pathway):
        return None
    coloured = "\n".join(f"{id_} {COLOUR}" for id_ in ids if kegg_links.url(id_))
    query = urlencode({"map": f"map{pathway}", "multi_query": coloured})
    return f"https://www.kegg.jp/kegg-bin/show_pathway?{query}"


def markdown(pathway: str, name: str, ids: Iterable[str]) -> str:
    """The pathway's name, linked to its map with these compounds and reactions coloured."""
    address = url(pathway, ids)
    return f"[{show.plain(name)}]({address})" if address else show.plain(name)
