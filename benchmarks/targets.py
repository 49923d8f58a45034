"""The project's speed targets, each beside what this machine does."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import metaphylo
from benchmarks.dashboard import slide
from benchmarks.features import address
from benchmarks.harness import (
    Case,
    Measure,
    afresh,
    command,
    kegg_2018,
    measured,
    seconds,
    target_row,
    yardstick,
)
from metaphylo.methods.registry import METHODS
from tests.browser import driver

Row = tuple[str, str, str, str]
HEADER = ("Job", "Target", "Seconds (peak MB)", "Met")


def rows(files: Path, scratch: Path) -> Iterator[Row]:
    kegg = kegg_2018(files, scratch)
    return chain(engine(kegg, files), reading(files, scratch), dashboard(kegg))


def engine(kegg: Case, files: Path) -> Iterator[Row]:
    """On KEGG 2018. The small jobs come first, since this process's memory only grows."""
    few, some, many = (replace(kegg, size=size) for size in (20, 200, 1000))
    for name in METHODS:
        metaphylo.tree(replace(kegg, size=8).dataset, name)
    for name, most in (("mmal", 2), ("rdl", 2), ("jaccard", 2), ("weighted", 1)):
        for case, limit in ((few, 0.5), (some, most)):
            result = afresh(partial(metaphylo.tree, case.dataset, name))
            yield target_row(f"{METHODS[name].title} tree, {case.size}", result, limit, 1000)
    for name, most in (("rdl", 3), ("mmal", 15)):
        result = afresh(partial(metaphylo.robustness, few.dataset, name))
        yield target_row(f"{METHODS[name].title} robustness curve, 8 rates × 10, 20", result, most)
    pair = kegg.dataset.select(["hsa", "ypk"])
    _conserved(pair, radius=1)
    for job, dataset, radius, limit in (
        ("a pair", pair, 3, 0.3),
        ("a pair", pair, 20, 3),
        ("20", few.dataset, 3, 3),
    ):
        result = afresh(partial(_conserved, dataset, radius=radius))
        yield target_row(f"conserved regions, {job}, d = {radius}", result, limit)
    drafts = metaphylo.import_files(
        files / "annotations" / "emapper-10" / "BaSu.emapper.annotations.gz"
    )
    for name, limit in (("jaccard", 0.2), ("rdl", 2)):
        result = afresh(partial(metaphylo.neighbours, drafts, "BaSu", method=name))
        yield target_row(f"neighbours in the atlas, {METHODS[name].title}", result, limit)

    unit = yardstick(kegg)
    y = unit.seconds
    yield "**Y**: SciPy's `pdist`, Jaccard, 1,000", "", str(unit), ""
    alone = afresh(partial(metaphylo.distances, many.dataset, "jaccard"))
    yield target_row("Jaccard matrix, 1,000", alone, 0.05, unit=y)
    times = []
    for threads in (1, 2):
        with metaphylo.running(threads=threads):
            times.append(afresh(partial(metaphylo.distances, many.dataset, "rdl")).seconds)
    gain = times[0] / times[1]
    shown = f"{seconds(times[0])} / {seconds(times[1])} = {gain:.2f}"
    yield "RDL, 1,000: one thread over two", "1.8", shown, "yes" if gain >= 1.8 else "**no**"

    yield target_row("`metaphylo --help`", command("--help"), 0.3)
    for name, method in METHODS.items():
        yield target_row(
            f"`tree`, {method.title}, 20", command("tree", *few.method_flags(name)), 2.5
        )
    for name, most in (("rdl", 3), ("mmal", 4), ("weighted", 3), ("jaccard", 1)):
        result = command("tree", *many.method_flags(name))
        yield target_row(f"`tree`, {METHODS[name].title}, 1,000", result, most, unit=y)
    for name, most in (("rdl", 30), ("jaccard", 30), ("weighted", 100), ("mmal", 100)):
        result = command("compare", *kegg.method_flags(name))
        yield target_row(f"`compare`, {METHODS[name].title}, all 5,139", result, most, 2000, y)


def _conserved(dataset: metaphylo.Dataset, **settings: Any) -> object:
    return metaphylo.conserved(dataset, **settings).nodes


def reading(files: Path, scratch: Path) -> Iterator[Row]:
    """Whole commands. The files are the real ones, repeated under new names."""
    proteins, networks = files / "interactions" / "yeast-fly", scratch / "networks"
    command("import", proteins / "bakers.s.tsv.gz", proteins / "fly.s.tsv.gz", "-o", networks)
    flags = "--data", networks, "--radius", 2, "--homologs", proteins / "fly-bakers.tsv.gz"
    yield target_row(
        "`conserved`, yeast against fly, d = 2", command("conserved", *flags), 30, 1500
    )
    for kind, pattern, most in (
        ("annotation files", "annotations/emapper-10/*.gz", 10),
        ("models", "models/gapseq-eval/*/*", 40),
    ):
        originals = sorted(files.glob(pattern))
        for count in (100, 1000):
            folder = scratch / f"{count} {kind}"
            folder.mkdir()
            for number in range(count):
                original = originals[number % len(originals)]
                shutil.copyfile(original, folder / f"g{number}_{original.name}")
            result = command("import", folder, "-o", scratch / "imported")
            yield target_row(f"`import`, {count:,} {kind}", result, most * count / 100, 2000)


def dashboard(kegg: Case) -> Iterator[Row]:
    """In Chromium, which shares the machine's cores."""
    with driver.chromium(shutil.which("chromium")) as browser:
        for job, environment, most in (
            ("first chart, with compilation", {"NUMBA_CACHE_DIR": kegg.scratch / "kernels"}, 30),
            (
                "first chart after the server starts",
                {"NUMBA_CACHE_DIR": kegg.scratch / "kernels"},
                5,
            ),
        ):
            visitor, start = driver.Visitor(browser, ""), time.perf_counter()
            with driver.server(**environment) as server:
                visitor.page.goto(server.url)
                shown = measured(visitor.page.locator(".view svg").wait_for, server.pid)
                yield target_row(job, replace(shown, seconds=time.perf_counter() - start), most)
                visitor.settle()
            visitor.context.close()
        with driver.server("--data", kegg.data) as server:
            visitor = driver.Visitor(browser, server.url)
            timed = partial(measured, pid=server.pid)
            for size, limit in ((200, 0.5), (2000, 1.0)):
                view = address(replace(kegg, size=size), "compare", **{"mmal.share": 0.5})
                visitor.open(view)
                views = (
                    f"{view}&{each}" for each in ("colour=class", "collapse=phylum", "lengths=off")
                )
                results = [timed(partial(visitor.follow, each)) for each in views]
                yield target_row(f"a change of view, {size:,} tips", _middle(results), limit)
            for name, limit in (("rdl", 0.5), ("mmal", 1)):
                visitor.open(address(replace(kegg, size=20), "robustness", tested=name, rate=0.1))
                results = [timed(partial(slide, visitor, to)) for to in ("15%", "20%", "25%")]
                yield target_row(
                    f"a new error rate on screen, {METHODS[name].title}, 20",
                    _middle(results),
                    limit,
                )


def _middle(results: list[Measure]) -> Measure:
    return sorted(results, key=lambda result: result.seconds)[len(results) // 2]
