"""The one error that interfaces show as a message instead of a traceback."""

from collections.abc import Collection, Iterable

from metaphylo import long_lists


class InputError(ValueError):
    """Something that the user can mend. The message is one line: where, and why."""


def one_of(choices: Collection[str], given: str, what: str) -> str:
    """The choice that the user means, whatever the letter case."""
    if (name := given.strip().lower()) not in choices:
        raise InputError(f"Unknown {what} {given!r}; choose from {', '.join(choices)}")
    return name


def at_least(least: int, given: int, what: str) -> int:
    if given < least:
        raise InputError(f"{what} must be {least} or more, not {given}")
    return given


def some(names: Iterable[str], most: int = 5) -> str:
    """List a few names for a message: ``a, b and 7 more``. `long_lists` keeps them all."""
    listed = tuple(names)
    if len(listed) <= most:
        return ", ".join(listed)
    text = f"{', '.join(listed[:most])} and {len(listed) - most:,} more"
    long_lists.keep([(text, listed)])
    return text
