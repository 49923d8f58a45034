"""The legend of a tree figure. It lists what is on the figure, and nothing else."""

import textwrap
from collections.abc import Iterable, Sequence

from metaphylo.analyses.modules.characters import Characters
from metaphylo.figures import palette, svg
from metaphylo.figures.colouring import NO_VALUE, Colouring
from metaphylo.figures.trees import marks, tracks
from metaphylo.figures.trees.labels import organism_dot
from metaphylo.figures.trees.marks import MARGIN
from metaphylo.figures.trees.outline import Outline
from metaphylo.figures.trees.scene import Panel, Scene
from metaphylo.figures.trees.tracks import Column, Patch
from metaphylo.model.families import UNITS

Entry = tuple[str, str]
"""A symbol, drawn within 18 pixels right of the origin, and its meaning."""
Section = tuple[str, list[Entry]]
_HEATMAPS = {"modules": "Module", "reactions": "Reaction", "kos": "KO", "enzymes": "Enzyme"}
_HEATMAPS |= {"functions": "Function"}
_HEATMAPS |= {of: unit[0].upper() + unit[1:] for of, unit in UNITS.items() if of not in _HEATMAPS}
_MIXED = organism_dot(12, 0, 4.2, None, False), "Mixed clade"
_LINE = 18


def sections(
    trees: Sequence[tuple[Panel, Outline]],
    scene: Scene,
    left_out: int,
    placed: Sequence[Column] = (),
) -> list[Section]:
    """``left_out`` counts the numbers that found no room at their branches."""
    ids = {id_ for panel, _ in trees for id_ in panel.tree.tips}
    collapsed = any(len(outline.rows) < len(panel.tree.tips) for panel, outline in trees)
    listed = [("Branches", _branches(trees, left_out))]
    mixed = any(
        len(set(map(scene.colouring.colour, panel.tree.tips_below(node)))) > 1
        for panel, outline in trees
        for node in outline.rows
    )
    listed += colours(scene, ids, mixed) if scene.labels else [("Clades", [_MIXED] * mixed)]
    heatmaps = []
    strips: dict[tuple[Entry, ...], list[str]] = {}
    for track in scene.shown_tracks if placed else ():
        if isinstance(track, Characters):
            heatmaps.append((_title(track), _shades(track, collapsed)))
        elif isinstance(track, Colouring) and not (scene.labels and track == scene.colouring):
            entries = [(_swatch(Patch(c)), n) for n, c in track.entries(ids) if n != NO_VALUE]
            strips.setdefault(tuple(entries), []).append(track.title)
    listed += [(", ".join(titles), list(entries)) for entries, titles in strips.items()]
    if placed:
        listed += dict(heatmaps).items()
        unknown = any(not cell.patches for column in placed for cell in column.cells)
        remarks = [(tracks.painted("M6 5l10 -10", None), "Unknown")] * unknown
        wedge = svg.shape("M0 0l18 -5v10z", palette.GREY, 'fill-opacity="0.6"')
        remarks += [(wedge, "A collapsed clade shows its members' mean")] * collapsed
        listed.append(("Tracks", remarks))
    return listed


def colours(scene: Scene, ids: Iterable[str], mixed: bool = False) -> list[Section]:
    ids = set(ids)
    dots = [(svg.dot(12, 0, 4.2, colour), name) for name, colour in scene.colouring.entries(ids)]
    dots += [_MIXED] * mixed
    own = [(organism_dot(12, 0, 4.2, "none", True), "Your own genome")] * bool(scene.own & ids)
    return [(scene.colouring.title if dots else "Tips", dots + own)]


def drawn(listed: Sequence[Section], top: float, width: float) -> tuple[list[str], float]:
    """The legend's parts, and where it ends."""
    listed = [(svg.fitted(title, 13, width - 20), entries) for title, entries in listed if entries]
    needs = [svg.text_width(title, 13) + 10 for title, _ in listed]
    indent = MARGIN + max((need for need in needs if need < min(130, width / 5)), default=0)
    parts, y = [], top
    for (title, entries), need in zip(listed, needs, strict=True):
        parts.append(svg.text(MARGIN, y, title, 12, svg.BOLD))
        x = max(indent, MARGIN + need)
        for symbol, name in entries:
            needed = 23 + svg.text_width(name, 12)
            if x > indent and x + needed > width - MARGIN:
                x, y = indent, y + _LINE
            parts.append(svg.group([symbol], f'transform="translate({x:.1f} {y:.1f})"'))
            room = width - MARGIN - x - 23
            fits = needed <= room + 23
            lines = [name] if fits else textwrap.wrap(name, int(room / 6), max_lines=3)
            for row, line in enumerate(lines):
                parts.append(svg.text(x + 23, y + 14 * row, svg.fitted(line, 12, room)))
            x, y = x + needed + 10, y + 14 * (len(lines) - 1)
        y += _LINE + 3
    return parts, y - 6


def _branches(trees: Sequence[tuple[Panel, Outline]], left_out: int) -> list[Entry]:
    entries = []
    for panel, outline in trees:
        used = set(map(panel.branch, outline.nodes[1:]))
        keys = [*panel.legend, *(key for key in panel.keys if key in used)]
        entries += [(marks.branch("M0 0h18", key), key.label) for key in keys]
        if panel.pie_key.label:
            entries.append((marks.pie(11, 0, 4.8, 0.7, panel.pie_key.colour), panel.pie_key.label))
    for panel, outline in trees:
        inner = [node for node in outline.nodes[1:] if panel.tree.children[node]]
        if any(panel.support(node) is not None for node in inner):
            entries.append((marks.support_dot(11, 0, 3, False), "Jackknife support, %"))
            meaning = f"{panel.title}: " * (len(trees) > 1) + panel.trust_legend
            filled = marks.support_dot(11, 0, 3.5, True) * (panel.trusted is not None)
            entries += [(filled, meaning)] * bool(panel.trust_legend)
        if any(map(panel.given_support, inner)):
            whose = f"{panel.title}: support" if trees[1:] else "Numbers: support"
            entries.append(("", f"{whose}, as in the tree's file"))
        if any(map(panel.by_loss, inner)):
            entries.append((marks.loss_mark(9, 0), "Held together mainly by shared losses"))
    if left_out:
        entries.append(
            ("", f"No room for the numbers of {left_out:,} branch{'es' * (left_out > 1)}")
        )
    return list(dict.fromkeys(entries))


def _title(found: Characters) -> str:
    is_estimate = found.completeness is not None and found.estimated.any()
    mark = ", estimated from reactions" + " in some" * (not found.estimated.all())
    return _HEATMAPS[found.of] + mark * bool(is_estimate)


def _shades(found: Characters, collapsed: bool) -> list[Entry]:
    if found.of == "modules":
        steps = {0: "Absent", 0.25: "25%", 0.5: "50%", 0.75: "75%", 1: "Complete"}
    else:
        steps = {0: "Absent", **({0.5: "In half of a clade"} if collapsed else {}), 1: "Present"}
    return [(_swatch(tracks.shade(value)), name) for value, name in steps.items()]


def _swatch(patch: Patch) -> str:
    return tracks.painted("M5 -6h12v12h-12z", patch)
