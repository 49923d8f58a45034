"""Settings of the server's whole process."""

import sys
from functools import cache

from starlette.formparsers import MultiPartParser

from metaphylo import memory
from pages.parts.server import heap, hosting

HOSTED_SHARE_OF_MEMORY = 1 / 3


@cache
def prepare() -> None:
    # One busy visitor otherwise keeps the others waiting 5 ms for each turn at the GIL.
    sys.setswitchinterval(0.001)
    # Otherwise the web server passes every upload over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 0
    if hosting.is_hosted():
        memory.clear(HOSTED_SHARE_OF_MEMORY)
        heap.prepare()
