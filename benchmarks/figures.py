"""A tree beside a heatmap of 30 modules, through each interface."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import metaphylo
from benchmarks.features import address
from benchmarks.harness import Case, Measure, afresh, command, measured, typical
from tests.browser import driver

HEADER = ("Figure with 30 modules", "Organisms", "Seconds (peak MB)", "Baseline: the bare tree")
SIZES = (45, 450)


def rows(files: Path, scratch: Path) -> Iterator[tuple[object, ...]]:
    """Each time includes a Jaccard tree. The baseline is the same figure without tracks."""
    cases = [Case(None, size, scratch) for size in SIZES]
    for case in cases:
        for format_ in "svg", "pdf", "png":
            bare = partial(metaphylo.figure, case.dataset, "jaccard", format=format_)
            full = partial(bare, heatmap="modules", tracks="reactions")
            full()  # loads the modules and the converter
            yield f"Python, {format_.upper()}", case.size, afresh(full), afresh(bare)
        flags = "tree", *case.method_flags("jaccard"), "-o", scratch / "figure.pdf"
        tracks = "--heatmap", "modules", "--tracks", "reactions"
        yield "command, PDF", case.size, command(*flags, *tracks), command(*flags)
    if not (chromium := shutil.which("chromium")):
        yield "dashboard", "", "not run", "not run"
        return
    with driver.chromium(chromium) as browser, driver.server() as server:
        for case in cases:
            visitor = driver.Visitor(browser, server.url)
            visitor.open(address(case, "compare", left="jaccard", right="none"))
            times = [_switch(visitor, server.pid, kind) for kind in ("Modules", "None")]
            yield "dashboard, a click", case.size, *times


def _switch(visitor: driver.Visitor, pid: int, kind: str) -> Measure:
    """The time to change the heatmap from reactions to this kind."""

    def once() -> Measure:
        visitor.click("Reactions", "radio")
        return measured(partial(visitor.click, kind, "radio"), pid)

    visitor.page.get_by_role("button", name="Tracks").click()
    time = typical(once)
    visitor.page.keyboard.press("Escape")
    return time
