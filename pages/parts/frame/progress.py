"""A page's work: its progress bar, and cancelling it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from metaphylo import running
from metaphylo.api.serving import CORES
from pages.parts.server import hosting, queue

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.3


class _Cancelled(Exception):
    """The visitor stopped the page's work."""


class _TimedOut(Exception):
    """No `InputError`: analyses take that for a fact about the data, and remember it."""


class _Bar:
    def __init__(self, place: Any, ticket: queue.Ticket) -> None:
        self.place, self.ticket = place, ticket
        self.bar: Any = None
        self.start = self.label_start = self.drawn = time.monotonic()
        self.label = ""

    def __call__(self, label: str, done: int, total: int) -> None:
        # Reading the state also lets Streamlit end a run whose visitor left or moved on.
        if st.session_state.get("cancel-work"):
            raise _Cancelled
        now = time.monotonic()
        if label != self.label or not done:
            self.label, self.label_start = label, now
        worked = now - self.label_start
        left = worked * (total - done) / max(done, 1)
        if now - self.start > QUIET_SECONDS and now - self.drawn > REDRAW_SECONDS:
            self._draw(done / total, f"{label}: about {left:.0f} s left" if left > 2 else label)
        if not hosting.is_hosted() or done == total:
            return
        if now - self.start > hosting.LONGEST_SECONDS:
            raise _TimedOut
        waiting = "Waiting for another visitor's long job"
        self.ticket.give_way(worked, left, lambda: self._draw(done / total, waiting))
        waited = time.monotonic() - now
        self.start, self.label_start = self.start + waited, self.label_start + waited

    def _draw(self, share: float, text: str) -> None:
        if self.bar is None:
            row = self.place.container(horizontal=True, vertical_alignment="center")
            self.bar = row.empty()
            row.button("Cancel", key="cancel-work", icon=":material/close:")
        self.bar.progress(share, text)
        self.drawn = time.monotonic()


@contextmanager
def working() -> Iterator[None]:
    """Runs a page's jobs with a progress bar, a Cancel button and the server's limits."""
    place = st.bottom.empty()
    # A hosted job leaves cores for the other visitors.
    threads = max(1, CORES // 2) if hosting.is_hosted() else None
    try:
        with queue.joined() as ticket, running(threads=threads, progress=_Bar(place, ticket)):
            yield
    except _TimedOut:
        st.error(
            f"This server stops a job after {hosting.LONGEST_SECONDS} s. Select fewer organisms, "
            "or run metaphylo on your own computer.",
            icon=":material/timer_off:",
        )
    except _Cancelled:
        with st.bottom.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Stopped. Change a setting, or go on.")
            st.button("Go on", icon=":material/play_arrow:")
    finally:
        place.empty()
