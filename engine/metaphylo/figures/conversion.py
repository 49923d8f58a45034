"""An SVG as PDF or PNG. The converter brings its own font, so it needs nothing installed."""

from metaphylo.errors import InputError
from metaphylo.figures import svg

PAGE_INCHES = 180 / 25.4
"""A journal's full width."""
PIXELS_A_UNIT = 3
MOST_PIXELS = 40_000_000


def to_pdf(figure: str) -> bytes:
    """As wide as a journal's page, with text that can be edited."""
    import vl_convert

    width, height = svg.size_of(figure)
    scale = 72 * PAGE_INCHES / max(width, svg.PRINT_WIDTH)
    in_points = f'width="{width * scale:.2f}" height="{height * scale:.2f}"'
    return vl_convert.svg_to_pdf(figure.replace(f'width="{width}" height="{height}"', in_points, 1))


def to_png(figure: str) -> bytes:
    """On white, at 400 dots an inch or more when printed as wide as the PDF."""
    import vl_convert

    width, height = svg.size_of(figure)
    if width * height > MOST_PIXELS:
        raise InputError("This figure is too large for PNG. Take PDF or SVG, or collapse clades")
    scale = min(PIXELS_A_UNIT, (MOST_PIXELS / width / height) ** 0.5)
    ppi = scale * max(width, svg.PRINT_WIDTH) / PAGE_INCHES
    on_white = figure.replace(">", '><rect width="100%" height="100%" fill="#fff"/>', 1)
    return vl_convert.svg_to_png(on_white, scale * 72 / ppi, ppi)
