import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import metaphylo
from metaphylo.accelerate import inner_kernel

KERNEL = "from metaphylo.accelerate import kernel\n{}\n@kernel\ndef {}(): return {}\n"
PROGRAM = """
from metaphylo.outer import outer
from metaphylo.apart import apart
print(outer(), apart(), *(len(each.stats.cache_hits) for each in (outer, apart)))
"""


@pytest.fixture
def package(tmp_path):
    """The real decorators, in a package of three kernels and a constant."""
    folder = tmp_path / "metaphylo"
    folder.mkdir()
    shutil.copy(Path(metaphylo.__file__).with_name("accelerate.py"), folder)
    sources = {
        "__init__": "",
        "constants": "TENS = 10",
        "inner": KERNEL.format("from metaphylo.constants import TENS", "inner", "TENS + 1"),
        "outer": KERNEL.format("from metaphylo.inner import inner", "outer", "inner()"),
        "apart": KERNEL.format("", "apart", "7"),
    }
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package, **variables):
    """The two kernels' values, then whether each came from the cache."""
    inherited = {k: v for k, v in os.environ.items() if not k.endswith(("_CACHE", "_CACHE_DIR"))}
    command = [sys.executable, "-B", "-c", PROGRAM]
    return subprocess.check_output(
        command, cwd=package.parent, env=inherited | variables, text=True
    ).strip()


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_outdates_the_kernels_that_depend_on_it_and_no_others(package):
    assert run(package) == "11 7 0 0"
    edit(package / "inner.py", "+ 1", "+ 2")
    assert run(package) == "12 7 0 1"
    edit(package / "constants.py", "10", "20")
    assert run(package) == "22 7 0 1"


def test_an_edit_to_an_inner_kernel_outdates_its_callers(package):
    edit(package / "inner.py", "kernel", "inner_kernel")
    assert run(package) == "11 7 0 0"
    assert run(package) == "11 7 1 1"
    edit(package / "inner.py", "+ 1", "+ 2")
    assert run(package) == "12 7 0 1"


def test_kernels_run_where_neither_the_package_nor_home_can_be_written(package, tmp_path):
    # A file in a folder's place stops even root.
    (package / "__pycache__").touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(package / "__pycache__"))
    assert run(package, **home) == "11 7 0 0"
    run(package, **home, METAPHYLO_CACHE=str(tmp_path / "cache"))
    assert run(package, **home, METAPHYLO_CACHE=str(tmp_path / "cache")) == "11 7 1 1"


def test_the_garbage_collector_is_as_before_after_compiling():
    usual = gc.get_threshold()
    assert inner_kernel(lambda: 1)() == 1
    assert gc.get_threshold() == usual
