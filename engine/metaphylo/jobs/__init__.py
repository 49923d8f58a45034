"""The one way to run long work: tiles on one bounded thread pool, with progress and cancelling.

Engine code calls `run`. An interface wraps its calls in `running` to say how many threads to use
and where progress goes. To cancel, raise from the progress callback or drop the iterator.
"""

from metaphylo.jobs.machine import CORES, free_memory
from metaphylo.jobs.scheduling import HEARTBEAT_SECONDS, Progress, report, run, running, spans

__all__ = [
    "CORES",
    "HEARTBEAT_SECONDS",
    "Progress",
    "free_memory",
    "report",
    "run",
    "running",
    "spans",
]
