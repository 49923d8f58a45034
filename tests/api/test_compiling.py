import os
import subprocess
import sys

PROGRAM = """
from concurrent.futures import ThreadPoolExecutor
from metaphylo import jobs
from metaphylo.api import compiling
jobs.CORES = 2
with ThreadPoolExecutor(4) as visitors:
    (started,) = set(visitors.map(lambda _: compiling.start(), range(4)))
compiling.wait_for("rdl")
print(started and started.returncode)
"""


def test_one_second_process_compiles_rdl_for_all_visitors_and_later_servers(tmp_path):
    def run():
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True)

    assert [run(), run()] == ["0\n", "None\n"]
