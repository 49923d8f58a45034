"""The commands that run a job on the organisms that their flags choose."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import metaphylo
from metaphylo import InputError
from metaphylo.api.arguments import METHODS
from metaphylo.api.job import writer_of
from metaphylo.api.options import Option, Options, options_of
from metaphylo.api.reporting import listening, warn
from metaphylo.api.writing import format_of
from metaphylo.cli import terminal
from metaphylo.cli.commands import Command
from metaphylo.cli.flags import RUNNING, Given, key_of, values_for, with_flags

Job = Callable[..., Any]
_OWN = "; ".join(
    f"{name}: {', '.join(option.name for option in method.options)}"
    for name, method in METHODS.items()
    if method.options
)


def command(entry: Command) -> Callable[..., None]:
    lists = {"": entry.jobs} if isinstance(entry.jobs, str) else entry.jobs
    reports = {
        name: [getattr(metaphylo, job) for job in own.split()] for name, own in lists.items()
    }
    jobs = [job for own in reports.values() for job in own]
    formats = f"{', '.join(_by_format(jobs))}. Default: by the ending of -o, else the first."

    def own(
        report: Annotated[str, Option("What to give.", "REPORT", reports)] = next(iter(reports)),
        option: Annotated[
            str | None, Option(f"A method's own. {_OWN}", "NAME=VALUE", repeats=True)
        ] = None,
        format: Annotated[str | None, Option(formats, "NAME")] = None,
    ) -> None: ...

    declared = [_options(job) for job in jobs]
    has = {"report": len(reports) > 1, "option": any("builder" in each for each in declared)}
    extra = {name: each for name, each in options_of(own).items() if has.get(name, True)}
    run = partial(_run, reports, options_of(own))
    return with_flags(run, *declared, extra, options_of(metaphylo.load), RUNNING)


def _run(reports: dict[str, list[Job]], own: Options, given: Given) -> None:
    output, verbose = given.pop("output", None), given.pop("verbose", False)
    report = own["report"].checked(given.pop("report", own["report"].default))
    jobs, asked = _by_format(reports[report]), given.pop("format", None)
    format_ = format_of(asked, output, list(jobs))
    job, writer = jobs[format_], writer_of(jobs[format_])
    with terminal.working(output, **values_for(RUNNING, given)), listening() as said:
        dataset = metaphylo.load(**values_for(options_of(metaphylo.load), given))
        said.answer = ""
        options = values_for(_options(job), given)
        written = {name: options.pop(name) for name in options_of(writer.write) if name in options}
        options |= _method_options(given.pop("option", []), _options(job))
        _check_unused(given, reports)
        value = job(dataset, **options, **({"format": format_} if writer.is_the_jobs else {}))
        warn(*(f"--{key.replace('_', '-')} is not used for this result." for key in given))
        is_read = not (output or asked) and terminal.is_watched()
        content = value if is_read and hasattr(value, "attrs") else None
        content = writer.write(value, format_, **written) if content is None else content
    terminal.emit(content, output, format_, aligned=is_read)
    terminal.tell(said, verbose)


def _check_unused(given: Given, reports: dict[str, list[Job]]) -> None:
    """A bad value is refused, even where only another report would read it."""
    for options in (_options(job) for jobs in reports.values() for job in jobs):
        for name, value in values_for(options, dict(given)).items():
            options[name].checked(value)


def _by_format(jobs: list[Job]) -> dict[str, Job]:
    found: dict[str, Job] = {}
    for job in jobs:
        found |= {name: job for name in writer_of(job).formats if name not in found}
    return found


def _options(job: Job) -> Options:
    """Without those that the command takes for itself."""
    taken = {"format", *map(key_of, options_of(metaphylo.load).values())}
    both = options_of(job) | options_of(writer_of(job).write)
    return {name: each for name, each in both.items() if key_of(each) not in taken}


def _method_options(pairs: list[str], flags: Options) -> dict[str, str]:
    values = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not equals:
            raise InputError(f"--option takes NAME=VALUE, not {name!r}")
        name = name.strip().lower().replace("-", "_")
        if name in (*flags, *options_of(metaphylo.load), "format", "method"):
            raise InputError(f"{name} is no option of a method; give it as --{name}")
        values[name] = value
    return values
