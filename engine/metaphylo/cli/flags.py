"""From the options that jobs declare to flags, and back."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from metaphylo.api.options import Option, Options, Parameter, options_of
from metaphylo.cli.overwriting import refuse_overwrite

Given = dict[str, Any]
"""The flags that were typed, by `key_of`. The others stay at the job's own defaults."""
_EMPTY = inspect.Parameter.empty


def _running(
    output: Annotated[
        Path | None, Option("Default: standard output.", "FILE", flags=("--output", "-o"))
    ] = None,
    threads: Annotated[int | None, Option("Default: all cores.")] = None,
    scheduler: Annotated[str | None, Option("Run on the Dask cluster there.", "ADDRESS")] = None,
    verbose: Annotated[bool, Option("Say in full how the result was made.")] = False,
) -> None: ...


RUNNING = options_of(_running)


def key_of(each: Parameter) -> str:
    """Jobs that spell a flag alike share it."""
    return next(iter(each.option.flags), each.declared.name).lstrip("-").replace("-", "_")


def values_for(options: Options, given: Given) -> dict[str, Any]:
    """Removes them from ``given``."""
    return {
        name: given.pop(key_of(each)) for name, each in options.items() if key_of(each) in given
    }


def with_flags(run: Callable[[Given], None], *options: Options) -> Callable[..., None]:
    """A function for Typer. Of options that share a flag, the first gives its help."""
    flags: dict[str, Parameter] = {}
    for each in (each for own in options for each in own.values() if not each.option.python_only):
        flags.setdefault(key_of(each), each)

    def command(**values: Any) -> None:
        given = {key: value for key, value in values.items() if value is not None and value != []}
        refuse_overwrite(given)
        run(given)

    listed = [_typed(key, each) for key, each in flags.items()]
    command.__annotations__ = {each.name: each.annotation for each in listed}
    vars(command)["__signature__"] = inspect.Signature(listed)
    return command


def _typed(key: str, each: Parameter) -> inspect.Parameter:
    option, declared = each.option, each.declared
    kinds = set(get_args(declared.annotation) or [declared.annotation]) - {type(None)}
    kind: Any = kinds.pop() if kinds in ({bool}, {int}, {float}) else str
    kind = Path if option.metavar in ("FILE", "DIR", "PATH...") else kind
    kind = list[kind] if option.repeats else kind
    is_needed = declared.default is _EMPTY
    if option.is_argument or (
        is_needed and not option.flags and declared.kind < declared.KEYWORD_ONLY
    ):
        about: Any = typer.Argument(help=each.help, metavar=option.metavar)
    else:
        names = option.flags or [f"--{key.replace('_', '-')}"]
        if kind is bool and declared.default is not False:
            names = [f"{names[0]}/--no-{names[0][2:]}"]
        about = typer.Option(
            *names, help=each.help, metavar=None if kind is bool else option.metavar
        )
    annotation = Annotated[kind if is_needed else kind | None, about]  # type: ignore[valid-type]
    return inspect.Parameter(
        key, declared.KEYWORD_ONLY, default=_EMPTY if is_needed else None, annotation=annotation
    )
