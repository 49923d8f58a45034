"""Small worked pictures of the methods, in Graphviz's language. The engine gives their numbers."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from metaphylo.figures import palette
from metaphylo.methods import mmal, rdl, weighted
from metaphylo.model.catalogue import Catalogue, Step
from metaphylo.model.dataset import Dataset, Organism
from metaphylo.model.pathway_graphs import PathwayGraphs
from metaphylo.model.views import CharacterSets, CompoundGraphs
from metaphylo.sources import atlas
from metaphylo.sources.networks.graphs import dataset_from_graphs

_PALE = {palette.BLUE: "#cfe3f5", palette.AMBER: "#fae6b4", palette.GREY: "#eceef1"}


def rdl_example() -> tuple[str, str]:
    """The picture, and the sum that goes with it."""
    edges = {"A": "ab bc cd de ef ce gh", "B": "ab bc cd ad ex cx xy ge"}
    pairs = {name: [(edge[0], edge[1]) for edge in text.split()] for name, text in edges.items()}
    dataset = dataset_from_graphs({n: [(a, b, False) for a, b in own] for n, own in pairs.items()})
    parts = rdl.explain(CompoundGraphs.of(dataset), 0, 1)
    boxes = []
    for direction in (parts.a_given_b, parts.b_given_a):
        nodes = {
            each.compound: (
                f"{each.compound}\\n{each.bits:.1f}",
                palette.AMBER if each.stage == 3 else palette.GREY if each.bits else palette.BLUE,
            )
            for each in direction.compounds
        }
        shared = set(pairs["A"]) & set(pairs["B"])
        boxes.append(_box(direction.described, nodes, pairs[direction.described], shared))
    a, b = parts.a_given_b, parts.b_given_a
    return _picture(boxes), (
        "Each compound shows the bits needed to say what it is made from, to someone who knows "
        "the other network. Blue compounds need none, and yellow ones are new. With that help, "
        f"A takes {a.bits:.1f} bits instead of {a.plain_bits:.1f}, and B {b.bits:.1f} instead of "
        f"{b.plain_bits:.1f}. The two ratios add up to the distance, {parts.distance:.2f}."
    )


def mmal_example() -> tuple[str, str]:
    """Two organisms' versions of one made-up pathway, aligned."""
    sides = ["ab", "bc", "cd", "de", "ef", "bc"]
    enzymes = ["1.1.1.1", "2.7.1.1", "2.7.1.2", "4.2.1.1", "4.2.1.2", "2.7.1.9"]
    steps = [
        Step("00001", (f"R{number}",), (enzyme,), (side[0],), (side[1],), False)
        for number, (side, enzyme) in enumerate(zip(sides, enzymes, strict=True), 1)
    ]
    has = np.array([[1, 1, 1, 1, 1, 0], [1, 0, 1, 0, 1, 1]], dtype=bool)
    organisms = [Organism(name, name, "") for name in "AB"]
    view = PathwayGraphs.of(Dataset.of(Catalogue(tuple(steps)), organisms, has, []))
    alignment = mmal.align(view, "00001", 0)
    boxes = []
    for row, name in enumerate("AB"):
        own = [step for step, present in zip(steps, has[row], strict=True) if present]
        module_of = dict(zip(alignment.matched(name), alignment.modules, strict=True))
        colours = palette.BLUE, palette.AMBER, palette.GREY
        nodes = {
            step.reactions[0]: (
                f"{step.reactions[0]}\\n{step.enzymes[0]}",
                colours[module_of[step.reactions[0]] % len(colours)],
            )
            for step in own
        }
        links = [
            (u.reactions[0], v.reactions[0]) for u in own for v in own if u.products == v.substrates
        ]
        boxes.append(_box(name, nodes, links, ()))
    distance = mmal.distances(view, 0).matrix[0, 1]
    return _picture(boxes), (
        "Reactions are nodes, and colours are modules. B's R6 is matched to A's R2, which has a "
        f"similar enzyme and the same compounds. The score is {1 - distance:.2f}: the links that "
        "both have in the largest module, divided by the links of the larger pathway."
    )


def _box(
    title: str,
    nodes: Mapping[str, tuple[str, str]],
    edges: Iterable[tuple[str, str]],
    bold: Iterable[tuple[str, str]],
) -> str:
    lines = [
        f'{title}{node} [label="{label}" color="{colour}" fillcolor="{_PALE[colour]}"]'
        for node, (label, colour) in nodes.items()
    ]
    lines += [
        f"{title}{a} -> {title}{b}" + (f' [color="{palette.BLUE}" penwidth=2]' * ((a, b) in bold))
        for a, b in edges
    ]
    return f'subgraph cluster{title} {{ label="Organism {title}"; {"; ".join(lines)} }}'


def _picture(boxes: list[str]) -> str:
    font = 'fontname="Arial" fontsize=11'
    return (
        f'digraph {{ graph [rankdir=LR bgcolor=transparent {font} fontcolor="{palette.GREY}" '
        f'color="{palette.GREY}" style=rounded labeljust=l ranksep=0.3 nodesep=0.15]; '
        f'node [shape=box style="filled,rounded" width=0.45 height=0.4 margin=0.06 {font} '
        f'fontcolor="#1f2430"]; edge [color="{palette.GREY}" arrowsize=0.7]; '
        f"{' '.join(boxes[::-1])} }}"
    )


def weights_example() -> pd.DataFrame:
    """Some reactions of four atlas organisms, with the weights that Weighted gives them there."""
    organisms = {
        "eco": "E.\xa0coli",
        "bsu": "B.\xa0subtilis",
        "syn": "Synechocystis",
        "mja": "Methanogen",
    }
    reactions = {
        "R04541": "Making methane",
        "R05817": "Making the pigment phycocyanobilin",
        "R03350": "Making Kdo, for the outer membrane",
        "R03191": "Making peptidoglycan",
        "R01678": "Splitting lactose",
    }
    view = CharacterSets.of(atlas.load().select(organisms))
    rows, columns = map(view.ids.index, organisms), list(map(view.characters.index, reactions))
    marks = np.where(view.present[list(rows)][:, columns].T, "●", "")
    table = pd.DataFrame(marks, list(reactions.values()), list(organisms.values()))
    weights = weighted.character_weights(view)[columns]
    return table.assign(Weight=[f"{weight:.0f}" for weight in weights / weights.min()])
