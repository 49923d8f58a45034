"""The ``metaphylo`` process: runs a command, and ends without delay."""

import gc
import os
import sys
from contextlib import suppress

from metaphylo.cli import main


def run() -> None:
    try:
        code = main()
    except MemoryError:
        print("error: out of memory; select fewer organisms, or allow more", file=sys.stderr)
        code = 2
    if code:
        # After Ctrl-C or an error, Python would wait for threads whose work nobody wants.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
    gc.freeze()  # the last collection would visit every object, only to end


if __name__ == "__main__":
    run()
