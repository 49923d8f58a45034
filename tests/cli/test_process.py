"""Commands as whole processes, under a shell's and a cluster's habits."""

import os
import re
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metaphylo.api.writing import MATRIX
from metaphylo.cli.terminal import emit
from metaphylo.methods.recipe import Recipe

COMMAND = f"{sys.executable} -m metaphylo"
INFO = f"{COMMAND} info --organisms eco"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")


def shell(line):
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True)


def with_info_replaced(body):
    """A program that runs ``info`` with these lines in place of loading its organisms."""
    return [
        sys.executable,
        "-c",
        "import time, numpy, metaphylo.api.datasets as datasets\n"
        "from metaphylo import jobs, __main__\n"
        f"datasets.load = lambda *_, **__: {body}\n"
        "__main__.run()",
        "info",
    ]


def one_error(done):
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("redirect", ["/dev/stdout >>", "/dev/fd/3 3>>"])
def test_output_to_a_descriptor_adds_to_a_log(tmp_path, redirect):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    shell(f"{INFO} -o {redirect}{log}")
    assert [line.split()[0] for line in log.read_text().splitlines()] == [
        "earlier",
        "organism",
        "eco",
    ]


@pytest.mark.parametrize("redirect", [">", "-o"])
def test_a_full_disk_gives_one_line(redirect):
    assert "No space left" in one_error(shell(f"{INFO} {redirect} /dev/full"))


def test_ctrl_c_waits_for_no_thread():
    parse = "list(jobs.run(lambda *_: (print(flush=True), time.sleep(600)), None, [0], 'Reading'))"
    with subprocess.Popen(
        with_info_replaced(parse),
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()


def test_running_out_of_memory_gives_one_line():
    done = subprocess.run(
        with_info_replaced("numpy.empty(1 << 50)"), capture_output=True, text=True
    )
    assert "out of memory" in one_error(done)


def test_the_memory_guard_heeds_ulimit():
    program = "from metaphylo import jobs; print(jobs.free_memory())"
    limited = shell(f"ulimit -v 1000000; OPENBLAS_NUM_THREADS=1 {sys.executable} -c '{program}'")
    assert 0 < int(limited.stdout) < 1_000_000 * 1024


def test_a_matrix_is_written_without_holding_its_text(tmp_path):
    ids = list(map(str, range(400)))
    distances = pd.DataFrame(np.full((400, 400), 1 / 3), ids, ids)
    emit(MATRIX.write(distances, "tsv"), tmp_path / "first")
    tracemalloc.start()
    emit(MATRIX.write(distances, "tsv"), tmp_path / "matrix")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "matrix").stat().st_size / 4


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("tree --builder kitsch", "kitsch"),
        ("tree --builder kitsch --support 10", "kitsch"),
        ("compare --builder kitsch", "kitsch"),
        ("robustness --builder kitsch", "kitsch"),
        ("tree --support 20000", "20,?000"),
        ("tree --outgroup nobody", "nobody"),
        ("tree --against nothing", "nothing"),
        ("tree --format svg --colour nothing", "nothing"),
        ("tree -o missing/tree.nwk", "cannot be written"),
        ("tree -o locked/tree.nwk", "no permission"),
    ],
)
def test_arguments_are_checked_before_any_distance(cli, monkeypatch, tmp_path, flags, message):
    monkeypatch.chdir(tmp_path)
    Path("locked").mkdir()
    monkeypatch.setattr(os, "access", lambda path, *_, **__: "locked" not in str(path))
    monkeypatch.setattr(Recipe, "distances", lambda *_: pytest.fail("the work has begun"))
    said = cli(*flags.split(), "--taxon", "Bacteria", "--count", 150, code=2).err
    assert re.search(message, said)
