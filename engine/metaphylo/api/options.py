"""A job's options, declared once in its signature: ``top: Annotated[int, Option("…")] = 25``.

The docstring's list of parameters, the checks, the flags and the pages' settings follow from that.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from metaphylo.errors import InputError, one_of


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str = "N"
    """What the value is, in a command's help and in messages. FILE and DIR are paths."""
    choices: Collection[str] = ()
    least: float | None = None
    most: float | None = None
    flags: tuple[str, ...] = ()
    """The command line's spellings, where they do not follow from the name."""
    repeats: bool = False
    """Whether the flag may be given several times."""
    is_argument: bool = False
    """Whether a command takes it without a flag, though it has a default."""
    python_only: bool = False
    check: Callable[[str], object] | None = None
    """Refuses bad text, where ``choices`` cannot say what is good."""


class Parameter(NamedTuple):
    declared: inspect.Parameter
    """With the plain type as its annotation."""
    option: Option

    @property
    def default(self) -> Any:
        return self.declared.default

    @property
    def help(self) -> str:
        choices, default = self.option.choices, self.default
        has_default = isinstance(default, str | int | float) and not isinstance(default, bool)
        parts = [self.option.help, f"One of {', '.join(choices)}." * bool(choices)]
        return " ".join(
            filter(None, [*parts, f"Default: {default}." * bool(has_default and default)])
        )

    def checked(self, value: Any) -> Any:
        option, name = self.option, self.declared.name
        if option.check and isinstance(value, str):
            option.check(value)
        if option.choices and isinstance(value, str):
            return one_of(option.choices, value, option.metavar.lower())
        if value is not None and option.least is not None and not value >= option.least:
            raise InputError(f"{name} must be {option.least:g} or more, not {value:g}")
        if value is not None and option.most is not None and not value <= option.most:
            raise InputError(f"{name} must be {option.most:g} or less, not {value:g}")
        return value


Options = Mapping[str, Parameter]


def options_of(function: Callable[..., Any], *names: str) -> dict[str, Parameter]:
    """All that it declares, or those that are named."""
    found = {}
    for name, each in inspect.signature(function).parameters.items():
        if get_origin(each.annotation) is Annotated:
            kind, *_, option = get_args(each.annotation)
            found[name] = Parameter(each.replace(annotation=kind), option)
    found = getattr(function, "options", found)
    return {name: found[name] for name in names or found}


def taken(given: dict[str, Any], options: Options) -> dict[str, Any]:
    """Removes these options from ``given``, to pass them on to the job that declares them."""
    return {name: given.pop(name) for name in options if name in given}
