"""What the commands share: the flags that choose organisms, set a method and say where to write."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from metaphylo.cli import options
from metaphylo.cli.formats import Formats, format_of, written
from metaphylo.cli.options import flag
from metaphylo.cli.terminal import emit, note, working
from metaphylo.errors import InputError

if TYPE_CHECKING:
    from metaphylo.api.results import Result

_SELECTION = {
    "data": (options.Data, None),
    "organisms": (options.Organisms, None),
    "preset": (options.Preset, None),
    "taxon": (options.Taxon, None),
    "count": (options.Count, None),
    "neighbours": (Annotated[int, flag("Add atlas organisms for each of your own.", "N")], 0),
    "reference": (options.Reference, None),
    "metadata": (options.Metadata, None),
    "rename": (options.Rename, None),
}
_SETTINGS = {
    "option": (options.Options, None),
    "builder": (options.Builder, None),
    "seed": (options.Seed, 0),
}
_RUNNING = {
    "threads": (options.Threads, None),
    "scheduler": (options.Scheduler, None),
    "output": (options.Output, None),
}
Job = Callable[..., "Result[Any]"]


def on_selection(formats: Formats) -> Callable[[Job], Callable[..., None]]:
    """Makes a command of a function from a ``dataset`` and its own flags to a result.

    One that takes ``**settings`` gets a method's options, builder and seed there, and one that
    takes ``format_`` gets the format. The first of ``formats`` is the default.
    """
    help_ = f"{', '.join(formats)}. Default: by the ending of -o, else the first."
    format_flag = {"format_": (Annotated[str | None, flag(help_, "NAME", "--format")], None)}

    def decorate(job: Job) -> Callable[..., None]:
        own = inspect.signature(job).parameters
        shared = _SELECTION | (_SETTINGS if "settings" in own else {}) | format_flag | _RUNNING

        def command(**flags: Any) -> None:
            from metaphylo.api.datasets import load

            threads, scheduler, output = map(flags.pop, _RUNNING)
            format_ = format_of(flags.pop("format_"), output, formats)
            choices = {name: flags.pop(name) for name in _SELECTION}
            if "settings" in own:
                flags |= _method_options(flags.pop("option"), {*own, *shared})
            if "format_" in own:
                flags["format_"] = format_
            with working(output, threads, scheduler):
                selected = load(choices.pop("data"), **choices)
                result = job(selected.value, **flags)
                content = written(result.value, format_)
            emit(content, output)
            note(
                *dict.fromkeys(
                    [*selected.warnings, *result.warnings, *selected.notes, *result.notes]
                )
            )
            note(*result.records)

        listed = [
            each for name, each in own.items() if name not in ("dataset", "settings", *shared)
        ]
        listed += [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind
            )
            for name, (kind, default) in shared.items()
        ]
        command.__name__, command.__doc__ = job.__name__, job.__doc__
        command.__annotations__ = {each.name: each.annotation for each in listed}
        command.__signature__ = inspect.Signature(listed)  # type: ignore[attr-defined]
        return command

    return decorate


def _method_options(pairs: list[str] | None, flags: set[str]) -> dict[str, str]:
    values = {}
    for name, equals, value in (pair.partition("=") for pair in pairs or ()):
        if not equals:
            raise InputError(f"--option takes NAME=VALUE, not {name!r}")
        if (name := name.strip().lower().replace("-", "_")) in flags:
            raise InputError(f"{name} is no option of a method; give it as --{name}")
        values[name] = value
    return values
