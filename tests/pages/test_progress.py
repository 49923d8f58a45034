import threading
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from metaphylo import jobs, memory
from metaphylo.analyses.robustness import trials
from pages.parts.frame import progress
from pages.parts.server import hosting, queue
from tests.pages.test_settings import FEW, opened


def test_the_time_limit_is_not_remembered_as_a_result(monkeypatch):
    def slow_replicate(*arguments):
        monkeypatch.setattr(hosting, "LONGEST_SECONDS", 0)
        monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
        jobs.report("A replicate", 0, 2)
        raise AssertionError("the job went on")

    memory.clear()
    monkeypatch.setattr(trials, "perturbed_view", slow_replicate)
    assert "stops a job after" in opened("robustness", FEW).error[0].value
    monkeypatch.undo()
    later = opened("robustness", FEW)
    assert not later.error
    assert "stops a job" not in " ".join(caption.value for caption in later.caption)


@pytest.fixture
def clock(monkeypatch):
    """A hosted server whose time passes only as told, and on which another page is running."""
    fake = SimpleNamespace(now=0.0, pauses=[])
    fake.monotonic, fake.sleep = lambda: fake.now, fake.pauses.append
    monkeypatch.setattr(progress, "time", fake)
    monkeypatch.setattr(queue, "time", fake)
    monkeypatch.setattr(progress, "st", MagicMock(session_state={}))
    monkeypatch.setattr(queue, "_heavy_turn", threading.Semaphore(1))
    monkeypatch.setattr(queue, "_tickets", {0: queue.Ticket()})
    monkeypatch.setattr(hosting, "is_hosted", lambda: True)
    return fake


def work(clock, seconds_of_tiles, background=False):
    """Whether the job gave way, and whether it took the turn of long jobs."""
    with progress.working():
        if background:
            queue.go_on_in_background()
        for done, seconds in enumerate(seconds_of_tiles):
            jobs.report("A job", done, len(seconds_of_tiles))
            clock.now += seconds
        return bool(clock.pauses), not queue._heavy_turn.acquire(blocking=False)


def test_a_slow_start_does_not_make_a_long_job(clock):
    assert work(clock, [1.5, *[0.01] * 30]) == (False, False)


def test_a_long_job_takes_the_turn_and_gives_way(clock):
    assert work(clock, [1] * 30) == (True, True)


def test_work_behind_a_pages_answer_gives_way_without_waiting_for_a_turn(clock):
    assert work(clock, [0.01] * 30, background=True) == (True, False)
