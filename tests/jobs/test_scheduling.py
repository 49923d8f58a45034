import threading
import time

import numpy as np
import pytest

from metaphylo import jobs
from metaphylo.jobs import checkpoints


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


def test_a_stopped_run_resumes_and_then_tidies_up(monkeypatch, tmp_path):
    monkeypatch.setenv("METAPHYLO_CACHE", str(tmp_path))
    monkeypatch.setattr(checkpoints, "WORTH_RESUMING_SECONDS", 0)

    def work(ran, tile):
        ran.append(tile)
        return np.array([tile])

    def run(ran, key, progress=None):
        with jobs.running(threads=1, progress=progress, resumable=True):
            return np.concatenate(list(jobs.run(work, ran, range(6), "Work", lambda: key))).tolist()

    with pytest.raises(KeyboardInterrupt):
        run([], "same", stop_at(4))
    other, again = [], []
    assert run(other, "other") == run(again, "same") == list(range(6))
    assert (other, again) == (list(range(6)), [4, 5])
    assert not list(checkpoints.TILES.folder.iterdir())
