"""No command writes its result over one of its inputs."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from metaphylo.errors import InputError


def refuse_overwrite(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def checked(**flags: Any) -> None:
        if (output := flags.get("output")) and output.is_file():
            values = [value for name, value in flags.items() if name != "output"]
            given = [each for v in values for each in (v if isinstance(v, list) else [v])]
            listed = [each[1:] for each in given if isinstance(each, str) and each.startswith("@")]
            _require_no_input(
                output, [*(p for p in given if isinstance(p, Path)), *map(Path, listed)]
            )
        command(**flags)

    return checked


def _require_no_input(output: Path, inputs: list[Path]) -> None:
    """An earlier dataset in an input folder may be replaced, but nothing else there."""
    target, given = output.resolve(), {path.resolve() for path in inputs}
    if target in given or (not given.isdisjoint(target.parents) and not _is_dataset(target)):
        raise InputError(f"{output}: is also an input; choose another output file")


def _is_dataset(path: Path) -> bool:
    from metaphylo.io.archives import saved_kind
    from metaphylo.io.files import File

    return bool(saved_kind(File.read(path).content))
