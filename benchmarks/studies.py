"""The questions of a study through every interface, on a few real genomes and on a thousand."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import metaphylo
from benchmarks.harness import afresh, command, measured, seconds
from tests.browser import driver

HEADER = ("Archaea's KOs", "Genomes", "Python, s", "Command, s (peak MB)", "Dashboard, s")
SIZES = 60, 1002
TRAIT, WORDS = "gc_percentage", "nitrogenase"


def rows(files: Path, scratch: Path) -> Iterator[tuple[object, ...]]:
    folder = files / "archaea"
    whole = metaphylo.import_files(
        folder / "kos.tsv.gz", reference=folder / "tree.nwk", metadata=folder / "metadata.csv.gz"
    )
    for size in SIZES:
        dataset, path = metaphylo.select(whole, count=size), scratch / f"study-{size}.metaphylo"
        metaphylo.save(dataset, path)
        jobs = _jobs(dataset)
        if size == SIZES[0]:
            for call, _ in jobs.values():  # compiles
                call()
        on_page = _on_dashboard(path, size)
        for name, (call, words) in jobs.items():
            in_python = seconds(afresh(call).seconds)
            yield name, size, in_python, command(*words, "--data", path), seconds(on_page[name])


def _jobs(data: metaphylo.Dataset) -> dict[str, tuple[Callable[[], Any], tuple[str, ...]]]:
    kos = "--of", "kos"
    trait = "--trait", TRAIT, *kos
    return {
        "Functions": (partial(metaphylo.table, data, "functions"), ("table", "--of", "functions")),
        "Search": (partial(metaphylo.search, data, WORDS), ("search", WORDS)),
        "Gains and losses": (partial(metaphylo.ancestors, data, of="kos"), ("ancestors", *kos)),
        "A trait": (partial(metaphylo.traits, data, TRAIT, of="kos"), ("traits", *trait)),
        "Prediction": (partial(metaphylo.predict, data, TRAIT, of="kos"), ("predict", *trait)),
    }


def _on_dashboard(path: Path, size: int) -> dict[str, float]:
    """From the move until the page has answered in full, with its figures."""
    with driver.server() as server, driver.chromium(shutil.which("chromium")) as browser:
        visitor = driver.Visitor(browser, server.url, patience_ms=600_000).open()
        for page in "ancestors", "traits", "traits?asking=predict":  # loads kernels and libraries
            visitor.follow(page)
        visitor.open("data?way=upload")

        def visit(page: str, **settings: str) -> None:
            visitor.follow(f"{page}?{urlencode(visitor.settings | settings)}")
            if visitor.errors or f"{size:,} organisms" not in visitor.text:
                raise RuntimeError(f"{page} did not analyse the upload: {visitor.errors}")

        moves = {
            "Functions": partial(visitor.upload, "Files or zip", path),
            "Search": partial(visitor.type, "Find functions or modules", WORDS),
            "Gains and losses": partial(visit, "ancestors", of="kos"),
            "A trait": partial(visit, "traits", trait=TRAIT, trait_of="kos"),
            "Prediction": partial(visit, "traits", asking="predict", predict_of="kos"),
        }
        return {name: measured(move).seconds for name, move in moves.items()}
