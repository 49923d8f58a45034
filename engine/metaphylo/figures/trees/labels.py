"""The names of a tree's rows, and what they say on hover."""

from collections import Counter
from dataclasses import dataclass, replace

from metaphylo.errors import some
from metaphylo.figures import palette, svg
from metaphylo.figures.names import clade_name, clade_names, with_initial
from metaphylo.figures.shortening import shortened
from metaphylo.figures.trees.outline import Outline
from metaphylo.figures.trees.scene import Panel, Scene
from metaphylo.model.dataset import Organism
from metaphylo.model.taxonomy import lineage_text

LABEL_SIZE = 12.5
NOTE_SIZE = 10
DOT_ROOM = 19
LONGEST_CODE = 5
MIXED_OUTLINE = 'class="mixed" stroke="currentColor" stroke-opacity="0.7"'
_ROOM_FOR_CODES = 150


@dataclass(frozen=True)
class Label:
    """The name of a row, and in small print its code or its number of organisms."""

    name: str
    note: str
    colour: str | None
    """None for a clade of several colours."""
    italic: bool
    found: bool
    own: bool
    tip: tuple[str, ...]

    @classmethod
    def of(cls, panel: Panel, node: int, scene: Scene, room: float, name: str) -> "Label":
        """With its name in full."""
        ids = panel.tree.tips_below(node)
        colours = set(map(scene.colouring.colour, ids))
        organism = scene.organisms[ids[0]]
        if len(ids) > 1:
            note, tip = f"({len(ids):,})", clade_tip(panel, node, scene, name)
            sizes = Counter(scene.colouring.entry(id_)[0] for id_ in ids).most_common()
            parts = some((f"{group} ({size:,})" for group, size in sizes), 4)
            tip += (f"{scene.colouring.title}: {parts}",) if sizes[1:] else ()
        else:
            name = scene.names[organism.id]
            is_code = name != organism.id and len(organism.id) <= LONGEST_CODE
            note = organism.id if is_code and room >= _ROOM_FOR_CODES else ""
            group = scene.colouring.groups.get(organism.id)
            tip = (f"{organism.name} ({organism.id})", lineage_text(organism.lineage))
            tip += (f"{scene.colouring.title}: {group}",) if group else ()
            tip += tuple(panel.tip(node))
        italic = len(ids) == 1 and (with_initial(name) != name or " sp. " in name)
        return cls(
            name,
            note,
            colours.pop() if len(colours) == 1 else None,
            italic,
            not scene.found.isdisjoint(ids),
            not scene.own.isdisjoint(ids),
            tip,
        )

    @property
    def width(self) -> float:
        return self.width_without_name + svg.text_width(self.name, LABEL_SIZE)

    @property
    def width_without_name(self) -> float:
        return DOT_ROOM + (svg.text_width(f"  {self.note}", NOTE_SIZE) if self.note else 0)

    def drawn(self, x: float, y: float, direction: int, attributes: str) -> str:
        """Starting at ``x``, and running right (1) or left (-1)."""
        style = svg.END * (direction < 0) + ' font-style="italic"' * self.italic
        words = svg.text(x + direction * DOT_ROOM, y, self.name, LABEL_SIZE, style, self.note)
        left = min(x, x + direction * self.width)
        glow = [svg.box(left, y - 8, self.width, 16, palette.AMBER, 0.4)] if self.found else []
        dot = organism_dot(x + direction * 10.5, y, 4.2, self.colour, self.own)
        return svg.group([*glow, dot, words], f'class="label" {attributes}', self.tip)


def labels_of(panel: Panel, outline: Outline, scene: Scene, room: float) -> dict[int, Label]:
    closed = [node for node in outline.rows if panel.tree.children[node]]
    given = {node: name for node in closed if (name := given_name(panel, node))}
    names = given | clade_names({n: _members(panel, n, scene) for n in closed if n not in given})
    full = {node: Label.of(panel, node, scene, room, names.get(node, "")) for node in outline.rows}
    uses = Counter((label.name, label.note) for label in full.values())
    for node, label in full.items():
        is_namesake = uses[label.name, label.note] > 1 and not panel.tree.children[node]
        names[node] = f"{label.name} {panel.tree.labels[node]}" if is_namesake else label.name
    names = shortened(names, LABEL_SIZE, lambda node: room - full[node].width_without_name)
    return {node: replace(label, name=names[node]) for node, label in full.items()}


def organism_dot(x: float, y: float, radius: float, colour: str | None, is_own: bool) -> str:
    """The user's own organisms get a diamond with an outline. Without a colour it is hollow."""
    if not is_own:
        return svg.dot(x, y, radius, colour or "none", "" if colour else MIXED_OUTLINE)
    r = round(1.4 * radius, 1)
    diamond = f"M{x:.1f} {y - r:.1f}l{r} {r}l-{r} {r}l-{r} -{r}z"
    return svg.shape(
        diamond, colour or "none", 'class="own" stroke="currentColor" stroke-width="1.4"'
    )


def given_name(panel: Panel, node: int) -> str:
    """An inner node's name in the tree itself, unless that is a number."""
    name = panel.tree.labels[node]
    return name if any(map(str.isalpha, name)) else ""


def clade_tip(panel: Panel, node: int, scene: Scene, name: str = "") -> tuple[str, ...]:
    members = _members(panel, node, scene)
    name = name or given_name(panel, node) or clade_name(members)
    lines = [f"{name}: {len(members):,} organisms"]
    if (key := panel.branch(node)) and key.label:
        lines.append(key.label)
    if (support := panel.support(node)) is not None:
        lines.append(f"Support {support:.0%}")
    elif given := panel.given_support(node):
        lines.append(f"Support {given}")
    if panel.by_loss(node):
        lines.append("Held together mainly by what its members lack")
    return *lines, *panel.tip(node)


def _members(panel: Panel, node: int, scene: Scene) -> list[Organism]:
    return [scene.organisms[id_] for id_ in panel.tree.tips_below(node)]
