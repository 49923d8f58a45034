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
