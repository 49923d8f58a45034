"""Results go to standard output or a file; progress and notes go to standard error."""

import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from metaphylo import InputError, running
from metaphylo.api.reporting import Report
from metaphylo.api.writing import is_stream, pieces, to_text, write_file
from metaphylo.cli.aligning import aligned_lines

QUIET_SECONDS = 0.7
STANDARD_OUTPUT = tuple(map(Path, ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]))


def note(*sentences: str | None) -> None:
    for sentence in filter(None, sentences):
        print(sentence, file=sys.stderr)


def tell(report: Report, verbose: bool = False) -> None:
    """The answer first, and last how it was made."""
    note(report.answer, *report.sentences, *(report.records if verbose else _brief(report)))


def _brief(report: Report) -> list[str]:
    """One line, with short hashes, and of several methods only what they have in common."""
    first, *others = report.made or [{}]
    shared = {
        key: value for key, value in first.items() if all(o.get(key) == value for o in others)
    }
    line = " ".join(f"{name}={value}" for name, value in shared.items())
    return [re.sub(r"\b([0-9a-f]{12})[0-9a-f]{52}\b", r"\1", line)]


def is_watched() -> bool:
    """Whether a person reads standard output."""
    return sys.stdout.isatty()


def emit(content: Any, output: Path | None, format_: str = "tsv", aligned: bool = False) -> None:
    """A file's content, or a table."""
    if hasattr(content, "attrs"):
        content = aligned_lines(content) if aligned else to_text(content, format_)
    if output and output not in STANDARD_OUTPUT:
        write_file(content, output)
        return
    if isinstance(content, bytes) and is_watched():
        raise InputError("This result is not meant for a terminal: name a file with -o FILE")
    try:
        sys.stdout.buffer.writelines(pieces(content))
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Standard output cannot be written ({error.strerror})") from error


def _require_writable(output: Path | None) -> None:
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
        with running(threads=threads, progress=show, resumable=True, scheduler=scheduler):
            yield
