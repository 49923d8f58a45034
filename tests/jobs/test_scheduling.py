import errno
import os
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from metaphylo import jobs
from metaphylo.jobs import checkpoints, linear_algebra, scheduling


def test_results_keep_their_order_and_progress_ends_full():
    def uneven(factor, tile):
        time.sleep(0.02 * (tile % 2 == 0))
        return factor * tile

    reports = []
    with jobs.running(progress=lambda *report: reports.append(report)):
        assert list(jobs.run(uneven, 3, range(6), "Work")) == [0, 3, 6, 9, 12, 15]
    assert (reports[0], reports[-1]) == (("Work", 0, 6), ("Work", 6, 6))


def test_work_nests_without_starving_the_pool():
    def outer(_, tile):
        return sum(jobs.run(lambda a, b: a * b, tile, range(4), "Inner"))

    assert list(jobs.run(outer, None, range(20), "Outer")) == [6 * tile for tile in range(20)]


def test_one_thread_runs_one_tile_at_a_time():
    def alone(lock, _):
        if free := lock.acquire(blocking=False):
            time.sleep(0.005)
            lock.release()
        return free

    with jobs.running(threads=1):
        assert all(jobs.run(alone, threading.Lock(), range(10), "Work"))


def stop_at(count):
    def progress(label, done, total):
        if done >= count:
            raise KeyboardInterrupt

    return progress


def test_cancelling_starts_no_further_tiles():
    ran = []
    with pytest.raises(KeyboardInterrupt), jobs.running(threads=1, progress=stop_at(3)):
        list(jobs.run(list.append, ran, range(100), "Work"))
    assert ran in ([0, 1, 2], [0, 1, 2, 3])


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr(scheduling, "CORES", 2)


def test_tiles_have_ended_when_a_job_raises(two_threads, monkeypatch):
    monkeypatch.setattr(scheduling, "CANCELLING_SECONDS", 0)
    started, ended = threading.Event(), threading.Event()

    def work(_, tile):
        if not tile:
            started.wait()
            raise ValueError("refused")
        started.set()
        time.sleep(0.3)
        ended.set()

    with jobs.running(), pytest.raises(ValueError, match="refused"):
        list(jobs.run(work, None, [0, 1], "Work"))
    assert ended.is_set()


def test_dropping_a_job_ends_a_tile_at_its_next_report(two_threads, monkeypatch):
    monkeypatch.setattr(scheduling, "CANCELLING_SECONDS", 30)
    started, ended = threading.Event(), threading.Event()

    def work(_, tile):
        if not tile:
            return started.wait()
        started.set()
        try:
            for done in range(6000):
                jobs.report("Inner", done, 6000)
                time.sleep(0.01)
        finally:
            ended.set()

    with jobs.running():
        results = jobs.run(work, None, [0, 1], "Work")
        next(results)
        results.close()
    assert ended.is_set()


def test_cancelling_does_not_wait_for_a_tile_that_cannot_stop(monkeypatch):
    monkeypatch.setattr(scheduling, "CANCELLING_SECONDS", 0.01)
    started, release, ended = (threading.Event() for _ in range(3))

    def cancel(*_):
        started.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), jobs.running(progress=cancel):
        list(jobs.run(lambda *_: (started.set(), release.wait(30), ended.set()), None, [0], ""))
    assert not ended.is_set()
    release.set()


@pytest.fixture
def resumable(monkeypatch, tmp_path):
    """Runs six tiles, checks their results, and tells which were computed."""
    monkeypatch.setenv("METAPHYLO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checkpoints, "WORTH_RESUMING_SECONDS", 0)

    def work(ran, tile):
        ran.append(tile)
        return np.full(100, tile, np.uint8)

    def run(key="same", progress=None, then=lambda: None):
        ran = []
        with jobs.running(threads=1, progress=progress, resumable=True):
            results = list(jobs.run(work, ran, range(6), "Work", lambda: key))
            then()
        assert np.array_equal(np.concatenate(results), np.repeat(range(6), 100))
        return ran

    return run


def test_a_stopped_run_resumes_and_then_tidies_up(resumable):
    with pytest.raises(KeyboardInterrupt):
        resumable(progress=stop_at(4))
    assert (resumable("other"), resumable()) == (list(range(6)), [4, 5])
    assert not list(checkpoints.TILES.folder.iterdir())


def test_tiles_outlast_a_stop_in_a_later_step(resumable):
    with pytest.raises(KeyboardInterrupt):
        resumable(then=lambda: stop_at(0)("Tree", 0, 1))
    assert resumable() == []


@pytest.mark.parametrize(
    "damage", [lambda tile: tile[:150], lambda tile: tile[:200] + b"\7" * 9 + tile[209:]]
)
def test_damaged_tiles_are_computed_again(resumable, damage):
    with pytest.raises(KeyboardInterrupt):
        resumable(progress=stop_at(4))
    for path in checkpoints.TILES.folder.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert resumable() == list(range(6))


@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
@pytest.mark.parametrize("calls", ["mkdir", "open", "open stat iterdir unlink"])
def test_a_cache_that_fails_stops_no_run(resumable, monkeypatch, code, calls):
    def refuse(*arguments, **keywords):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        for call in calls.split():
            patch.setattr(Path, call, refuse)
        ran = resumable()
    assert ran == list(range(6))


def test_matrix_products_keep_to_one_thread_only_while_tiles_run():
    def threads(*_):
        libraries = linear_algebra._libraries().select(user_api="blas").info()
        return max(each["num_threads"] for each in libraries)

    with threadpool_limits(2):
        first, second = (jobs.run(threads, None, [0, 1], "") for _ in range(2))
        assert [next(first), next(second), *first, threads()] == [1, 1, 1, 1]
        assert [*second, threads()] == [1, 2]
