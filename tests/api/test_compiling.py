import os
import subprocess
import sys

PROGRAM = """
from metaphylo import jobs
from metaphylo.api import compiling
jobs.CORES, started = 2, compiling.start()
compiling.wait_for("rdl")
print(started and started.returncode)
"""


def test_a_second_process_compiles_rdl_once_for_all_later_ones(tmp_path):
    def run():
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True)

    assert [run(), run()] == ["0\n", "None\n"]
