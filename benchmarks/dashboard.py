"""How soon the dashboard shows a new error rate, and the first trees of the whole atlas."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import metaphylo
from benchmarks.harness import Case, kegg_2018, measured, seconds, yardstick
from metaphylo.methods.registry import METHODS
from tests.browser import driver

HEADER = ("In Chromium, on the same machine", "Target, s", "Seconds", "Met")
Row = tuple[str, str, str, str]
NEXT_RATES = ("15%", "20%", "25%", "30%", "35%")


def rows(files: Path, scratch: Path, organisms: int | None = None) -> Iterator[Row]:
    """``organisms`` is the size of the large selection; by default, the whole atlas."""
    with driver.chromium(shutil.which("chromium")) as browser, driver.server() as server:
        visitor = driver.Visitor(browser, server.url).open()  # compiles the methods
        ids = ",".join(Case(None, 28, scratch).dataset.ids)
        for name, method in METHODS.items():
            visitor.open(f"robustness?organisms={ids}&tested={name}&rate=0.1&tries=3")
            taken = median(slide(visitor, rate) for rate in NEXT_RATES)
            yield _row(f"A new error rate on screen, {method.title}, 28 organisms", taken, 0.3)

        y = yardstick(kegg_2018(files, scratch)).seconds
        many = metaphylo.load(count=organisms).ids
        visitor.open("data?way=paste")
        visitor.page.get_by_label("Codes or names").fill(",".join(many))
        visitor.click("Use these")
        visitor.page.locator(".st-key-navigation").get_by_role("link", name="Compare").click()
        taken = measured(visitor.page.locator(".st-key-trees .view svg").wait_for).seconds
        yield _row(f"Compare's first trees, {len(many):,} organisms; 8 Y", taken, 8 * y)


def _row(job: str, taken: float, most: float) -> Row:
    return job, seconds(most), seconds(taken), "yes" if taken <= most else "**no**"


def slide(visitor: Any, rate: str) -> float:
    """From the key press until the new tree is drawn. The page is not left to finish in between."""
    figure = visitor.page.locator(".st-key-perturbed .view").element_handle()
    slider, start = visitor.page.get_by_role("slider", name="Error rate"), time.perf_counter()
    slider.press("ArrowRight")
    visitor.page.wait_for_function(
        "([figure, words]) => figure.textContent.includes(words)",
        arg=[figure, f"With {rate} errors"],
        polling=driver.POLLING_MS,
    )
    return time.perf_counter() - start
