"""A page's work: its progress bar, cancelling it, and taking turns on a hosted server."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib
import streamlit as st

from metaphylo import jobs
from pages.parts.server import hosting

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.3
HEAVY_SECONDS = 5.0
"""On a hosted server, a job with this much still ahead waits for its turn."""
TRIAL_SECONDS = 2.0
"""Any sooner, a short job on a busy server would pass for a long one."""
GIVING_WAY_SECONDS = 0.3
"""How long other work pauses between tiles while other visitors wait for a page."""
LONGEST_SECONDS = 180
# joblib heeds a container's quota. A thread for each of the host's cores would only cost memory.
_HALF_THE_CORES = max(1, joblib.cpu_count() // 2)
_heavy_turn = threading.Semaphore(1)
_runs: dict[int, "_Progress"] = {}
"""By the thread that runs the page."""


class _Cancelled(Exception):
    """The visitor stopped the page's work."""


class _TimedOut(Exception):
    """No `InputError`: analyses take that for a fact about the data, and remember it."""


class _Progress:
    """Draws a page's progress and, on a hosted server, holds its work back for others."""

    def __init__(self) -> None:
        self.place = st.bottom.empty()
        self.bar: Any = None
        self.start = self.label_start = self.drawn = time.monotonic()
        self.label = ""
        self.has_turn = False
        self.is_urgent = True

    def __call__(self, label: str, done: int, total: int) -> None:
        now = time.monotonic()
        if label != self.label or not done:
            self.label, self.label_start = label, now
        worked = now - self.label_start
        left = worked * (total - done) / max(done, 1)
        if now - self.start > QUIET_SECONDS and now - self.drawn > REDRAW_SECONDS:
            self._draw(done / total, f"{label}: about {left:.0f} s left" if left > 2 else label)
        if not hosting.is_hosted() or done == total:
            return
        if now - self.start > LONGEST_SECONDS:
            raise _TimedOut
        self._give_way(done / total, is_long=worked > TRIAL_SECONDS and left > HEAVY_SECONDS)

    def _give_way(self, share: float, is_long: bool) -> None:
        asked = time.monotonic()
        self.is_urgent &= not is_long
        if not self.is_urgent and any(run.is_urgent for run in list(_runs.values())):
            time.sleep(GIVING_WAY_SECONDS)
        while is_long and not self.has_turn:
            self.has_turn = _heavy_turn.acquire(timeout=REDRAW_SECONDS)
            self._draw(share, "Waiting for another visitor's long job")
        waited = time.monotonic() - asked
        self.start, self.label_start = self.start + waited, self.label_start + waited

    def _draw(self, share: float, text: str) -> None:
        if self.bar is None:
            row = self.place.container(horizontal=True, vertical_alignment="center")
            self.bar = row.empty()
            row.button("Cancel", key="cancel-work", icon=":material/close:")
        self.bar.progress(share, text)
        self.drawn = time.monotonic()


def go_on_in_background() -> None:
    """The page has answered. The rest of its work gives way to other visitors' pages."""
    _runs[threading.get_ident()].is_urgent = False


def is_idle() -> bool:
    return not _runs


@contextmanager
def working() -> Iterator[None]:
    """Runs a page's jobs with a progress bar, a Cancel button and the server's limits."""
    progress = _Progress()

    def report(label: str, done: int, total: int) -> None:
        # Reading the state also lets Streamlit end a run whose visitor left or moved on.
        if st.session_state.get("cancel-work"):
            raise _Cancelled
        progress(label, done, total)

    try:
        _runs[threading.get_ident()] = progress
        # A hosted job leaves cores for the other visitors.
        with jobs.running(
            threads=_HALF_THE_CORES if hosting.is_hosted() else None, progress=report
        ):
            yield
    except _TimedOut:
        st.error(
            f"This server stops a job after {LONGEST_SECONDS} s. Select fewer organisms, or run "
            "metaphylo on your own computer.",
            icon=":material/timer_off:",
        )
    except _Cancelled:
        with st.bottom.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Stopped. Change a setting, or go on.")
            st.button("Go on", icon=":material/play_arrow:")
    finally:
        del _runs[threading.get_ident()]
        if progress.has_turn:
            _heavy_turn.release()
        progress.place.empty()
