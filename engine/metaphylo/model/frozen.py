"""What keeps a dataset as it was made. Results are remembered by its digest, taken only once."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NoReturn, TypeVar

import numpy as np

Key = TypeVar("Key")
Value = TypeVar("Value")


class FrozenDict(dict[Key, Value]):
    """Unlike a `MappingProxyType`, it can be pickled and written as JSON, and pandas takes it."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            "A dataset never changes. To add or replace metadata, make a new one: "
            "dataset = metaphylo.with_metadata(dataset, table)"
        )

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[Key, Value]]]:
        return FrozenDict, (dict(self),)


class Frozen:
    """For frozen dataclasses: their mappings and arrays cannot be changed either."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
            elif isinstance(value, dict):
                object.__setattr__(self, name, _frozen(value))

    def __reduce__(self: Any) -> tuple[type, tuple[object, ...]]:
        # Through the constructor, as arrays come out of a pickle writeable.
        return type(self), tuple(getattr(self, each.name) for each in fields(self))


def _frozen(mapping: Mapping[Key, Any]) -> FrozenDict[Key, Any]:
    if isinstance(mapping, FrozenDict):
        return mapping
    if isinstance(next(iter(mapping.values()), None), dict):
        return FrozenDict({key: _frozen(inner) for key, inner in mapping.items()})
    return FrozenDict(mapping)
