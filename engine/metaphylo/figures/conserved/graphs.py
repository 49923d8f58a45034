"""A conserved region, and one node's neighbourhood in two organisms."""

import numpy as np

from metaphylo.analyses.conserved.neighbourhood import Neighbourhood
from metaphylo.analyses.conserved.networks import Networks
from metaphylo.analyses.conserved.parts import Part
from metaphylo.analyses.conserved.pathways import chemistry
from metaphylo.analyses.conserved.regions import Conservation
from metaphylo.errors import some
from metaphylo.figures import palette, svg
from metaphylo.figures.conserved import drawing
from metaphylo.figures.conserved.drawing import Mark, Panel, Style
from metaphylo.figures.names import short_names, with_initial

MOST_NEIGHBOURS = 25
MOST_FAINT_EDGES = 60
"""More would hide the region that they lie in."""


def region_figure(
    found: Conservation, part: Part, width: float = svg.WIDTH, chosen: int | None = None
) -> str:
    networks, names = found.networks, organism_names(found.networks)
    region, nodes, edges = part.region, part.nodes, part.edges
    if (~found.is_shared[edges]).sum() > MOST_FAINT_EDGES:
        edges = edges[found.is_shared[edges]]

    everyone = "both" if len(names) == 2 else f"all {len(names)}"
    universal = Style(palette.BLUE, f"Edge in {everyone}", width=2.4)
    shared = Style(palette.AMBER, f"Edge in {found.fewest} or more", width=1.4)
    rare = Style(palette.GREY, "Edge in one only" if len(names) == 2 else "Edge in fewer", True, 1)
    conserved = Style(
        "currentColor", "Conserved compound" if networks.is_metabolic else "Conserved"
    )

    partner = Style("currentColor", "Shared partner", True)

    def node_mark(node: int) -> Mark:
        return Mark(conserved if found.is_conserved[node] else partner, node_tip(found, node))

    def style(edge: int) -> Style:
        if networks.has_edge[:, edge].all():
            return universal
        return shared if found.is_shared[edge] else rare

    shown = f"{len(nodes)} of its " * (len(nodes) < len(region.nodes))
    title = f"Region {region.number}: {shown}{len(region.nodes):,} nodes"
    if part.pathway:
        title += f", in {networks.dataset.catalogue.pathway_names.get(part.pathway, part.pathway)}"
    if len(nodes) < len(part.whole):
        title += f", around {networks.names[nodes[0]]}"
    panel = Panel(
        title,
        {node: node_mark(node) for node in nodes.tolist()},
        {_ends(networks, e): Mark(style(e), _edge_tip(networks, e, names)) for e in edges.tolist()},
    )
    labels = {node: networks.names[node] for node in nodes.tolist()}
    return drawing.networks(
        [panel], labels, width, arrows=not networks.is_undirected, ringed=chosen
    )


def neighbourhood_figure(found: Conservation, around: Neighbourhood, width: float) -> str:
    networks, names = found.networks, organism_names(found.networks)
    nodes = around.nearest(MOST_NEIGHBOURS)
    edges = networks.edges_among(nodes)
    inside = around.hops >= 0
    has_both_ends = inside[:, networks.edges[edges]].all(axis=2)
    in_ball = networks.has_edge[list(around.rows)][:, edges] & has_both_ends
    common = Style(palette.GREY, "In both")
    missing = "no paired homolog" if networks.is_paired else "absent"
    lacking = Style(palette.GREY, f"{missing.capitalize()} here", True)
    further = Style(palette.AMBER, "In both, but further away in one")
    beyond = Style(palette.AMBER, "Further away here", True)

    panels = []
    for side, (row, colour) in enumerate(
        zip(around.rows, (palette.BLUE, palette.VERMILION), strict=True)
    ):
        name = names[networks.view.ids[row]]
        own = Style(colour, f"Only in {name}", width=2.4)
        unmatched = Style(colour, f"Unpaired, of {name}") if networks.is_paired else own
        other = around.rows[1 - side]
        dots = {}
        for node in nodes.tolist():
            tip = node_tip(found, node)
            if inside[:, node].all():
                dots[node] = Mark(common, tip)
            elif inside[side, node]:
                dots[node] = Mark(further if networks.has_node[other, node] else unmatched, tip)
            elif networks.has_node[row, node]:
                dots[node] = Mark(beyond, (*tip, f"In {name}: further away"))
            else:
                dots[node] = Mark(lacking, (*tip, f"In {name}: {missing}"))
        lines = {
            _ends(networks, edge): Mark(
                common if both else further if networks.has_edge[other, edge] else own,
                _edge_tip(networks, edge, names),
            )
            for edge, both in zip(
                edges[in_ball[side]].tolist(), in_ball[1 - side, in_ball[side]], strict=True
            )
        }
        size, drawn = int(inside[side].sum()), int(inside[side, nodes].sum())
        part = f", the nearest {drawn} drawn" if drawn < size else ""
        title = f"{name}: {size:,} nodes{part}" if size else f"{name}: {missing}"
        panels.append(Panel(title, dots, lines))
    labels = {node: networks.names[node] for node in nodes.tolist()}
    arrows = not networks.is_undirected
    return drawing.networks(panels, labels, width, arrows=arrows, ringed=around.centre)


def organism_names(networks: Networks) -> dict[str, str]:
    names = short_names(networks.dataset.organisms)
    return {id_: with_initial(name) for id_, name in names.items()}


def node_tip(found: Conservation, node: int) -> tuple[str, ...]:
    networks = found.networks
    lines = [networks.title(node)]
    if np.isfinite(found.scores[node]):
        if partners := found.partners:
            lines.append(f"Shared partners: {partners.counts[node]:,} (q = {partners.q[node]:.2g})")
        over = " over all organisms" * (networks.pairs > 1)
        lines.append(f"Score{over} {found.scores[node]:.3f}, {found.bits[node]:,.0f} bits saved")
    if networks.pairs > 1:
        lines.append(f"In {networks.holders[node]} of {len(networks.view.ids)} organisms")
        lines.append(f"Conserved in {found.pairs[node]:,} of {networks.pairs:,} pairs")
    return tuple(lines)


def _edge_tip(networks: Networks, edge: int, names: dict[str, str]) -> tuple[str, ...]:
    source, target = (networks.names[end] for end in networks.edges[edge])
    reactions, enzymes, _ = chemistry(networks, [edge])
    known = networks.dataset.catalogue.reaction_names
    lines = [f"{source} {'–' if networks.is_undirected else '→'} {target}"]
    lines += [f"{id_} {known.get(id_, '')[:70]}" for id_ in reactions[:4]]
    if reactions[4:]:
        lines.append(f"and {some(reactions[4:])}")
    if enzymes:
        lines.append(f"EC {some(enzymes, 8)}")
    holders = networks.holders_of(edge)
    lacking = [name for id_, name in names.items() if id_ not in holders]
    if len(names) == 2 or len(holders) <= len(lacking):
        return *lines, f"In {some((names[id_] for id_ in holders), 15)}"
    return *lines, f"In all {len(names)}" + (f" but {some(lacking, 15)}" if lacking else "")


def _ends(networks: Networks, edge: int) -> tuple[int, int]:
    source, target = networks.edges[edge].tolist()
    return source, target
