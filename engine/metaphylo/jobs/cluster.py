"""Running tiles on a Dask cluster."""

from concurrent.futures import Executor
from typing import Any

from metaphylo.errors import InputError

CONNECT_SECONDS = 5


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "A scheduler needs Dask: install metaphylo with its 'cluster' extra"
        ) from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}") from error


def prepare(client: Any, shared: object) -> tuple[Executor, int, Any]:
    """An executor, how many tiles keep it busy, and what stands for ``shared`` in its tasks."""
    return (
        client.get_executor(pure=False, retries=3),
        2 * sum(client.nthreads().values()) or 2,
        # A task, not scattered data: the scheduler can then restore it after a worker dies.
        client.submit(_Opaque.unwrap, _Opaque(shared), pure=False),
    )


class _Opaque:
    """Keeps Dask from searching a large value for tasks, and from rebuilding its tuples."""

    def __init__(self, value: object) -> None:
        self.value = value

    def unwrap(self) -> object:
        return self.value
