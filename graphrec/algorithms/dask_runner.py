"""Runs the algorithms' blocks on a Dask cluster in place of local threads, and keeps shares there."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import cycle
from threading import Semaphore
from typing import TYPE_CHECKING, Any

from graphrec.algorithms.blocks import on_threads, runner
from graphrec.algorithms.shares import Shares
from graphrec.errors import InputError, ServerError

if TYPE_CHECKING:
    from distributed import Client, Future

WAIT_SECONDS = 15
current_cluster: ContextVar[Cluster | None] = ContextVar("current_cluster", default=None)


@contextmanager
def dask_scheduler(address: str) -> Iterator[None]:
    """Within this block, the work that builds do in parallel runs on a Dask cluster.

    For `Graph.build_items` and `Graph.recommend_all`, each worker reads its own share of the users from
    Neo4j, so that no process holds all the ratings. The workers are sent Neo4j's login for that.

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
        cluster = Cluster(client)
        tokens = runner.set(cluster.map_blocks), current_cluster.set(cluster)
        try:
            yield
        finally:
            runner.reset(tokens[0])
            current_cluster.reset(tokens[1])


class Cluster:
    def __init__(self, client: Client) -> None:
        self.client = client

    def map_blocks(
        self, function: Callable[..., Any], blocks: Iterable[Any], shared: tuple[Any, ...]
    ) -> Iterator[Any]:
        blocks = list(blocks)
        if len(blocks) < 2:
            yield from on_threads(function, blocks, shared)
            return
        # As a task, unlike scattered data, the shared input can be made again after a worker dies.
        work = self.submit(partial(_Blocks, function, blocks, shared))
        pending = self.client.map(_run_block, range(len(blocks)), work=work, pure=False)[::-1]
        try:
            while pending:
                yield _result(pending[-1])
                pending.pop()
        finally:
            self.client.cancel([*pending, work])

    def workers(self) -> list[str]:
        return sorted(self.client.nthreads())

    def hold[Share](self, makers: Iterable[Callable[[], Share]]) -> Shares[Share]:
        """Each worker calls one of the `makers`, and keeps the result as its share."""
        placed = zip(makers, cycle(self.workers() or [None]))
        return _WorkerShares(self, [self.submit(make, worker=worker) for make, worker in placed])

    def submit(
        self, function: Callable[..., Any], *inputs: Future | None, worker: str | None = None
    ) -> Future:
        """`function(*inputs)` as a task. Another worker takes it over if this one dies."""
        place = {"workers": [worker], "allow_other_workers": True} if worker else {}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(_run_sealed, _Sealed(function), *inputs, pure=False, **place)


class _WorkerShares[Share](Shares[Share]):
    """A worker that dies loses its share, and Dask then makes that share again on another."""

    def __init__(self, cluster: Cluster, shares: list[Future]) -> None:
        self._cluster, self._shares = cluster, shares

    def map[Result](self, function: Callable[[Share], Result]) -> Shares[Result]:
        return _WorkerShares(self._cluster, [self._beside(share, function) for share in self._shares])

    def each[Result](self, function: Callable[[Share], Result]) -> list[Result]:
        return list(map(_result, [self._beside(share, function) for share in self._shares]))

    def in_turn[Result](
        self,
        blocks: Sequence[range],
        add: Callable[[Share, range, Any], Any],
        finish: Callable[[range, Any], Result],
    ) -> Iterator[Result]:
        # A worker is given no more tasks than it has threads. Dask would move a waiting task to an idle
        # worker, and with it a copy of the share.
        threads = min(self._cluster.client.nthreads().values(), default=1)
        turns = [Semaphore(threads) for _ in self._shares]
        finishing = self._cluster.submit(lambda: finish)

        def through_all(block: range) -> Result:
            sums: Any = None
            for share, turn in zip(self._shares, turns, strict=True):
                with turn:
                    sums = self._beside(share, lambda own, earlier: add(own, block, earlier), sums)
                    _wait_for(sums)
            with turns[-1]:
                return _result(self._beside(sums, lambda own, last: last(block, own), finishing))

        pool = ThreadPoolExecutor(threads * (len(turns) + 1))
        try:
            yield from pool.map(through_all, blocks)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _beside(self, held: Future, function: Callable[..., Any], *more: Future | None) -> Future:
        """`function(held, *more)`, on the worker that has `held`."""
        _wait_for(held)
        holders = self._cluster.client.who_has([held]).get(held.key)
        return self._cluster.submit(function, held, *more, worker=holders[0] if holders else None)


def _wait_for(task: Future) -> None:
    """Unlike `distributed.wait`, this needs no default client. If the task failed, so will the next."""
    task.exception()


def _result(task: Future) -> Any:
    from distributed import KilledWorker

    try:
        return task.result()
    except (KilledWorker, ImportError) as error:
        raise ServerError(
            f"The Dask workers could not do the work: {error}. Each needs this graphrec, and enough memory."
        ) from error


class _Sealed:
    """Dask writes a task's arguments into its logs. These hold Neo4j's password, so this shows nothing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        import cloudpickle

        self.content = cloudpickle.dumps(function, protocol=5)


def _run_sealed(sealed: _Sealed, *inputs: Any) -> Any:
    return pickle.loads(sealed.content)(*inputs)


class _Blocks:
    """Opaque to Dask, which would otherwise search lists and tuples for task names."""

    def __init__(self, function: Callable[..., Any], blocks: list[Any], shared: tuple[Any, ...]) -> None:
        self.function, self.blocks, self.shared = function, blocks, shared


def _run_block(place: int, work: _Blocks) -> Any:
    return work.function(work.blocks[place], *work.shared)
