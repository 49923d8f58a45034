"""PHYLIP's kitsch: Fitch–Margoliash least squares under a clock."""

import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.model.distances import Distances
from metaphylo.trees.formats import read_newick, write_matrix
from metaphylo.trees.tree import Tree

MAX_TIPS = 100
TIMEOUT_SECONDS = 300


def command() -> list[str]:
    """How to start kitsch, or nothing. Debian keeps PHYLIP's programs behind one launcher."""
    if program := shutil.which("kitsch"):
        return [program]
    return [launcher, "kitsch"] if (launcher := shutil.which("phylip")) else []


def require_runnable(organisms: int) -> None:
    if not command():
        raise InputError("The builder kitsch needs PHYLIP, which is not installed: choose another")
    if organisms > MAX_TIPS:
        raise InputError(
            f"The builder kitsch takes at most {MAX_TIPS} organisms, not {organisms:,}: "
            "choose another"
        )


def build(distances: Distances) -> Tree:
    ids = distances.ids
    numbered = Distances(tuple(map(str, range(len(ids)))), distances.matrix)
    (text,) = jobs.run(_run, command(), [numbered], "kitsch")
    tree = read_newick(text, "kitsch's tree")
    return replace(tree, labels=tuple(label and ids[int(label)] for label in tree.labels))


def _run(program: list[str], numbered: Distances) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "infile").write_text(write_matrix(numbered, "phylip"))
        try:
            _wait_for(program, folder)
            return Path(folder, "outtree").read_text()
        except subprocess.TimeoutExpired as error:
            raise InputError(
                f"kitsch did not finish in {TIMEOUT_SECONDS} seconds: choose another builder"
            ) from error
        except (subprocess.CalledProcessError, OSError) as error:
            raise InputError("kitsch failed on these distances: choose another builder") from error


def _wait_for(program: list[str], folder: str) -> None:
    """Unlike `subprocess.run`, this ends the program when the job is cancelled."""
    deadline, unread = time.monotonic() + TIMEOUT_SECONDS, subprocess.DEVNULL
    (answers := Path(folder, "answers")).write_text("Y\n")
    with (
        answers.open() as typed,
        subprocess.Popen(program, stdin=typed, stdout=unread, stderr=unread, cwd=folder) as process,
    ):
        try:
            while process.poll() is None:
                jobs.report("kitsch", 0, 1)
                if time.monotonic() > deadline:
                    raise subprocess.TimeoutExpired(program, TIMEOUT_SECONDS)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(jobs.HEARTBEAT_SECONDS)
        finally:
            process.kill()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, program)
