"""Every feature through every interface, for one selection."""

import multiprocessing
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import metaphylo
from benchmarks.harness import Case, Measure, afresh, command, measured, typical
from metaphylo.methods.registry import METHODS
from tests.browser import driver

REPLICATES = 2
MOST_CONSERVED = 200
"""Conserved regions score every pair of networks."""


def in_python(case: Case) -> dict[str, Measure]:
    """In a process of its own, so that the memory is this selection's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_in_python, Case(case.data, case.size, case.scratch)).result()


def _in_python(case: Case) -> dict[str, Measure]:
    for call in _calls(replace(case, size=8)).values():  # loads the compiled kernels
        call()
    results = {name: afresh(call) for name, call in _calls(case).items()}
    matrix, reference = (
        metaphylo.distances(case.dataset, "jaccard"),
        metaphylo.taxonomy(case.dataset),
    )
    results["NJ tree from a matrix"] = afresh(lambda: metaphylo.build_tree(matrix))
    tree = metaphylo.build_tree(matrix)
    assert reference is not None
    return results | {"the four scores": afresh(lambda: metaphylo.score(tree, reference))}


def _calls(case: Case) -> dict[str, Callable[[], object]]:
    data = case.dataset
    calls: dict[str, Callable[[], object]] = {
        "import of EC numbers": partial(metaphylo.import_files, case.enzyme_table)
    }
    for name, method in METHODS.items():
        options: dict[str, Any] = case.options(name)
        calls[f"scored tree, {method.title}"] = partial(metaphylo.compare, data, name, **options)
    calls["support"] = partial(metaphylo.tree, data, "jaccard", support=REPLICATES)
    calls["robustness"] = partial(
        metaphylo.robustness, data, "jaccard", rates=0.02, replicates=REPLICATES
    )
    if len(data) <= MOST_CONSERVED:
        calls["conserved regions"] = lambda: metaphylo.conserved(data).nodes
    return calls | {"figure": partial(metaphylo.figure, data, "jaccard", "reference")}


def on_command_line(case: Case) -> dict[str, Measure]:
    jaccard = case.method_flags("jaccard")
    commands: dict[str, tuple[object, ...]] = {
        "import of EC numbers": ("import", case.enzyme_table, "-o", case.scratch / "imported")
    }
    for name, method in METHODS.items():
        commands[f"scored tree, {method.title}"] = "compare", *case.method_flags(name)
    commands["support"] = "tree", *jaccard, "--support", REPLICATES
    commands["robustness"] = "robustness", *jaccard, "--rates", 0.02, "--replicates", REPLICATES
    if len(case.dataset) <= MOST_CONSERVED:
        commands["conserved regions"] = "conserved", *case.flags
    commands["figure"] = "tree", *jaccard, "--format", "svg", "--against", "reference"
    return {name: command(*arguments) for name, arguments in commands.items()}


def address(case: Case, page: str, **settings: object) -> str:
    settings |= {f"mmal.{name}": value for name, value in case.options("mmal").items()}
    query = "".join(f"&{name}={value}" for name, value in settings.items())
    return f"{page}?organisms={','.join(case.dataset.ids)}{query}"


def on_dashboard(case: Case) -> dict[str, Measure]:
    """From the visitor's action until the page has answered, in Chromium on the same machine."""
    flags = ("--data", case.data) if case.data else ()
    with driver.server(*flags) as server, driver.chromium(shutil.which("chromium")) as browser:
        visitor = driver.Visitor(browser, server.url, patience_ms=900_000)
        visitor.open(address(replace(case, size=8), "conserved"))
        visitor.open(address(replace(case, size=8), "compare"))
        timed = partial(measured, pid=server.pid)
        results = {"Data page": timed(lambda: visitor.follow(address(case, "data")))}
        compare = address(case, "compare", left="jaccard", right="reference")
        results["scored trees, all methods"] = timed(lambda: visitor.follow(compare))
        ranks = iter(("phylum", "class", "order"))
        results["figure"] = typical(
            lambda: timed(lambda: visitor.follow(f"{compare}&colour={next(ranks)}"))
        )
        if len(case.dataset) <= 1000:
            results["support, 20 replicates"] = timed(
                lambda: visitor.follow(f"{compare}&support=20")
            )
        errors = address(case, "robustness", tested="jaccard")
        results["robustness, first tree"] = timed(
            lambda: visitor.follow(errors, ".st-key-perturbed svg")
        )
        if len(case.dataset) <= 100:
            results["conserved regions"] = timed(lambda: visitor.follow(address(case, "conserved")))
        visitor.open("data?way=upload")
        results["import of EC numbers"] = timed(lambda: visitor.upload("Files", case.enzyme_table))
    return results
