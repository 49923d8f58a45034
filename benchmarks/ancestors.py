"""Gains and losses against their speed targets, and beside PastML if it is on the path."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import metaphylo
from benchmarks import ancestors_accuracy
from benchmarks.harness import (
    Case,
    Measure,
    afresh,
    command,
    kegg_2018,
    measured,
    seconds,
    target_row,
    typical,
    yardstick,
)
from metaphylo.api.ancestors import ancestors
from metaphylo.api.backbone import backbone_of
from metaphylo.model.dataset import Dataset
from tests.browser import driver

HEADER = ("Gains and losses", "Target", "Seconds (peak MB)", "Met")
LARGE = 5000
PASTML_SAMPLE = 4
Row = tuple[str, str, str, str]


def _row(job: str, result: Measure, most: float = 0, megabytes: float = np.inf) -> Row:
    target = f"{most:g} s" + (f", {megabytes:,.0f} MB" if megabytes < np.inf else "")
    met = "yes" if result.seconds <= most and result.megabytes <= megabytes else "**no**"
    return (job, target, str(result), met) if most else (job, "", str(result), "")


def rows(files: Path, scratch: Path) -> Iterator[Row]:
    folder, saved = files / "yeasts", scratch / "yeasts-with-tree.metaphylo"
    yeasts = metaphylo.import_files(folder / "reactions.tsv.gz", reference=folder / "tree.nwk")
    metaphylo.save(yeasts, saved)
    count = len(ancestors(yeasts, "states", node="root").columns)
    ours = afresh(partial(ancestors, yeasts))
    yield _row(f"{len(yeasts)} yeasts, {count:,} reactions, Python", ours, 1)
    yield _beside_pastml(yeasts, ours.seconds / count)
    yield _row("the same, command line", command("ancestors", "--data", saved))
    yield from _on_dashboard(saved, yeasts)
    yield _archaea(files, scratch)
    large = command("ancestors", *Case(None, LARGE, scratch).flags)
    yield _row(f"{LARGE:,} atlas organisms, command line", large, 30, 2000)


def _archaea(files: Path, scratch: Path) -> Row:
    folder, saved = files / "archaea", scratch / "archaea.metaphylo"
    table, tree = folder / "metadata.csv.gz", folder / "tree.nwk"
    archaea = metaphylo.import_files(folder / "kos.tsv.gz", completeness=table, reference=tree)
    metaphylo.save(archaea, saved)
    job, y = f"{len(archaea):,} archaea, KOs, command line", yardstick(kegg_2018(files, scratch))
    return target_row(job, command("ancestors", "--data", saved, "--of", "kos"), 3, unit=y.seconds)


def _beside_pastml(yeasts: Dataset, ours: float) -> Row:
    job, target = "for each character, beside PastML", "500 times as fast"
    if not shutil.which("pastml"):
        return job, target, "not run", ""
    on = backbone_of(yeasts)
    has = on.dataset.has(on.dataset.catalogue.reactions)[on.rows]
    varying = has[:, has.any(axis=0) & ~has.all(axis=0)]
    whole = ancestors_accuracy.History(on.tree, varying[:0], varying, np.ones(len(has)))

    def timed(count: int) -> float:
        start = time.perf_counter()
        ancestors_accuracy.pastml(replace(whole, shown=varying[:, :count]))
        return time.perf_counter() - start

    # The difference leaves PastML's start out.
    theirs = (timed(1 + PASTML_SAMPLE) - timed(1)) / PASTML_SAMPLE
    result = f"{theirs / ours:,.0f} times ({seconds(theirs)} s each, on {PASTML_SAMPLE})"
    return job, target, result, "yes" if theirs >= 500 * ours else "**no**"


def _on_dashboard(saved: Path, yeasts: Dataset) -> Iterator[Row]:
    with (
        driver.server("--data", saved) as server,
        driver.chromium(shutil.which("chromium")) as browser,
    ):
        visitor = driver.Visitor(browser, server.url)
        visitor.open(f"ancestors?organisms={','.join(yeasts.ids[:8])}")
        everyone = f"ancestors?organisms={','.join(yeasts.ids)}"
        yield _row("the same, the page", measured(lambda: visitor.follow(everyone), server.pid))
        places = iter(range(5, 50, 5))

        def click() -> None:
            with visitor.answered():
                visitor.page.locator(".view .label").nth(next(places)).click()

        yield _row("a click on its tree", typical(lambda: measured(click, server.pid)), 0.5)
