"""Evolutionary trees from metabolic networks. The manual's API page describes these names."""

import importlib.util
from typing import TYPE_CHECKING, Any

from metaphylo.version import __version__ as __version__

if TYPE_CHECKING:
    from metaphylo.api.python import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # The API loads on first use, so that the command line starts without NumPy and pandas.
    if name == "__all__" or not (name[0] == "_" or importlib.util.find_spec(f"metaphylo.{name}")):
        api = importlib.import_module("metaphylo.api.python")
        if name in ("__all__", *api.__all__):
            return getattr(api, name)
    raise AttributeError(f"module 'metaphylo' has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["__version__", *__getattr__("__all__")]
