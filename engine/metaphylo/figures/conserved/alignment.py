"""MMAL's alignment of a pathway as a grid, and one of its modules in two organisms."""

import numpy as np

from metaphylo.errors import some
from metaphylo.figures import palette, svg
from metaphylo.figures.conserved import drawing
from metaphylo.figures.conserved.drawing import Mark, Panel, Style
from metaphylo.figures.names import short_names, with_initial
from metaphylo.figures.shortening import shortened
from metaphylo.methods.mmal import Alignment, ModuleComparison
from metaphylo.model.dataset import Dataset

NAMES_WIDTH = 170
HEADER = 78
ROW = 16
GAP = 8
SAME = Style(palette.BLUE, "The column's own reaction")
OTHER = Style(palette.AMBER, "Another reaction in its place")
EMPTY = Style(palette.GREY, "None", True)
LARGEST = Style(palette.BLUE, "Largest common connected part", width=2.6)
COMMON = Style(palette.GREY, "Elsewhere in both", width=1.3)
OWN = Style(palette.VERMILION, "In this organism only", width=1.3)
LACKING = Style(palette.GREY, "Missing here", True)


def alignment_grid(dataset: Dataset, alignment: Alignment, chosen: int, width: float) -> str:
    """Organisms in taxonomic order by composite nodes. A click reports the module."""
    organisms = sorted(dataset.organisms, key=lambda organism: organism.lineage)
    names, nodes = short_names(organisms), alignment.nodes
    matched = [alignment.matched(organism.id) for organism in organisms]
    about = _descriptions(dataset, alignment)
    modules = int(alignment.modules.max()) + 1
    left = min(NAMES_WIDTH, 0.3 * width)
    brief = shortened({id_: with_initial(n) for id_, n in names.items()}, 12, lambda _: left - 10)
    column = float(np.clip((width - left - GAP * modules) / len(nodes), 5, 44))
    bottom = HEADER + ROW * len(organisms)

    parts = []
    for row, organism in enumerate(organisms):
        parts.append(
            svg.text(left - 8, HEADER + ROW * (row + 0.5), brief[organism.id], 12, svg.END)
        )
    x = left
    for module in range(modules):
        members = np.flatnonzero(alignment.modules == module).tolist()
        span = column * len(members)
        title = f"Module {module + 1}" if span > 62 else str(module + 1)
        drawn = [
            svg.box(
                x - 3, 0, span + 5, bottom + 3, "currentColor", 0.14 if module == chosen else 0
            ),
            svg.text(x + span / 2, 11, title, 12, 'text-anchor="middle" font-weight="bold"'),
        ]
        for node in members:
            if column >= 9:
                turned = f'transform="rotate(-90 {x + column / 2:.1f} {HEADER - 5})"'
                label = svg.fitted(nodes[node], 10, HEADER - 26)
                text = svg.text(x + column / 2, HEADER - 5, label, 10, turned)
                drawn.append(svg.group([text], tip=about[nodes[node]]))
            for row, organism in enumerate(organisms):
                own = matched[row][node]
                style = EMPTY if own is None else SAME if own == nodes[node] else OTHER
                opacity = 0.15 if own is None else 1
                cell = svg.box(x, HEADER + ROW * row, column - 1, ROW - 1, style.colour, opacity)
                instead = () if style is SAME else (f"in place of {about[nodes[node]][0]}",)
                tip = (names[organism.id], *(about[own][:2] if own else ["Nothing"]), *instead)
                drawn.append(svg.group([cell], tip=tip))
            x += column
        parts.append(svg.group(drawn, f'data-panel="0" data-node="{module}"'))
        x += GAP
    key, end = drawing.legend([SAME, OTHER, EMPTY], [], width, bottom + 22)
    return svg.document(parts + key, max(width, x), end, "Organisms by aligned reactions")


def module_figure(
    dataset: Dataset,
    alignment: Alignment,
    comparison: ModuleComparison,
    pair: tuple[str, str],
    width: float,
) -> str:
    names, about = short_names(dataset.organisms), _descriptions(dataset, alignment)
    matched = [alignment.matched(organism) for organism in pair]
    members = np.flatnonzero(alignment.modules == comparison.module).tolist()
    largest, core = set(comparison.largest_common), set(np.ravel(comparison.largest_common))
    common = set(comparison.first) & set(comparison.second)
    labels = {}
    for node in sorted(members, key=lambda node: node not in core):
        reactions = dict.fromkeys(filter(None, (own[node] for own in matched)))
        short = (dataset.catalogue.reaction_names.get(id_, id_) for id_ in reactions)
        labels[node] = (
            " / ".join(reactions if len(reactions) > 1 else short) or alignment.nodes[node]
        )

    panels = []
    for side, edges in enumerate((comparison.first, comparison.second)):
        own, other = matched[side], matched[1 - side]
        dots = {
            node: Mark(LARGEST if node in core else COMMON if other[node] else OWN, about[reaction])
            if (reaction := own[node])
            else Mark(LACKING, (f"Nothing in place of {about[alignment.nodes[node]][0]}",))
            for node in members
        }
        lines = {
            (a, b): Mark(
                LARGEST if (a, b) in largest else COMMON if (a, b) in common else OWN,
                (f"{own[a]} → {own[b]}",),
            )
            for a, b in edges
        }
        panels.append(Panel(names[pair[side]], dots, lines))
    return drawing.networks(panels, labels, width)


def _descriptions(dataset: Dataset, alignment: Alignment) -> dict[str, tuple[str, ...]]:
    """Each reaction's name, enzymes and equation."""
    catalogue, lines = dataset.catalogue, dict[str, tuple[str, ...]]()
    for id_, node in zip(alignment.reactions, alignment.graphs.pathway.nodes, strict=True):
        sides = (
            " + ".join(catalogue.compound_names.get(each, each) for each in sorted(side))
            for side in (node.substrates, node.products)
        )
        lines[id_] = (
            f"{id_} {catalogue.reaction_names.get(id_, '')[:70]}".strip(),
            f"EC {some(sorted(node.enzymes)) or 'unknown'}",
            (" ⇄ " if node.reversible else " → ").join(sides),
        )
    return lines
