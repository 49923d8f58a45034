"""Running tiles on a Dask cluster."""

from concurrent.futures import Executor
from contextlib import ExitStack
from typing import Any

from metaphylo.errors import InputError

CONNECT_SECONDS = 5
_LARGE_TASK = "distributed.admin.large-graph-warning-threshold"


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import dask.config
            from distributed import Client
        except ImportError as error:
            raise InputError(
                "A scheduler needs Dask: install metaphylo with its 'cluster' extra"
            ) from error
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}") from error
        self._sent: tuple[object, Any] | None = None
        self._closing = ExitStack()
        self._closing.callback(self._client.close)
        # Tasks carry their data on purpose, so Dask's advice against that would only puzzle users.
        self._closing.enter_context(dask.config.set({_LARGE_TASK: "1 TB"}))

    def prepared(self, shared: object) -> tuple[Executor, int, Any]:
        """An executor, how many tiles keep it busy, and what stands for ``shared`` in its tasks."""
        client = self._client
        if self._sent is None or self._sent[0] is not shared:
            # A task, not scattered data: the scheduler can then restore it after a worker dies.
            self._sent = shared, client.submit(_Opaque.unwrap, _Opaque(shared), pure=False)
        busy = 2 * sum(client.nthreads().values()) or 2
        return client.get_executor(pure=False, retries=3), busy, self._sent[1]

    def close(self) -> None:
        self._closing.close()


class _Opaque:
    """Keeps Dask from searching a large value for tasks, and from rebuilding its tuples."""

    def __init__(self, value: object) -> None:
        self.value = value

    def unwrap(self) -> object:
        return self.value
