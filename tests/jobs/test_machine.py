import os

import pytest

from metaphylo.jobs import machine


@pytest.fixture
def cgroups(monkeypatch, tmp_path):
    def lay_out(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    return lay_out


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/job/step", {"job/cpu.max": "400000 100000", "job/step/cpu.max": "max 100000"}, 4),
        ("3:cpu:/docker/1", {"cpu/cpu.cfs_quota_us": 300, "cpu/cpu.cfs_period_us": 100}, 3),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, 64),
    ],
)
def test_cores_heed_a_quota(cgroups, monkeypatch, membership, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    cgroups(membership, files)
    assert machine.count_cores() == cores


@pytest.mark.parametrize(
    ("membership", "limit", "used", "cached"),
    [
        ("0::/job/step", "job/memory.max", "job/memory.current", "inactive_file"),
        (
            "4:memory:/job",
            "memory/job/memory.limit_in_bytes",
            "memory/job/memory.usage_in_bytes",
            "total_inactive_file",
        ),
    ],
)
def test_free_memory_heeds_a_cgroup(cgroups, membership, limit, used, cached):
    statistics = f"{limit.rpartition('/')[0]}/memory.stat"
    cgroups(membership, {limit: 9000, used: 5000, statistics: f"anon 4700\n{cached} 300"})
    assert machine.free_memory() == 4300
