"""Measuring time and memory, and the inputs that all benchmarks share."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from scipy.spatial.distance import pdist

import metaphylo
from metaphylo import memory
from metaphylo.model.dataset import Dataset

SAMPLE_SEED = 2027
FEWEST_REACTIONS = 150


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{seconds(self.seconds)} ({self.megabytes:,.0f})"


def seconds(value: float) -> str:
    return f"{value:.3f}" if value < 0.1 else f"{value:.2f}" if value < 10 else f"{value:.0f}"


def measured(work: Callable[[], object], pid: int | None = None) -> Measure:
    """Wall time, and the peak resident memory of a process, by default this one."""
    process, finished = psutil.Process(pid), threading.Event()
    peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            while not finished.wait(0.02):
                peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch).start()
    start = time.perf_counter()
    try:
        work()
    finally:
        finished.set()
    return Measure(time.perf_counter() - start, peak / 1e6)


def typical(once: Callable[[], Measure]) -> Measure:
    """The median of three, or a single run if that takes over three seconds."""
    runs = [once()]
    runs += [once() for _ in range(2 if runs[0].seconds < 3 else 0)]
    return Measure(median(run.seconds for run in runs), max(run.megabytes for run in runs))


def afresh(work: Callable[[], object]) -> Measure:
    """In this process, with no remembered result to lean on."""

    def once() -> Measure:
        memory.clear()
        return measured(work)

    return typical(once)


@cache
def command(*arguments: object) -> Measure:
    return typical(lambda: command_once(*arguments))


def command_once(*arguments: object, checkout: Path | None = None) -> Measure:
    """A whole ``metaphylo`` command, from its start to its exit."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "metaphylo", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | environment_of(checkout),
    )
    said: list[bytes] = []
    peak = measured(lambda: said.append(process.communicate()[1]), process.pid)
    if process.returncode:
        raise RuntimeError(f"{arguments}: {said[0].decode()}")
    return Measure(time.perf_counter() - start, peak.megabytes)


def environment_of(checkout: Path | None) -> dict[str, str]:
    """What makes this Python run the code of another checkout."""
    return {"PYTHONPATH": str(checkout.resolve() / "engine")} if checkout else {}


@dataclass(frozen=True)
class Case:
    """Some organisms of a dataset. The samples are drawn here, and no method was tuned on them."""

    data: Path | None
    size: int | None
    scratch: Path
    draw: int = 0

    @cached_property
    def dataset(self) -> Dataset:
        whole = metaphylo.load(self.data)
        if self.size is None:
            return whole
        # One source, as most selections have, and no genome too small to share a pathway.
        usual = whole.organism("eco").source
        sizes = whole.count(whole.catalogue.reactions)
        pool = [
            organism.id
            for organism, size in zip(whole.organisms, sizes, strict=True)
            if organism.source == usual and size >= FEWEST_REACTIONS
        ]
        generator = np.random.default_rng([SAMPLE_SEED, self.size, self.draw])
        return whole.select(generator.choice(pool, self.size, replace=False).tolist())

    @property
    def name(self) -> str:
        return f"{self.data.stem if self.data else 'atlas'}-{self.size or 'all'}-{self.draw}"

    @cached_property
    def flags(self) -> tuple[object, ...]:
        listed = self.scratch / f"{self.name}.txt"
        listed.write_text("\n".join(self.dataset.ids))
        return *(("--data", self.data) if self.data else ()), "--organisms", f"@{listed}"

    @cached_property
    def enzyme_table(self) -> Path:
        """These organisms' EC numbers, as a file to import."""
        index, path = self.dataset.catalogue.enzymes, self.scratch / f"{self.name}.tsv"
        rows = zip(self.dataset.ids, self.dataset.has(index), strict=True)
        lines = [f"{id_}\t{' '.join(np.array(index.items)[has])}\n" for id_, has in rows]
        path.write_text("organism\tec\n" + "".join(lines))
        return path

    def options(self, method: str) -> dict[str, float]:
        """A whole dataset has no pathway in common."""
        return {"share": 0.5} if method == "mmal" and self.size is None else {}

    def method_flags(self, method: str) -> tuple[object, ...]:
        own = [f"--option={name}={value}" for name, value in self.options(method).items()]
        return "--method", method, *own, *self.flags


@cache
def kegg_2018(files: Path, scratch: Path) -> Case:
    folder, path = files / "kegg-2018", scratch / "kegg.metaphylo"
    imported = metaphylo.import_files(
        folder / "enzymes.tsv.gz",
        maps=folder / "maps" / "ec",
        taxonomy=folder / "taxonomy.tsv",
        structures=folder / "structures.tsv.gz",
    )
    metaphylo.save(imported, path)
    return Case(path, None, scratch)


def yardstick(kegg: Case) -> Measure:
    """Y: SciPy's Jaccard distances between 1,000 organisms. Targets are multiples of it."""
    dataset = replace(kegg, size=1000).dataset
    present = np.ascontiguousarray(dataset.has(dataset.catalogue.reactions))
    return typical(lambda: measured(lambda: pdist(present, "jaccard")))


def target_row(
    job: str, result: Measure, most: float, megabytes: float = np.inf, unit: float = 0
) -> tuple[str, str, str, str]:
    """``most`` is in seconds, or in yardsticks of ``unit`` seconds."""
    target = f"{most:g} Y = {seconds(most * unit)} s" if unit else f"{most:g} s"
    target += f", {megabytes:,.0f} MB" if megabytes < np.inf else ""
    met = result.seconds <= most * (unit or 1) and result.megabytes <= megabytes
    return job, target, str(result), "yes" if met else "**no**"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, row by row as the results come."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
