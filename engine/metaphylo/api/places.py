"""Moving about in what `conserved` found: a node, its region and its surroundings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metaphylo.analyses.conserved import parts, pathways
from metaphylo.analyses.conserved.neighbourhood import neighbourhood
from metaphylo.analyses.conserved.networks import networks_of
from metaphylo.analyses.conserved.regions import Conservation
from metaphylo.api.conserved import Conserved
from metaphylo.api.pictures import Figure
from metaphylo.errors import some
from metaphylo.figures.conserved.graphs import neighbourhood_figure, node_tip, region_figure
from metaphylo.model.dataset import Dataset

LONGEST_MENU = 6000


@dataclass(frozen=True)
class Place:
    """One node. In a large region, it is shown within one of the pathways that hold it."""

    conserved: Conserved
    node: int
    wanted_pathway: str = ""

    @classmethod
    def of(cls, conserved: Conserved, id_: str = "", pathway: str = "") -> "Place":
        """By default the best node. An id that no organism has is a `LookupError`."""
        found, networks = conserved.found, conserved.found.networks
        if id_ and not networks.holders[networks.position[id_]]:
            raise LookupError(id_)
        if id_ or found.regions:
            return cls(conserved, networks.position[id_ or opening_node(conserved, 1)], pathway)
        best = found.ranked[0] if len(found.ranked) else networks.holders.argmax()
        return cls(conserved, int(best))

    @property
    def _found(self) -> Conservation:
        return self.conserved.found

    @property
    def id(self) -> str:
        return self._found.networks.view.nodes[self.node]

    @property
    def name(self) -> str:
        return self._found.networks.names[self.node]

    @property
    def region(self) -> int:
        """0 for none."""
        return int(self._found.region_of[self.node])

    @property
    def facts(self) -> list[str]:
        return [f"{line}." for line in node_tip(self._found, self.node)[1:]]

    @cached_property
    def pathways(self) -> dict[str, list[str]]:
        """The nodes that its region has in each pathway. Nothing for a small region."""
        ids = self._found.networks.view.nodes
        listed = parts.pathway_nodes(self._found, self._found.region(self.region))
        return {pathway: [ids[node] for node in nodes] for pathway, nodes in listed.items()}

    @cached_property
    def part(self) -> parts.Part:
        holds = self.id in self.pathways.get(self.wanted_pathway, ())
        region = self._found.region(self.region)
        return parts.part_of(self._found, region, self.wanted_pathway if holds else None, self.node)

    def node_titles(self) -> dict[str, str]:
        """For a menu, the shortest first: those come first in a search."""
        networks = self._found.networks
        nodes = np.flatnonzero(networks.holders)
        if len(nodes) > LONGEST_MENU:
            nodes = np.union1d(np.flatnonzero(networks.holders > 1), [self.node])
        titles = ((networks.view.nodes[each], networks.title(each)) for each in nodes.tolist())
        return dict(sorted(titles, key=lambda item: len(item[1])))

    def region_figure(self, width: int) -> Figure:
        drawn = region_figure(self._found, self.part, width, chosen=self.node)
        return Figure.of(drawn, self.conserved.report)

    @property
    def is_drawn_whole(self) -> bool:
        return len(self.part.nodes) == len(self.part.region.nodes)

    def maps(self) -> dict[str, tuple[int, list[str]]]:
        """For each of its region's pathways: the edges, and their compounds and reactions."""
        networks, found = self._found.networks, {}
        held = pathways.region_pathways(self._found, self.part.region)
        for pathway in sorted(held, key=lambda each: each != self.part.pathway):
            edges = held[pathway]
            ends = sorted({networks.view.nodes[end] for end in networks.edges[edges].flat})
            found[pathway] = len(edges), ends + pathways.chemistry(networks, edges).reactions
        return found

    def surroundings(self, pair: tuple[str, str], width: int) -> Figure | None:
        """In two organisms, unless neither has it. Its ``answer`` is their score."""
        around = neighbourhood(self._found, self.node, *pair)
        if (around.hops < 0).all():
            return None
        figure = Figure.of(neighbourhood_figure(self._found, around, width), self.conserved.report)
        figure.provenance = {**figure.provenance, "answer": self._pair_score(around.score)}
        return figure

    def why_in_no_region(self) -> str:
        networks, score = self._found.networks, self._found.scores[self.node]
        if np.isinf(score):
            holders = networks.holders[self.node]
            why = f"only {holders} of the {len(networks.view.ids)} organisms have it"
            why = "no homolog is paired with it" if networks.is_paired else why
        elif tested := self._found.tested:
            shared, q = tested.counts[self.node], tested.q[self.node]
            why = f"the partners that it shares ({shared:,}) could be chance (q = {q:.2g})"
        elif not self._found.is_eligible[self.node]:
            why = "it shares no edge, or its surroundings save no bits"
        elif score > self._found.threshold:
            why = f"its score, {score:.3f}, is above the threshold"
        else:
            why = "it is conserved, but shares no edge with another conserved node"
        return f"{self.name} is in no region: {why}."

    def _pair_score(self, score: float | None) -> str:
        found = self._found
        if score is None:
            return "Only one of these two organisms has it, so this pair has no score."
        if found.tested:
            verdict = "conserved" if found.is_conserved[self.node] else "not conserved"
            return f"By its shared partners it is {verdict}. The paper's score is {score:.3f}."
        is_only_pair = found.networks.pairs == 1
        passes = found.is_conserved[self.node] if is_only_pair else score <= found.threshold
        verdict = "conserved" if passes else "not conserved"
        sentence = f"In these two organisms it scores {score:.3f}: {verdict}."
        if is_only_pair or np.isinf(overall := found.scores[self.node]):
            return sentence
        return f"{sentence} Its best {found.k:,} pairs of organisms score {overall:.3f} or less."


def is_node(dataset: Dataset, id_: str) -> bool:
    networks = networks_of(dataset)
    return id_ in networks.position and bool(networks.holders[networks.position[id_]])


def opening_node(conserved: Conserved, region: int) -> str:
    """The best node of the pathway that a region opens on."""
    found = conserved.found
    return found.networks.view.nodes[parts.part_of(found, found.region(region)).nodes[0]]


def region_titles(conserved: Conserved) -> dict[str, str]:
    """By each region's best node, so that a click that arrives late cannot mean another region."""
    found, titles = conserved.found, {}
    names, best = found.networks.dataset.catalogue.pathway_names, found.networks.view.nodes
    for region in found.regions:
        edges = pathways.region_pathways(found, region)
        # A stray edge on a pathway's map must not name a region that lies on none.
        is_mapped = 2 * len({each for own in edges.values() for each in own}) >= len(region.edges)
        held = [names.get(id_, id_) for id_ in edges if is_mapped]
        about = some(held, 1) or f"Around {found.networks.names[region.nodes[0]]}"
        titles[best[region.nodes[0]]] = f"{region.number}. {about}: {len(region.nodes):,} nodes"
    return titles


def conserved_in(conserved: Conserved) -> dict[str, list[str]]:
    """The conserved nodes of each pathway."""
    found, kept = conserved.found, set(conserved.found.nodes.tolist())
    return {
        pathway: [found.networks.view.nodes[node] for node in sorted(members & kept)]
        for pathway, members in pathways.scored_members(found).items()
    }
