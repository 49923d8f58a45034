"""Module completeness from KO lists, beside kegg-pathways-completeness's own program."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

import metaphylo
from benchmarks.harness import SAMPLE_SEED, afresh, command, measured, seconds
from metaphylo.model.dataset import Dataset
from metaphylo.sources import atlas
from metaphylo.sources.profiles import IdKind, Profile, dataset_from_profiles
from tests.browser import driver

HEADER = ("Modules from KO lists", "Seconds (peak MB)", "The peer, s", "Target", "Met")
Row = tuple[str, str, str, str, str]
PEER_SIZES = 1, 5
"""It takes hours for 1,000 genomes, so its time is extrapolated from these, in one run each."""


def ko_lists(count: int) -> Dataset:
    """Atlas organisms, each with nine tenths of the KOs of its reactions: about 950."""
    built_in, generator = atlas.load(), np.random.default_rng(SAMPLE_SEED)
    index = built_in.catalogue.orthologs
    has, profiles = built_in.has(index), []
    for number, row in enumerate(generator.integers(len(built_in), size=count)):
        kos = compress(
            index.items, (has[row] & (generator.random(len(index.items)) < 0.9)).tolist()
        )
        profiles.append(Profile(f"genome{number}", IdKind.ORTHOLOG, tuple(kos), "", ""))
    return dataset_from_profiles(profiles, built_in.catalogue, "KOs")[0]


def rows(files: Path, scratch: Path, usual: int = 1000) -> Iterator[Row]:
    few, more = (_peer(ko_lists(size), scratch) for size in PEER_SIZES)
    for size in usual, 10 * usual:
        dataset, path = ko_lists(size), scratch / f"kos-{size}.metaphylo"
        metaphylo.save(dataset, path)
        peer = few + (more - few) * (size - PEER_SIZES[0]) / (PEER_SIZES[1] - PEER_SIZES[0])
        most, beside = min(size / 1000, peer / 20), f"about {seconds(peer)}"
        result = afresh(partial(metaphylo.table, dataset, "modules"))
        met = "yes" if result.seconds <= most else "**no**"
        yield f"Python, {size:,} genomes", str(result), beside, f"{seconds(most)} s", met
        result = command("table", "--data", path, "--of", "modules")
        met = "yes" if result.seconds <= peer / 20 else "**no**"
        yield f"Command, {size:,}", str(result), beside, f"{seconds(peer / 20)} s", met
    with driver.chromium(shutil.which("chromium")) as browser, driver.server() as server:
        visitor = driver.Visitor(browser, server.url).open("data?way=upload")
        visitor.upload("Files or zip", scratch / f"kos-{usual}.metaphylo")
        taken = measured(
            lambda: visitor.type("Find functions or modules", "denitrification")
        ).seconds
        yield (
            f"Dashboard, a search in {usual:,}",
            seconds(taken),
            "",
            "1 s",
            "yes" if taken <= 1 else "**no**",
        )


def _peer(dataset: Dataset, scratch: Path) -> float:
    lists = zip(dataset.ids, dataset.families["kos"].has(), strict=True)
    lines = (
        "\t".join([id_, *compress(dataset.families["kos"].ids, has)]) + "\n" for id_, has in lists
    )
    (listed := scratch / "peer.tsv").write_text("".join(lines))
    line = [sys.executable, "-m", "kegg_pathways_completeness.bin.give_completeness"]
    line += ["--input", str(listed), "--add-per-contig", "--outdir", str(scratch / "peer")]
    return measured(lambda: subprocess.run(line, check=True, capture_output=True)).seconds
