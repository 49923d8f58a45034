"""The time of one trait, on the 343 yeasts beside Scoary and on thousands of atlas organisms."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import metaphylo
from benchmarks import scoary
from benchmarks.harness import Case, Measure, afresh, command, measured, seconds
from metaphylo.model.dataset import Dataset
from tests.browser import driver

HEADER = ("Job", "Target", "Seconds (peak MB)", "Met")
SIZES = 2000, 3430


def yeasts(files: Path) -> Dataset:
    folder = files / "yeasts"
    dataset = metaphylo.import_files(folder / "reactions.tsv.gz", taxonomy=folder / "taxonomy.tsv")
    dataset = metaphylo.with_reference(dataset, folder / "tree.nwk")
    return metaphylo.with_metadata(dataset, folder / "traits.tsv")


def rows(files: Path, scratch: Path) -> Iterator[tuple[str, ...]]:
    dataset, path = yeasts(files), scratch / "yeasts.metaphylo"
    metaphylo.save(dataset, path)
    metaphylo.traits(dataset, "Methanol")  # loads the compiled kernels
    in_python = afresh(partial(metaphylo.traits, dataset, "Galactose"))
    yield _row("one trait, 343 yeasts, Python", in_python, 1)
    whole = command("traits", "--data", path, "--trait", "Galactose")
    yield _row("the same, whole command", whole)
    if scoary.PROGRAM:
        trait = pd.Series(dataset.metadata["Galactose"]).reindex(dataset.ids)
        scoary.write_inputs(dataset, trait.where(trait.isin(["0", "1"])).to_frame("x"), scratch)
        peer = measured(partial(scoary.run, scratch)).seconds
        met = "yes" if whole.seconds <= peer / 2 else "**no**"
        yield "the same, Scoary 2's whole command", "twice ours or more", seconds(peer), met
    else:
        yield "the same, Scoary 2's whole command", "twice ours or more", "not run", ""
    with (
        driver.chromium(shutil.which("chromium")) as browser,
        driver.server("--data", path) as server,
    ):
        visitor = driver.Visitor(browser, server.url).open()
        visitor.follow(f"traits?organisms={','.join(dataset.ids)}&trait=Methanol")
        shown = measured(partial(visitor.pick, "Trait", "Galactose"), server.pid)
        yield _row("the same, on the dashboard with its figure", shown)
    for size in SIZES:
        many = _with_trait(Case(None, size, scratch).dataset)
        result = afresh(partial(metaphylo.traits, many, "x"))
        yield _row(
            f"one trait, {size:,} atlas organisms, Python", result, 20 if size <= 2000 else 0
        )


def _with_trait(dataset: Dataset) -> Dataset:
    """The reaction that is nearest to being in a third of the organisms."""
    has = dataset.has(dataset.catalogue.reactions)
    trait = has[:, np.abs(has.mean(axis=0) - 1 / 3).argmin()]
    return replace(dataset, metadata={"x": dict(zip(dataset.ids, map(str, trait), strict=True))})


def _row(job: str, result: Measure, most: float = 0) -> tuple[str, ...]:
    met = "yes" if result.seconds <= most else "**no**"
    return (job, f"{most:g} s", str(result), met) if most else (job, "", str(result), "")
