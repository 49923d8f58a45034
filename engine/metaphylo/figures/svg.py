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
"""Of a figure that fills a wide screen."""
PRINT_WIDTH = 950
"""At a journal's 180 mm, names are then nearly 7 points high, and small print over 5."""
NARROW = 600
"""A figure for less than this width is laid out for a phone."""
NOTE_LINES = 2
BOLD = 'font-weight="bold"'
END = 'text-anchor="end"'
_ARIAL = {
    0.222: "ijl'‘’",
    0.278: " .,:;!/[]Ift|",
    0.333: "r()-",
    0.5: "cksvxyzJ",
    0.556: "abdeghnopquL0123456789_?#–",
    0.611: "FTZ",
    0.667: "ABEKPSVXY&",
    0.722: "CDHNRUw",
    0.833: "mM",
    1.0: "W@%…→⇄",
}


def text_width(text: str, size: float) -> float:
    """In Arial, or a little more."""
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
    if END in attributes:  # renderers disagree on how spans share an anchor
        small = small.replace('dx="4"', f'x="{x - text_width(content, size) - 5.5:.1f}"')
    after = f"<tspan {small}>{escape(one_line(note))}</tspan>" if note else ""
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:g}" {attributes}>'
        f"{escape(one_line(content))}{after}</text>"
    )


def path(data: str, colour: str, width: float = 1.2, attributes: str = "") -> str:
    return f'<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width:g}" {attributes}/>'


def shape(data: str, fill: str, attributes: str = "") -> str:
    return f'<path d="{data}" fill="{fill}" {attributes}/>'


def dot(x: float, y: float, radius: float, fill: str, attributes: str = "") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" {attributes}/>'


def box(x: float, y: float, width: float, height: float, fill: str, opacity: float) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="3" '
        f'fill="{fill}" opacity="{opacity:g}"/>'
    )


def backing(x: float, y: float, width: float) -> str:
    """Keeps small print legible over lines. The dashboard gives it the theme's colour."""
    outline = f"M{x:.1f} {y - 4.5:.1f}h{width:.1f}v9h{-width:.1f}z"
    return shape(outline, "#fff", 'class="paper" fill-opacity="0.85"')


def group(parts: list[str], attributes: str = "", tip: tuple[str, ...] = ()) -> str:
    """``tip`` holds the lines shown on hover."""
    title = "<title>" + "\n".join(escape(one_line(line)) for line in tip) + "</title>"
    return f"<g {attributes}>{title if tip else ''}{''.join(parts)}</g>"


def document(
    parts: list[str], width: float, height: float, description: str, scrolls: bool = False
) -> str:
    """Ink is ``currentColor``: dark on its own, and the theme's colour in the dashboard.

    A phone shrinks a figure to fit its screen, unless the figure ``scrolls`` sideways.
    """
    mark = ' data-scrolls=""' * scrolls
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'width="{width:.0f}" height="{height:.0f}" font-family="{FONT}" color="#1f2430" '
        f'fill="currentColor" role="img" aria-label="{escape(one_line(description))}"'
        f"{mark}>"
        f"{''.join(parts)}</svg>"
    )


def size_of(figure: str) -> tuple[int, int]:
    width, height = map(int, re.findall(r'viewBox="0 0 (\d+) (\d+)"', figure[:200])[0])
    return width, height


def captioned(
    figure: str, warnings: Sequence[str], notes: Sequence[str], records: Sequence[str]
) -> str:
    """A `document` with up to `NOTE_LINES` of small print. Its description holds all of it."""
    opening, _, rest = figure.partition(">")
    width, height = size_of(figure)
    lines = _small_print(warnings, notes, max(int((width - 24) / 5.8), 20))
    caption = (
        text(12, height + 8 + 15 * row, line, 11, 'fill-opacity="0.75"')
        for row, line in enumerate(lines)
    )
    taller = height + 15 * len(lines) + 4 * bool(lines)
    opening = opening.replace(f' {height}" width', f' {taller}" width', 1)
    opening = opening.replace(f'height="{height}"', f'height="{taller}"', 1)
    description = escape(one_line(" ".join([*warnings, *notes, "; ".join(records)])))
    return (
        f"{opening}><desc>{description}</desc>{rest.removesuffix('</svg>')}{''.join(caption)}</svg>"
    )


def _small_print(warnings: Sequence[str], notes: Sequence[str], columns: int) -> list[str]:
    """Warnings are cut short if they must be. Notes follow while there is room for them whole."""
    said = one_line(" ".join(warnings))
    for note in map(one_line, notes):
        if len(textwrap.wrap(f"{said} {note}", columns)) > NOTE_LINES:
            break
        said = f"{said} {note}"
    return textwrap.wrap(said.strip(), columns, max_lines=NOTE_LINES, placeholder=" …")


def _elided(text: str, keep: int) -> str:
    tail = keep // 3
    return f"{text[: keep - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


@cache
def _character_width(character: str) -> float:
    letter = unicodedata.normalize("NFD", character)[0]
    wide = unicodedata.east_asian_width(character) in "WF"
    usual = 1.0 if wide else 0.78 if letter.isupper() else 0.6
    return next((width for width, letters in _ARIAL.items() if letter in letters), usual)
