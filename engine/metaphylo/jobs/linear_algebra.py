"""Keeps NumPy's matrix products on one thread while tiles run.

Tiles already fill the cores. More threads inside each would halve the speed, and ignore
``--threads``.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limit = threading.RLock(), ExitStack()
_runs = 0
_libraries = cache(ThreadpoolController)


@contextmanager
def on_one_thread() -> Iterator[None]:
    """The setting is the whole process's, so it ends with the last of overlapping runs."""
    global _runs
    with _lock:
        if not _runs:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _runs += 1
    try:
        yield
    finally:
        with _lock:
            _runs -= 1
            if not _runs:
                _limit.close()
