"""A figure's colours and tracks as datasets for the Interactive Tree Of Life."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence

from metaphylo.analyses.modules.characters import TITLES, Characters
from metaphylo.figures import palette
from metaphylo.figures.colouring import Colouring
from metaphylo.figures.trees.tracks import Bars, Track
from metaphylo.io.text import one_line


def dataset(track: Track, tips: Mapping[str, str]) -> str:
    """``tips`` has the tree file's name for each organism."""
    if isinstance(track, Characters):
        return _heatmap(track, tips)
    return _bars(track, tips) if isinstance(track, Bars) else _strip(track, tips)


def archive(newick: str, tracks: Sequence[Track], tips: Mapping[str, str]) -> bytes:
    """A ZIP of the tree and a dataset for each track."""
    files = {"tree.nwk": newick}
    for number, track in enumerate(tracks, 1):
        title = track.of if isinstance(track, Characters) else track.title
        name = "-".join([str(number), *re.findall(r"[a-z0-9]+", title.lower()[:40])])
        files[f"{name}.txt"] = dataset(track, tips)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name, text in files.items():  # undated, so that equal figures give equal bytes
            zipped.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _strip(colouring: Colouring, tips: Mapping[str, str]) -> str:
    settings = [["COLOR_BRANCHES", "0"]]
    if entries := colouring.entries(tips):
        settings += [
            ["LEGEND_TITLE", colouring.title],
            ["LEGEND_SHAPES", *["1"] * len(entries)],
            ["LEGEND_COLORS", *(colour for _, colour in entries)],
            ["LEGEND_LABELS", *(name for name, _ in entries)],
        ]
    rows = [
        [tip, colouring.colour(id_), *filter(None, [colouring.groups.get(id_)])]
        for id_, tip in tips.items()
    ]
    return _file("DATASET_COLORSTRIP", colouring.title, settings, rows)


def _bars(bars: Bars, tips: Mapping[str, str]) -> str:
    rows = [[tip, f"{bars.values[id_]:.12g}"] for id_, tip in tips.items() if id_ in bars.values]
    return _file("DATASET_SIMPLEBAR", bars.title, [["WIDTH", "100"]], rows)


def _heatmap(found: Characters, tips: Mapping[str, str]) -> str:
    names = zip(found.ids, found.names, strict=True)
    settings = [
        ["FIELD_LABELS", *(id_ if name == id_ else f"{id_} {name}" for id_, name in names)],
        ["COLOR_MIN", "#f0f1f2"],
        ["COLOR_MAX", palette.DEEP_BLUE],
        ["COLOR_NAN", palette.GREY],
        ["USER_MIN_VALUE", "0"],
        ["USER_MAX_VALUE", "1"],
    ]
    rows = [
        [tips[id_], *(f"{value:.4g}".replace("nan", "X") for value in values)]
        for id_, values in zip(found.organisms, found.values.tolist(), strict=True)
        if id_ in tips
    ]
    return _file("DATASET_HEATMAP", TITLES[found.of], settings, rows)


def _file(kind: str, title: str, settings: list[list[str]], rows: list[list[str]]) -> str:
    table = [["DATASET_LABEL", title], ["COLOR", "#000000"], *settings, ["DATA"], *rows]
    return "\n".join([kind, "SEPARATOR TAB", *("\t".join(map(one_line, row)) for row in table), ""])
