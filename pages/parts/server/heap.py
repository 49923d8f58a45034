"""Giving a hosted server's freed memory back to the system.

glibc keeps a heap for each thread, and each holds on to that thread's peak: together about 200 MB
for one visitor. Capping their number works only before the web server starts, and a heap that
always shrinks at once halves RDL's speed. So they shrink when no page is running.
"""

import ctypes
import platform

import pyarrow

from metaphylo import jobs

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGEST_BLOCK = 32 << 20
"""That glibc takes from a heap. Left to itself, it reaches this too, and keeps twice as much."""

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def prepare() -> None:
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # its own has heaps by thread too
    if _glibc:
        _glibc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_BLOCK)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGEST_BLOCK)


def shrink() -> None:
    if _glibc:
        _glibc.mallopt(_M_TRIM_THRESHOLD, 0)
        _free_a_block()
        jobs.POOL.on_idle_threads(_free_a_block)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGEST_BLOCK)
        _glibc.malloc_trim(0)


def _free_a_block() -> None:
    """A heap gives up its unused end only when its thread frees 64 kB or more."""
    bytearray(1 << 17)
