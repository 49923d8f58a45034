"""The longest waits, as whole commands, in turn with the release in another checkout."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import (
    Case,
    command_once,
    environment_of,
    kegg_2018,
    measured,
    seconds,
    yardstick,
)
from tests.browser import driver

HEADER = ("Wait", "The other checkout", "This one", "Target", "Met")
Row = tuple[str, str, str, str, str]
Work = Callable[[Path | None], float]
"""The seconds that a checkout takes. None is this one."""
ANNOTATION_FILES = 300
RUNS = 3


def rows(files: Path, scratch: Path, other: Path | None) -> Iterator[Row]:
    y = yardstick(kegg_2018(files, scratch)).seconds
    yield "**Y**: SciPy's `pdist`, Jaccard, 1,000", "", f"{seconds(y)} s", "", ""
    row = partial(_row, other)
    for checkout in {other, None}:  # compiles
        _command("robustness", "--preset", "familiar", "--replicates", 1)(checkout)
        _command("compare", "--count", 300)(checkout)
    diverse = Case(None, 200, scratch)
    for method, title, most in ("rdl", "RDL", 3.7), ("mmal", "MMAL", 2.1):
        curves = _command("robustness", *diverse.method_flags(method))
        yield row(f"{title}'s robustness curves, 200 organisms", curves, most, y)
    yield row("`compare`, the whole atlas", _command("compare"), 4.5, y)
    yield row("The first tree, nothing compiled", _first_tree, 2.5, y)

    folder = _annotations(files, scratch)
    unpack = partial(subprocess.run, ["zcat", *folder.iterdir()], stdout=subprocess.DEVNULL)
    zcat = median(measured(unpack).seconds for _ in range(RUNS))
    reading = _command("import", folder, "-o", scratch / "imported")
    yield row(f"Import of {ANNOTATION_FILES} eggNOG files", reading, 2.5, zcat, "times `zcat`")
    yield row("Gains and losses of KOs, 1,002 archaea", _archaea(files, scratch), 3, y)


def _row(
    other: Path | None, job: str, work: Work, most: float, unit: float, name: str = "Y"
) -> Row:
    turns = [(work(other) if other else 0, work(None)) for _ in range(RUNS)]
    theirs, ours = map(median, zip(*turns, strict=True))
    shown = [f"{seconds(each)} s = {each / unit:.2f} {name}" for each in (theirs, ours)]
    met = "yes" if ours <= most * unit else "**no**"
    return job, shown[0] if other else "not run", shown[1], f"{most:g} {name}", met


def _command(*arguments: object) -> Work:
    return lambda checkout: command_once(*arguments, checkout=checkout).seconds


def _first_tree(checkout: Path | None) -> float:
    """From the server's start. The browser is already open."""
    with driver.chromium(shutil.which("chromium")) as browser, tempfile.TemporaryDirectory() as new:
        page, start = driver.Visitor(browser, "").page, time.perf_counter()
        with driver.server(**environment_of(checkout), NUMBA_CACHE_DIR=new) as server:
            page.goto(server.url)
            page.locator(".view svg").first.wait_for()
            taken = time.perf_counter() - start
            page.locator(".st-key-trees .view svg").wait_for()  # leaves nothing compiling
    return taken


def _annotations(files: Path, scratch: Path) -> Path:
    """The real files, repeated under new names."""
    originals, folder = sorted(files.glob("annotations/emapper-10/*.gz")), scratch / "eggnog"
    folder.mkdir()
    for number in range(ANNOTATION_FILES):
        original = originals[number % len(originals)]
        shutil.copyfile(original, folder / f"g{number}_{original.name}")
    return folder


def _archaea(files: Path, scratch: Path) -> Work:
    """Each checkout reads a dataset of its own making."""
    folder = files / "archaea"

    def work(checkout: Path | None) -> float:
        data = scratch / f"archaea-{'other' if checkout else 'this'}.metaphylo"
        tracing = _command("ancestors", "--data", data, "--of", "kos")
        if not data.exists():
            tables = "--reference", folder / "tree.nwk", "--metadata", folder / "metadata.csv.gz"
            _command("import", folder / "kos.tsv.gz", *tables, "-o", data)(checkout)
            _command("ancestors", "--preset", "familiar")(checkout)  # compiles
        return tracing(checkout)

    return work
