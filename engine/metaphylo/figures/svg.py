"""The few SVG elements that the tree figures need. All text goes through here and is escaped."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from functools import cache
from html import escape

from metaphylo.io.text import one_line

FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"
WIDTH = 1250
"""Of a figure that fills a wide page."""


def text_width(text: str, size: float) -> float:
    """Close to Arial's, and never much less."""
    return size * sum(map(_character_width, text))


def fitted(text: str, size: float, room: float) -> str:
    """Shortened in the middle, since strains differ at the end."""
    if text_width(text, size) <= room:
        return text
    keep = min(len(text), int(room / size * 3))
    while keep > 1 and text_width(_elided(text, keep), size) > room:
        keep -= 1
    return _elided(text, keep)


def text(
    x: float, y: float, content: str, size: float = 12, attributes: str = "", note: str = ""
) -> str:
    """Centred on ``y``. A note follows in small print."""
    small = 'dx="4" font-size="10" font-style="normal" fill-opacity="0.65"'
    after = f"<tspan {small}>{escape(one_line(note))}</tspan>" if note else ""
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:g}" {attributes}>'
        f"{escape(one_line(content))}{after}</text>"
    )


def path(data: str, colour: str, width: float = 1.2, attributes: str = "") -> str:
    return f'<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width:g}" {attributes}/>'


def dot(x: float, y: float, radius: float, fill: str, attributes: str = "") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" {attributes}/>'


def box(x: float, y: float, width: float, height: float, fill: str, opacity: float) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="3" '
        f'fill="{fill}" opacity="{opacity:g}"/>'
    )


def group(parts: list[str], attributes: str = "", tip: tuple[str, ...] = ()) -> str:
    """``tip`` holds the lines shown on hover."""
    title = "<title>" + "\n".join(escape(one_line(line)) for line in tip) + "</title>"
    return f"<g {attributes}>{title if tip else ''}{''.join(parts)}</g>"


def document(parts: list[str], width: float, height: float, description: str) -> str:
    """Ink is ``currentColor``: dark on its own, and the theme's colour in the dashboard."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'width="{width:.0f}" height="{height:.0f}" font-family="{FONT}" color="#1f2430" '
        f'fill="currentColor" role="img" aria-label="{escape(one_line(description))}">'
        f"{''.join(parts)}</svg>"
    )


def captioned(figure: str, notes: Sequence[str], records: Sequence[str]) -> str:
    """A `document` with notes in small print below it, and its provenance as the description."""
    opening, _, rest = figure.partition(">")
    width, height = map(int, re.findall(r'viewBox="0 0 (\d+) (\d+)"', opening)[0])
    lines = textwrap.wrap(one_line(" ".join(notes)), max(int((width - 24) / 5.8), 20))
    caption = (
        text(12, height + 8 + 15 * row, line, 11, 'fill-opacity="0.75"')
        for row, line in enumerate(lines)
    )
    taller = height + 15 * len(lines) + 4 * bool(lines)
    opening = opening.replace(f' {height}" width', f' {taller}" width', 1)
    opening = opening.replace(f'height="{height}"', f'height="{taller}"', 1)
    description = escape("; ".join(map(one_line, records)))
    return (
        f"{opening}><desc>{description}</desc>{rest.removesuffix('</svg>')}{''.join(caption)}</svg>"
    )


def _elided(text: str, keep: int) -> str:
    tail = keep // 3
    return f"{text[: keep - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


@cache
def _character_width(character: str) -> float:
    if character in "ijl'|":
        return 0.23
    if character in " .,:;!/[]Ift":
        return 0.29
    if character in "r()-":
        return 0.34
    if character in "cksvxyz":
        return 0.51
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        return 1.0 if character in "W@…" or not character.isascii() else 0.87
    return 0.75 if character.isupper() or character == "&" else 0.58
