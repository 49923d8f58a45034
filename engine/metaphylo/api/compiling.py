"""Compiles RDL's kernels in a second process while a new server builds its first other tree.

They take longer than all others together, and numba compiles one kernel at a time in a process.
"""

import subprocess
import sys

from cachetools.func import lru_cache

from metaphylo import accelerate, jobs
from metaphylo.methods.registry import METHODS

_SLOWEST = "rdl"
_PROGRAM = f"import metaphylo as m; m.distances(m.load(preset='familiar'), {_SLOWEST!r})"
_BYTES_NEEDED = 600 << 20


@lru_cache(None)  # unlike that of functools, it makes simultaneous callers wait for the first
def start() -> "subprocess.Popen[bytes] | None":
    """Once for a server, and only where there is something to gain."""
    if jobs.CORES < 2 or jobs.free_memory() < _BYTES_NEEDED:
        return None
    if not accelerate.would_keep(METHODS[_SLOWEST].module.__name__):
        return None
    return subprocess.Popen([sys.executable, "-P", "-c", _PROGRAM], stdin=subprocess.DEVNULL)


def is_running() -> bool:
    return (process := start()) is not None and process.poll() is None


def wait_for(method: str) -> None:
    """If that process fails, this one compiles the kernels as usual."""
    if method == _SLOWEST and (process := start()):
        process.wait()
