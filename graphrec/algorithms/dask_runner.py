"""Runs the algorithms' blocks on a Dask cluster in place of local threads."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from graphrec.algorithms.blocks import on_threads, runner
from graphrec.errors import InputError, ServerError

if TYPE_CHECKING:
    from distributed import Client

WAIT_SECONDS = 15


@contextmanager
def dask_scheduler(address: str) -> Iterator[None]:
    """Within this block, the work that builds do in parallel runs on a Dask cluster.

    Parameters
    ----------
    address : str
        The scheduler's address. Its workers need the same graphrec.

    Raises
    ------
    ServerError
        If the scheduler cannot be reached, or has no workers.

    Examples
    --------
    >>> import networkx as nx
    >>> from distributed import LocalCluster
    >>> from graphrec import k_clique_communities
    >>> with LocalCluster(n_workers=1, dashboard_address=None) as cluster:
    ...     with dask_scheduler(cluster.scheduler_address):
    ...         len(k_clique_communities(nx.karate_club_graph(), 4))
    3
    """
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. In graphrec's folder, run: pip install '.[dask]'") from None
    try:
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServerError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError as error:
            raise ServerError(f"The Dask scheduler at {address} has no workers. Start some.") from error
        token = runner.set(partial(_on_cluster, client))
        try:
            yield
        finally:
            runner.reset(token)


def _on_cluster(
    client: "Client", function: Callable[..., Any], blocks: Iterable[Any], shared: tuple[Any, ...]
) -> Iterator[Any]:
    from distributed import KilledWorker

    blocks = list(blocks)
    if len(blocks) < 2:
        yield from on_threads(function, blocks, shared)
        return
    with warnings.catch_warnings():
        # As a task, unlike scattered data, the shared input can be made again after a worker dies.
        warnings.filterwarnings("ignore", "Sending large graph")
        data = client.submit(_unpack, pickle.dumps((function, blocks, shared), protocol=5), pure=False)
    pending = client.map(_run_block, range(len(blocks)), work=data, pure=False)[::-1]
    try:
        while pending:
            yield pending[-1].result()
            pending.pop()
    except (KilledWorker, ImportError) as error:
        raise ServerError(
            f"The Dask workers could not do the work: {error}. Each needs this graphrec, and enough memory."
        ) from error
    finally:
        client.cancel([*pending, data])


class _Work:
    """Opaque to Dask, which would otherwise search lists and tuples for task names."""

    def __init__(self, function: Callable[..., Any], blocks: list[Any], shared: tuple[Any, ...]) -> None:
        self.function, self.blocks, self.shared = function, blocks, shared


def _unpack(content: bytes) -> _Work:
    return _Work(*pickle.loads(content))


def _run_block(place: int, work: _Work) -> Any:
    return work.function(work.blocks[place], *work.shared)
