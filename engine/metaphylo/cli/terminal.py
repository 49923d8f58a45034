"""Results go to standard output or a file; progress and notes go to standard error."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from metaphylo.errors import InputError

QUIET_SECONDS = 0.7
STANDARD_OUTPUT = tuple(map(Path, ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]))


def note(*sentences: str | None) -> None:
    for sentence in filter(None, sentences):
        print(sentence, file=sys.stderr)


def emit(result: str | bytes | Iterator[str], output: Path | None) -> None:
    from metaphylo.store import write_atomically

    parts = [result] if isinstance(result, str | bytes) else result
    pieces = (part.encode() if isinstance(part, str) else part for part in parts)
    if output and output not in STANDARD_OUTPUT:
        write_atomically(output, pieces)
        return
    if isinstance(result, bytes) and sys.stdout.isatty():
        raise InputError("This result is not meant for a terminal: name a file with -o FILE")
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Standard output cannot be written ({error.strerror})") from error


def _require_writable(output: Path | None) -> None:
    from metaphylo.store import is_stream

    if output is None or output in STANDARD_OUTPUT:
        return
    folder = output.resolve().parent
    if output.is_dir() or not (is_stream(output) or folder.is_dir()):
        raise InputError(f"{output}: cannot be written (it must be a file in a folder that exists)")
    if not os.access(output if is_stream(output) else folder, os.W_OK):
        raise InputError(f"{output}: cannot be written (no permission)")


@contextmanager
def working(
    output: Path | None, threads: int | None = None, scheduler: str | None = None
) -> Iterator[None]:
    """Long work that ends in ``output``. It shows progress and time left, and can resume."""
    from metaphylo import jobs

    _require_writable(output)
    start = time.monotonic()
    with ExitStack() as stack:
        bars: Any = None
        tasks: dict[str, int] = {}

        def show(label: str, done: int, total: int) -> None:
            nonlocal bars
            if time.monotonic() - start < QUIET_SECONDS or not sys.stderr.isatty():
                return
            if bars is None:
                from rich.console import Console
                from rich.progress import Progress

                bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                stack.enter_context(bars)
            if label not in tasks:
                tasks[label] = bars.add_task(label)
            bars.update(tasks[label], completed=done, total=total, visible=done < total)

        announcer, logger = logging.StreamHandler(), logging.getLogger("metaphylo")
        logger.addHandler(announcer)
        stack.callback(logger.removeHandler, announcer)
        with jobs.running(threads=threads, progress=show, resumable=True, scheduler=scheduler):
            yield
