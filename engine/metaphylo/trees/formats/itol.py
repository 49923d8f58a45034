"""Colours for the Interactive Tree Of Life (Letunic and Bork)."""

from collections.abc import Mapping

from metaphylo.io.text import one_line


def itol_colours(colour_by_tip: Mapping[str, str], legend: Mapping[str, str], title: str) -> str:
    """A colour strip to drop on a tree with these `tip_labels`. ``legend`` is label → colour."""
    meaning = {colour: label for label, colour in legend.items()}
    rows = [["DATASET_LABEL", title], ["COLOR", "#000000"], ["COLOR_BRANCHES", "0"]]
    if legend:
        rows += [
            ["LEGEND_TITLE", title],
            ["LEGEND_SHAPES", *["1"] * len(legend)],
            ["LEGEND_COLORS", *legend.values()],
            ["LEGEND_LABELS", *legend],
        ]
    rows.append(["DATA"])
    for tip, colour in colour_by_tip.items():
        # A colour that the legend uses twice says nothing of which group a tip is in.
        named = len(meaning) == len(legend) and colour in meaning
        rows.append([tip, colour, meaning[colour]] if named else [tip, colour])
    lines = ["\t".join(map(one_line, row)) for row in rows]
    return "\n".join(["DATASET_COLORSTRIP", "SEPARATOR TAB", *lines, ""])
