"""Bringing replies into a snapshot, with progress and cancelling.

Requests wait on threads of their own, so that the compute pool stays free.
"""

import multiprocessing
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any

from metaphylo import jobs
from metaphylo.errors import InputError
from metaphylo.sources.kegg.replies import Request
from metaphylo.sources.kegg.service import KeggError, NoData, NoSuchEntry, Service, Stopped
from metaphylo.sources.kegg.snapshots import Snapshot

THREADS = 3
"""Enough to keep KEGG's pace when each reply takes over a second."""
PATIENCE_SECONDS = 2.0
WAITING = "Waiting for KEGG to answer"
_LOCKS = 256


def missing(snapshot: Snapshot, requests: Sequence[Request[Any]]) -> list[Request[Any]]:
    return [request for request in requests if not snapshot.has(request)]


def download(snapshot: Snapshot, requests: Sequence[Request[Any]], label: str) -> None:
    """Those that the snapshot lacks. The first failure ends it."""
    if wanted := missing(snapshot, requests):
        snapshot.create()
        _each(wanted, lambda service, each: _keep(service, snapshot, each), label)


def download_available(snapshot: Snapshot, requests: Sequence[Request[Any]], label: str) -> None:
    """Like `download`, but what KEGG has no data for stays missing, and is asked for next time."""
    _each(missing(snapshot, requests), partial(_keep_unless, NoData, snapshot), label)


def download_maps(snapshot: Snapshot, maps: Sequence[Request[Any]], label: str) -> None:
    """Like `download`, but KEGG lists some maps that have no KGML.

    A passing 404 must not be cached as such a map. It counts only if it repeats, and if a map
    that KEGG gave before is still there afterwards.
    """
    keep_if_there = partial(_keep_unless, NoSuchEntry, snapshot)
    _each(missing(snapshot, maps), keep_if_there, label)
    _each(missing(snapshot, maps), keep_if_there, "Asking again for maps that KEGG did not find")
    if absent := missing(snapshot, maps):
        known = next((each for each in maps if snapshot.has(each) and snapshot.content(each)), None)
        if known is None:
            raise KeggError("KEGG gave none of its reference maps (HTTP 404). Try again later.")
        _each([known], Service.get, "Checking that KEGG still has maps")
        for request in missing(snapshot, absent):
            snapshot.put(request, b"")


def _keep_unless(
    absent: type[NoData], snapshot: Snapshot, service: Service, request: Request[Any]
) -> None:
    with suppress(absent):
        _keep(service, snapshot, request)


def _keep(service: Service, snapshot: Snapshot, request: Request[Any]) -> None:
    # Two downloads that want the same reply ask for it once.
    with service.holding(str(zlib.crc32(request.path.encode()) % _LOCKS)):
        if not snapshot.has(request):
            snapshot.put(request, service.get(request))


def _each(
    requests: Sequence[Request[Any]], ask: Callable[[Service, Request[Any]], object], label: str
) -> None:
    def work(request: Request[Any]) -> Exception | None:
        try:
            ask(service, request)
        except Stopped:
            return Stopped()
        except Exception as error:
            service.stop.set()
            if isinstance(error, OSError):
                return InputError(f"{error.filename}: cannot be written ({error.strerror})")
            return error
        return None

    if not requests:
        return
    with _connected() as (service, pool):
        outcomes = pool.imap_unordered(work, requests)
        for done in range(len(requests)):
            jobs.report(label, done, len(requests))
            outcome = _awaited(outcomes)
            while isinstance(outcome, Stopped):  # the failure that stopped it is still to come
                outcome = _awaited(outcomes)
            if outcome:
                raise outcome
    jobs.report(label, len(requests), len(requests))


@contextmanager
def _connected() -> Iterator[tuple[Service, ThreadPool]]:
    """Unlike an executor's, this pool's threads do not keep a cancelled command from exiting."""
    service = Service()
    with service.session, ThreadPool(THREADS if service.interval else 1) as pool:
        try:
            yield service, pool
        finally:
            service.stop.set()


def _awaited(outcomes: Any) -> Exception | None:
    patience = PATIENCE_SECONDS
    while True:
        try:
            return outcomes.next(patience)
        except multiprocessing.TimeoutError:
            patience = jobs.HEARTBEAT_SECONDS
            jobs.report(WAITING, 0, 1)
