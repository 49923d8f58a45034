"""Results go to standard output or a file; progress and notes go to standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from metaphylo.errors import InputError

QUIET_SECONDS = 0.7


def note(*sentences: str | None) -> None:
    for sentence in filter(None, sentences):
        print(sentence, file=sys.stderr)


def emit(result: str | bytes, output: Path | None) -> None:
    from metaphylo.store import write_atomically

    content = result.encode() if isinstance(result, str) else result
    if output is None or output == Path("-"):
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    else:
        write_atomically(output, content)


@contextmanager
def working(
    output: Path | None, threads: int | None = None, scheduler: str | None = None
) -> Iterator[None]:
    """Long work that ends in ``output``. It shows progress and time left, and can resume."""
    from metaphylo import jobs

    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"{output}: cannot be written (it must be a file in a folder that exists)")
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
