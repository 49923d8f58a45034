"""Asking KEGG: at its pace, with time-outs and retries, until a reply is whole."""

import ipaddress
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import requests
from filelock import Timeout
from urllib3.exceptions import ConnectTimeoutError, MaxRetryError
from urllib3.util import Retry

from metaphylo.errors import InputError
from metaphylo.sources.kegg import snapshots
from metaphylo.sources.kegg.replies import Request
from metaphylo.version import __version__

URL = "https://rest.kegg.jp"
REQUESTS_PER_SECOND = 1.5
"""KEGG allows 3, but has blocked a client that kept up 2.3."""
CONNECT_SECONDS = 3.0
SILENCE_SECONDS = 20.0
REPLY_SECONDS = 300.0
MAX_REPLY_BYTES = 64 << 20
RETRY = Retry(total=3, connect=1, backoff_factor=1)


class KeggError(InputError):
    """KEGG did not give what was asked for. All that it gave before is in the cache."""


class Blocked(KeggError):
    """KEGG refuses this address. No further request may be made."""


class NoData(KeggError):
    """KEGG answered 400, or with nothing every time, as it does for a withdrawn organism."""


class NoSuchEntry(NoData):
    """KEGG answered 404."""


class Stopped(Exception):
    """The download has ended, so this request is not made."""


class _Fault(Exception):
    """An attempt failed in a way that the next may not."""


class _Empty(_Fault):
    """The reply was whole, and held nothing."""


class Service:
    """The connection of one download, for all of its threads."""

    def __init__(self) -> None:
        self.url = (os.environ.get("METAPHYLO_KEGG_URL") or URL).strip().rstrip("/")
        self.host = _host(self.url)
        self.interval = request_interval(self.host)
        self.stop = threading.Event()
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"metaphylo/{__version__}"
        self.session.trust_env = not _is_loopback(self.host)  # a proxy has another loopback

    def get(self, request: Request[Any]) -> bytes:
        """A reply that the request's parser accepts.

        The retries are made here and not inside urllib3, so that each waits for its turn.
        """
        retry, previous = RETRY, None
        while True:
            self._wait_for_turn()
            try:
                content, has_end_mark = self._attempt(request)
                # A reply that ends only by hanging up may be cut between rows: it must repeat.
                if has_end_mark or content == previous:
                    return content
                previous = content
                raise _Fault(f"{request}: the reply is cut short")
            except (_Fault, requests.RequestException) as fault:
                reason = getattr(next(iter(fault.args), None), "reason", None)
                try:
                    retry = retry.increment("GET", error=reason or fault)
                except MaxRetryError:
                    raise self._given_up(request, fault, reason) from fault
                self.stop.wait(retry.get_backoff_time())

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        """A lock among all threads and processes on this cache, unless the download ends first."""
        lock = snapshots.lock(name)
        while not lock.is_locked and not self.stop.is_set():
            with suppress(Timeout):
                lock.acquire(timeout=0.2, poll_interval=0.02)
        try:
            if self.stop.is_set():
                raise Stopped
            yield
        finally:
            lock.release()

    def _wait_for_turn(self) -> None:
        if self.interval:
            with self.holding("pace"):
                clock = snapshots.lock_folder() / "last-request"
                try:
                    since = time.time() - float(clock.read_text())
                except (FileNotFoundError, ValueError):
                    since = 0
                self.stop.wait(self.interval - max(since, 0))
                clock.write_text(str(time.time()))
        if self.stop.is_set():
            raise Stopped

    def _attempt(self, request: Request[Any]) -> tuple[bytes, bool]:
        deadline = time.monotonic() + REPLY_SECONDS
        with self.session.get(
            f"{self.url}/{request.path}",
            timeout=(CONNECT_SECONDS, SILENCE_SECONDS),
            allow_redirects=False,
            stream=True,
        ) as response:
            _check_status(str(request), response.status_code)
            content = bytearray()
            for chunk in response.iter_content(1 << 14):
                content += chunk
                if self.stop.is_set():
                    raise Stopped
                if len(content) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    raise KeggError(f"KEGG's reply for {request} does not end")
        try:
            request.parse(bytes(content))
        except InputError as error:
            raise (_Fault if content.strip() else _Empty)(error) from error
        return bytes(content), response.raw.chunked or "Content-Length" in response.headers

    def _given_up(self, request: Request[Any], fault: Exception, reason: object) -> KeggError:
        if isinstance(fault, requests.exceptions.SSLError):
            return KeggError(f"No secure connection to KEGG at {self.host}: {reason}")
        if reason:
            why = "no connection" if isinstance(reason, ConnectTimeoutError) else "the proxy failed"
            return KeggError(
                f"KEGG cannot be reached at {self.host} ({why}). Check the network; what is "
                "already downloaded works without it."
            )
        if isinstance(fault, _Fault):
            cause = str(fault)
        elif isinstance(fault, requests.Timeout):
            cause = f"{request}: timed out"
        else:
            cause = f"{request}: the reply broke off"
        return (NoData if isinstance(fault, _Empty) else KeggError)(
            f"KEGG failed repeatedly on {cause}. Try again later; what is downloaded is kept."
        )


def request_interval(host: str) -> float:
    """In seconds. The limit is KEGG's, so only a loopback address can be asked faster."""
    fastest = float("inf") if _is_loopback(host) else REQUESTS_PER_SECOND
    text = os.environ.get("METAPHYLO_KEGG_RATE") or "inf"
    with suppress(ValueError):
        if (rate := float(text)) >= 0.001:
            return 1 / min(rate, fastest)
    raise InputError(f"METAPHYLO_KEGG_RATE must be a number of requests a second, not {text!r}")


def _check_status(subject: str, status: int) -> None:
    if status in (403, 429):
        raise Blocked(
            f"KEGG refused this computer's address (HTTP {status}), so the download stopped. KEGG "
            "blocks addresses that make over 3 requests a second, counting everyone behind the "
            "same address. Wait before you try again; what is downloaded is kept."
        )
    if status == 404:
        raise NoSuchEntry(f"KEGG has no entry for {subject} (HTTP 404)")
    if status >= 500 or status == 408:
        raise _Fault(f"{subject}: HTTP {status}")
    if status != 200:
        refusal = NoData if status == 400 else KeggError
        raise refusal(f"KEGG did not accept the request for {subject} (HTTP {status})")


def _host(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    raise InputError(f"METAPHYLO_KEGG_URL must be an address such as {URL}")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
