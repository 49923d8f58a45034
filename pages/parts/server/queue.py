"""How the pages of a hosted server share its cores: quick ones first, long jobs one at a time."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

HEAVY_SECONDS = 5.0
"""A job with this much still ahead waits for its turn."""
TRIAL_SECONDS = 2.0
"""Any sooner, a short job on a busy server would pass for a long one."""
PAUSE_SECONDS = 0.3
"""Between the tiles of other work, while a visitor waits for a page."""
_heavy_turn = threading.Semaphore(1)
_tickets: dict[int, "Ticket"] = {}
"""By the thread that runs the page."""


@dataclass
class Ticket:
    has_turn: bool = False
    is_urgent: bool = True

    def give_way(self, worked: float, left: float, waiting: Callable[[], None]) -> None:
        """Holds back a job that has ``worked`` for some seconds and has some ``left``."""
        is_long = worked > TRIAL_SECONDS and left > HEAVY_SECONDS
        self.is_urgent &= not is_long
        if not self.is_urgent and any(other.is_urgent for other in list(_tickets.values())):
            time.sleep(PAUSE_SECONDS)
        while is_long and not self.has_turn:
            self.has_turn = _heavy_turn.acquire(timeout=PAUSE_SECONDS)
            waiting()


@contextmanager
def joined() -> Iterator[Ticket]:
    ticket = _tickets[threading.get_ident()] = Ticket()
    try:
        yield ticket
    finally:
        del _tickets[threading.get_ident()]
        if ticket.has_turn:
            _heavy_turn.release()


def go_on_in_background() -> None:
    """The page has answered. The rest of its work gives way to other visitors' pages."""
    _tickets[threading.get_ident()].is_urgent = False
