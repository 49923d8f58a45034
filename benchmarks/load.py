"""Browsers on a hosted dashboard, on loopback, for a fixed time: one alone, and many at once."""

import random
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.harness import Case
from tests.browser import driver

HEADER = (
    *("Visitors", "Minutes", "Interactions", "Errors", "Median, s", "95th percentile, s"),
    "Mean server MB in each fifth",
    "Peak MB",
)
SELECTIONS = 200
Action = Callable[[], object]


@dataclass(frozen=True)
class Crowd:
    title: str
    browsers: int
    sizes: Sequence[int]
    """Of the selections."""
    pause: tuple[int, int] = (0, 0)
    """The least and most seconds that a visitor looks at a result."""
    thorough: bool = False
    """Opens every tab and uploads genomes, on a server that has yet to compile its kernels."""


CROWDS = {
    "one": Crowd("One", 1, range(15, 31)),
    "thorough": Crowd("One, thorough", 1, (20, 30, 60, 100, 200), thorough=True),
    "ten": Crowd("Ten", 10, range(15, 31), pause=(3, 9)),
}


def row(crowd: Crowd, scratch: Path, minutes: float) -> tuple[object, ...]:
    sizes = islice(cycle(crowd.sizes), SELECTIONS)
    cases = [Case(None, size, scratch, draw) for draw, size in enumerate(sizes)]
    for case in cases:
        case.dataset  # noqa: B018 (drawn now, not while the server is timed)
    times: list[float] = []
    errors: list[str] = []
    ready = threading.Barrier(crowd.browsers + 1, timeout=300)

    def visit(number: int) -> None:
        chance = random.Random(number)
        with driver.chromium(shutil.which("chromium")) as browser:
            visitor = driver.Visitor(browser, server.url).open()
            for page in ("data", "methods"):  # loads the browser's scripts for tables and charts
                visitor.follow(page)
            ready.wait()
            end = time.monotonic() + 60 * minutes
            own = cycle(cases[number :: crowd.browsers])
            tours = (_tour(visitor, case, chance, crowd.thorough) for case in own)
            # Visitors start at different places.
            for action in islice(chain.from_iterable(tours), number, None):
                time.sleep(chance.uniform(*crowd.pause))
                if (start := time.monotonic()) > end:
                    return
                try:
                    action()
                except Exception as error:
                    errors.append(str(error))
                    print(f"visitor {number}: {error}", file=sys.stderr)
                times.append(time.monotonic() - start)

    environment = {"NUMBA_CACHE_DIR": scratch / "no kernels yet"} if crowd.thorough else {}
    with (
        driver.server("--hosted", **environment) as server,
        ThreadPoolExecutor(crowd.browsers) as pool,
    ):
        visits = [pool.submit(visit, number) for number in range(crowd.browsers)]
        ready.wait()
        memory, process = [], psutil.Process(server.pid)
        while not all(each.done() for each in visits):
            memory.append(process.memory_info().rss / 1e6)
            time.sleep(0.1)
        for each in visits:
            each.result()
    fifths = ", ".join(f"{part.mean():,.0f}" for part in np.array_split(memory, 5))
    typical, slow = (f"{value:.2f}" for value in np.percentile(times, [50, 95]))
    counts = f"{minutes:g}", len(times), len(errors)
    return crowd.title, *counts, typical, slow, fifths, f"{max(memory):,.0f}"


def _tour(visitor: Any, case: Case, chance: random.Random, thorough: bool) -> Iterator[Action]:
    """All pages, on one selection."""

    def go(page: str, settings: str = "", until: str | None = None) -> Action:
        address = f"{page}?organisms={','.join(case.dataset.ids)}&{settings}"
        return partial(visitor.follow, address, until)

    yield from (go("data"), go(""), go("compare"))
    yield go("compare", "left=rdl&right=reference&support=20")
    yield from (go("compare", "tab=scores"), go("compare", "tab=pair"))
    yield from (go("ancestors"), go("traits"))
    # Answered once the tree is there; the curves fill in while the visitor looks.
    yield go("robustness", f"rate={chance.choice((0.01, 0.05, 0.2))}", ".st-key-perturbed svg")
    yield from (go("conserved"), go("conserved", "c=0.7"), go("methods"))
    if not thorough:
        return
    yield from (go("compare", f"tab={tab}") for tab in ("misfits", "distances"))
    yield go("compare", "tab=pathways&orders=3")
    for settings in ("errors=links", "check=triangles", "check=simulation"):
        yield go("robustness", f"{settings}&tries=1")
    yield from (go("conserved", f"kept={tab}") for tab in ("pathways", "degree", "modules"))
    yield go("data", "way=upload")
    yield partial(visitor.upload, "Files", case.enzyme_table)
    yield from (partial(visitor.click, name) for name in ("Use these", "Add nearest"))
    yield partial(visitor.go, "Compare")
