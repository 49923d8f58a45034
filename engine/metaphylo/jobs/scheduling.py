"""Spreading tiles over threads, and handing their results back in order."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from metaphylo import long_lists
from metaphylo.errors import InputError
from metaphylo.jobs import linear_algebra
from metaphylo.jobs.checkpoints import Checkpoints
from metaphylo.jobs.cluster import Cluster
from metaphylo.jobs.machine import CORES

Shared = TypeVar("Shared")
Tile = TypeVar("Tile")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Called with a label, the tiles done and all tiles, in the thread that asked for the work."""

HEARTBEAT_SECONDS = 0.2
CANCELLING_SECONDS = 1.0
"""How long a cancelled job waits for a tile that cannot stop midway, such as one huge file."""
MOST_WAITING = 64
"""Finished tiles that wait in memory for an earlier one."""


@dataclass(frozen=True)
class _Settings:
    threads: int = CORES
    progress: Progress = lambda label, done, total: None
    resumable: bool = False
    cluster: Cluster | None = None
    checkpoints: list[Checkpoints] = field(default_factory=list)


class _Abandoned(Exception):
    """Ends a tile whose result nobody waits for."""


# Wider than one job may use, so that a visitor's short tiles never wait behind another's long ones.
POOL = ThreadPoolExecutor(4 * CORES, "metaphylo")
_settings = ContextVar("settings", default=_Settings())  # noqa: B039 (frozen)
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


@contextmanager
def running(
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    resumable: bool = False,
    scheduler: str | None = None,
) -> Iterator[None]:
    """Set how the work inside the block runs.

    ``resumable`` keeps the finished tiles of long runs on disk until the block succeeds.
    ``scheduler`` is the address of a Dask scheduler.

    >>> with metaphylo.running(threads=1):
    ...     metaphylo.distances(metaphylo.load(preset="green-14"), method="jaccard").shape
    (14, 14)
    """
    if threads is not None and threads < 1:
        raise InputError(f"The number of threads must be 1 or more, not {threads}")
    cluster = Cluster(scheduler) if scheduler else None
    token = _settings.set(
        _Settings(min(threads or CORES, CORES), progress or _Settings.progress, resumable, cluster)
    )
    try:
        yield
        for saved in _settings.get().checkpoints:
            saved.discard()
    finally:
        _settings.reset(token)
        if cluster:
            cluster.close()


def report(label: str, done: int, total: int) -> None:
    """Progress of work that waits and does not compute. It raises if the work is cancelled."""
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise _Abandoned
    _settings.get().progress(label, done, total)


def spans(count: int, size: int) -> list[range]:
    """Cut ``range(count)`` into tiles of ``size``."""
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def run(
    work: Callable[[Shared, Tile], Result],
    shared: Shared,
    tiles: Sequence[Tile],
    label: str,
    key: Callable[[], str] | None = None,
    *,
    on_cluster: bool = False,
) -> Iterator[Result]:
    """Yield ``work(shared, tile)`` for each tile, in order.

    Inside a tile, a further `run` is serial, so that work nests without starving the pool.
    Work whose tiles each return one array may give ``key``, a content key of all that the results
    depend on. That lets it resume after a kill and run on a cluster. ``on_cluster`` allows the
    latter alone, for results of any kind. Runs in a row send the same ``shared`` there only once.

    When this returns or raises, no tile runs any more: one that is under way ends at its next
    `run` or `report`. Only a user who cancels is not kept waiting beyond `CANCELLING_SECONDS`.
    """
    if abandoned := _abandoned.get():
        for tile in tiles:
            if abandoned.is_set():
                raise _Abandoned
            yield work(shared, tile)
        return

    settings = _settings.get()
    executor: Executor = POOL
    window, payload = settings.threads, shared
    abandoned = threading.Event()
    if settings.cluster and (key or on_cluster):
        executor, window, payload = settings.cluster.prepared(shared)
    local = (abandoned, long_lists.current()) if executor is POOL else ()
    saved = Checkpoints(key() if key and settings.resumable else None, len(tiles))
    if saved.key:
        settings.checkpoints.append(saved)
    pending: dict[Future[Result], int] = {}
    finished: dict[int, Result] = {}
    started = 0

    def keep_busy() -> None:
        nonlocal started
        while started < len(tiles) and len(pending) < window and len(finished) < MOST_WAITING:
            if (result := saved.get(started)) is not None:
                finished[started] = result
            else:
                pending[executor.submit(_run_tile, work, payload, tiles[started], *local)] = started
            started += 1

    def abandon() -> list[Future[Result]]:
        """The tiles that are under way."""
        abandoned.set()
        return [task for task in pending if not task.cancel()]

    def collect(done: int) -> dict[int, Result]:
        ready = wait(pending, HEARTBEAT_SECONDS, FIRST_COMPLETED).done
        try:
            return {pending.pop(task): task.result() for task in ready}
        except Exception:
            under_way = abandon()
            while wait(under_way, HEARTBEAT_SECONDS).not_done:
                settings.progress(label, done, len(tiles))
            raise

    with linear_algebra.on_one_thread():
        try:
            for wanted in range(len(tiles)):
                keep_busy()
                while wanted not in finished:
                    settings.progress(label, wanted + len(finished), len(tiles))
                    results = collect(wanted + len(finished))
                    finished |= results
                    keep_busy()
                    for index, result in results.items():
                        saved.put(index, result)
                if wanted == len(tiles) - 1:  # before the yield: a `zip` never comes back for more
                    settings.progress(label, len(tiles), len(tiles))
                yield finished.pop(wanted)
        finally:
            wait(abandon(), CANCELLING_SECONDS)


def _run_tile(
    work: Callable[[Shared, Tile], Result],
    shared: Shared,
    tile: Tile,
    abandoned: threading.Event | None = None,
    lists: long_lists.LongLists | None = None,
) -> Result:
    token = _abandoned.set(abandoned or threading.Event())
    try:
        with long_lists.kept_in(lists):
            return work(shared, tile)
    finally:
        _abandoned.reset(token)
