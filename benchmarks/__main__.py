"""Times metaphylo, and prints a table for each part."""

import argparse
import importlib
import os
import platform
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import features, load, peers, scale, waits
from benchmarks.harness import Case, kegg_2018, print_table

TABLES = (
    "targets",
    "modules",
    "ancestors",
    "traits",
    "figures",
    "dashboard",
    "scale",
    "large",
    "studies",
)
"""Modules of this package, each with a ``HEADER`` and ``rows``."""
PARTS = ("waits", *TABLES, "largest", "peers", "features", "load")
INTERFACES = {
    "Python": features.in_python,
    "command line": features.on_command_line,
    "dashboard": features.on_dashboard,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--files", type=Path, default=Path("../shared/data"), help="real inputs")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--beside", type=Path, help="a checkout of another release, for waits")
    parser.add_argument("--sizes", nargs="+", default=["20", "200", "1000", "all"])
    parser.add_argument("--crowds", nargs="+", choices=load.CROWDS, default=list(load.CROWDS))
    parser.add_argument("--minutes", type=float, default=5, help="of each crowd's visit")
    asked = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)  # about the data; they would break up the tables
    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["METAPHYLO_CACHE"] = str(scratch / "cache")
        kegg = kegg_2018(asked.files, scratch)
        if "waits" in asked.parts:
            print_table(waits.HEADER, waits.rows(asked.files, scratch, asked.beside))
        for name in (name for name in TABLES if name in asked.parts):
            part = importlib.import_module(f"benchmarks.{name}")
            print_table(part.HEADER, part.rows(asked.files, scratch))
        if "largest" in asked.parts:
            print_table(scale.HEADER, scale.largest_rows(asked.files, scratch))
        if "peers" in asked.parts:
            print_table(peers.HEADER, peers.rows(kegg))
        if "features" in asked.parts:
            for title, data in (("KEGG 2018", kegg.data), ("Atlas", None)):
                sizes = [None if size == "all" else int(size) for size in asked.sizes]
                cases = [Case(data, size, scratch) for size in sizes]
                header = [title, "Through", *(f"{len(case.dataset):,}" for case in cases)]
                print_table(header, _features(cases))
        if "load" in asked.parts:
            crowds = (load.CROWDS[name] for name in asked.crowds)
            print_table(load.HEADER, (load.row(each, scratch, asked.minutes) for each in crowds))


def _features(cases: list[Case]) -> Iterator[list[object]]:
    for interface, measure in INTERFACES.items():
        results = [measure(case) for case in cases]
        for feature in results[0]:
            yield [feature, interface, *(result.get(feature, "–") for result in results)]


if __name__ == "__main__":
    main()
