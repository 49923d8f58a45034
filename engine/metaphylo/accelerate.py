"""The one place where numba's options are set: the decorators for kernels, and their cache."""

import gc
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

import numba
import numba.extending
import numpy as np
import platformdirs
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")
ROOM_BYTES = 50 << 20
OBJECTS_PER_COLLECTION = 100_000
_configuring = threading.Lock()


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, and keep the machine code on disk if any folder can be written.

    Kernels are serial and release the GIL; `jobs` spreads them over the cores. numba's own
    ``parallel=True`` aborts the process when two dashboard visitors enter it at once.
    """
    return _compiled(function)


def inner_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that only other kernels call. It is kept on disk as a part of them."""
    return _Inner(function)


def borrowing_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """An inner kernel that makes and returns no array, and so needs no reference counts.

    numba would otherwise raise and lower an atomic count for each array in each call.
    """
    return _Inner(function, _nrt=False)


def inlined_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A borrowing kernel whose many arrays would cost more to pass than to use."""
    return _Inner(function, _nrt=False, forceinline=True)


def kernel_part(function: Callable[P, R]) -> Callable[P, R]:
    """A large part of one kernel, which is compiled within its caller and not a second time."""
    return _compiled(function, inline="always")


class _Inner:
    """Compiles without the code that converts Python's values, which is often the larger part."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self.__module__, self.__doc__ = function.__module__, function.__doc__
        _stamp(function.__module__)  # before the module holds this kernel, whose stamp it is
        self._for_tests = _jitted(function, **options)
        self.for_kernels = _jitted(function, no_cpython_wrapper=True, **options)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._for_tests(*arguments, **named)


numba.extending.typeof_impl.register(_Inner)(lambda inner, _: numba.typeof(inner.for_kernels))


@numba.extending.intrinsic
def popcount(typing_context: Any, word: Any) -> Any:
    """Inside a kernel, ``popcount(word)`` counts the set bits of a uint64."""
    return numba.int64(numba.uint64), lambda context, builder, _, words: builder.ctpop(words[0])


@numba.extending.intrinsic
def lowest_bit(typing_context: Any, word: Any) -> Any:
    """Inside a kernel, ``lowest_bit(word)`` is the place of the lowest set bit of an int64."""
    return numba.int64(numba.int64), lambda context, builder, _, words: builder.cttz(
        words[0], context.get_constant(numba.boolean, False)
    )


class _FewerCollections(event.Listener):  # type: ignore[misc]
    """Compiling makes millions of objects. Looking for garbage among them took a fifth of it."""

    def __init__(self) -> None:
        self._usual: list[tuple[int, int, int]] = []

    def on_start(self, _: object) -> None:
        self._usual.append(gc.get_threshold())
        gc.set_threshold(OBJECTS_PER_COLLECTION)

    def on_end(self, _: object) -> None:
        gc.set_threshold(*self._usual.pop())


event.register("numba:compile", _FewerCollections())


def would_keep(package: str) -> bool:
    """Whether none of an imported package's kernels is compiled yet, and a folder can hold them."""
    own = [module for name, module in sys.modules.copy().items() if name.startswith(f"{package}.")]
    kernels = (each for module in own for each in vars(module).values())
    folders = {_folder(each.__module__) for each in kernels if numba.extending.is_jitted(each)}
    return all(folder and not any(folder.iterdir()) for folder in folders)


def _compiled(function: Callable[P, R], **options: bool | str) -> Callable[P, R]:
    can_keep = _folder(function.__module__) is not None
    with _configuring:  # for this kernel only: other packages keep their own caches
        usual = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"
        try:
            return _jitted(function, cache=can_keep, **options)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = usual


def _jitted(function: Callable[P, R], **options: bool | str) -> Callable[P, R]:
    return numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)


def _is_kernel(value: object) -> bool:
    return numba.extending.is_jitted(value) or isinstance(value, _Inner)


class Locator:
    """Tells numba where a kernel is kept. Its own locators miss a change to an imported kernel."""

    def __init__(self, function: Any, file: str) -> None:
        self._function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Any, file: str) -> "Locator":
        return cls(function, file)

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(_folder(self._function.__module__))

    def get_source_stamp(self) -> str:
        return _stamp(self._function.__module__)

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


@cache
def _folder(module: str) -> Path | None:
    """The first place that can be written. Its name changes with the sources."""
    chosen = os.environ.get("METAPHYLO_CACHE")
    places = (
        numba.config.CACHE_DIR,
        Path(__file__).parent / "__pycache__",
        chosen and Path(chosen) / "kernels",
        platformdirs.user_cache_path("metaphylo") / "kernels",
    )
    for place in filter(None, places):
        folder = Path(place) / f"{module.rpartition('.')[2]}-{_stamp(module)}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder) as probe:
                probe.write(b"a full quota refuses this")
            if shutil.disk_usage(folder).free > ROOM_BYTES:
                return folder
    return None


@cache
def _stamp(module: str) -> str:
    """A hash of a module's source, and of all that its kernels can take from other modules."""
    names = vars(sys.modules[module])
    digest = hashlib.sha256(module.encode() + Path(__file__).read_bytes())
    digest.update(Path(names["__file__"]).read_bytes())
    digest.update(_compiled_in(tuple(names.values())).encode())
    return digest.hexdigest()[:16]


def _compiled_in(value: object) -> str:
    """What numba would build into a kernel that names this value."""
    if _is_kernel(value):
        return _stamp(value.__module__)
    if isinstance(value, ModuleType) and value.__name__.startswith("metaphylo."):
        has_kernels = any(map(_is_kernel, vars(value).values()))
        return (
            _stamp(value.__name__) if has_kernels else Path(str(value.__file__)).read_text("utf-8")
        )
    if isinstance(value, tuple):
        return " ".join(filter(None, map(_compiled_in, value)))
    if isinstance(value, type):
        return " ".join(getattr(value, "_fields", ()))
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    return repr(value) if isinstance(value, Number | np.dtype) else ""
