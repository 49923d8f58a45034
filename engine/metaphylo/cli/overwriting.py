"""No command writes its result over one of its inputs."""

from pathlib import Path
from typing import Any

from metaphylo import InputError
from metaphylo.api.datasets import is_saved


def refuse_overwrite(flags: dict[str, Any]) -> None:
    """An earlier dataset in an input folder may be replaced, but nothing else there."""
    if not (output := flags.get("output")) or not output.is_file():
        return
    values = [value for name, value in flags.items() if name != "output"]
    given = [each for value in values for each in (value if isinstance(value, list) else [value])]
    lists = [Path(each[1:]) for each in given if isinstance(each, str) and each.startswith("@")]
    inputs = {each.resolve() for each in given + lists if isinstance(each, Path)}
    target = output.resolve()
    if target in inputs or (not inputs.isdisjoint(target.parents) and not is_saved(target)):
        raise InputError(f"{output}: is also an input; choose another output file")
