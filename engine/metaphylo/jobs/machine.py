"""How much of the machine this process may use, also under Docker or Slurm."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIP, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def count_cores() -> int:
    """joblib counts them too, but importing it would slow every command's start."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [*_cgroup_values("cpu.max"), *_cgroup_values("cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([allowed or 1, *(math.ceil(int(quota) / int(period)) for quota, period in quotas)])


def free_memory() -> int:
    """The bytes that this process can still take, within its cgroups and ``ulimit -v``."""
    import psutil

    free, process = [psutil.virtual_memory().available], psutil.Process()
    for prefix, files in (
        ("", ("memory.max", "memory.current")),
        ("total_", ("memory.limit_in_bytes", "memory.usage_in_bytes")),
    ):
        for limit, used, *words in _cgroup_values(*files, "memory.stat"):
            # Cached files count as used, but make way.
            sizes = dict(zip(words[::2], words[1::2], strict=True))
            cached = (int(sizes.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))
            free.append(int(limit) - int(used) + sum(cached))
    if hasattr(process, "rlimit"):
        most = process.rlimit(psutil.RLIMIT_AS)[0]
        if most != psutil.RLIM_INFINITY:
            free.append(most - process.memory_info().vms)
    return max(0, min(free))


def _cgroup_values(*files: str) -> Iterator[list[str]]:
    """The words of these files, for each group around this process whose first file has a limit."""
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError):
                texts = [(CGROUPS / controllers / folder / name).read_text() for name in files]
                if texts[0][:1].isdigit():
                    yield " ".join(texts).split()


CORES = count_cores()
