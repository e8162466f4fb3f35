"""Divides the users among a Dask cluster's workers, each of which reads its own share from Neo4j."""

import ipaddress
import logging
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from graphrec.algorithms.dask_runner import Cluster, current_cluster
from graphrec.connection import Connection
from graphrec.errors import ServerError
from graphrec.session import Session
from graphrec.store.database import Address
from graphrec.store.reading.export import count_ratings_by_user, export_movies

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings, SplitRatings
    from graphrec.algorithms.shares import Shares

log = logging.getLogger("graphrec")
type ShareWork[Result] = Callable[[Session, list[str] | None], Result]
"""Work on the users with these ids, or with None, on all."""


def split_ratings(session: Session) -> SplitRatings | None:
    """Every rating, read afresh, and kept on the workers. None without a cluster."""
    from graphrec.algorithms.ratings import SplitRatings

    if not (cluster := current_cluster.get()):
        return None
    # All shares must have the same columns, even if a movie is added while they are read.
    movies = export_movies(session.database)
    read = partial(_read_share, movies)
    if _workers_reach_neo4j(session, cluster):
        shares = _on_workers(session, cluster, read)
    else:
        shares = cluster.hold(_constant(read(session, ids)) for ids in _user_shares(session, cluster))
    users = pd.concat(shares.each(lambda share: share.users))
    return SplitRatings(users, movies.set_index("movieId").sort_index(), shares)


def _read_share(movies: pd.DataFrame, session: Session, user_ids: list[str] | None) -> Ratings:
    return session.ratings(user_ids, movies)


def for_each_share[Result](session: Session, work: ShareWork[Result]) -> list[Result]:
    """The results of `work` for consecutive shares of the users. Without a cluster, there is one share."""
    if not (cluster := current_cluster.get()):
        return [work(session, None)]
    if _workers_reach_neo4j(session, cluster):
        return _on_workers(session, cluster, work).each(lambda result: result)
    return [work(session, user_ids) for user_ids in _user_shares(session, cluster)]


def _user_shares(session: Session, cluster: Cluster) -> list[list[str]]:
    """The sorted user ids, cut into a run for each worker, with about as many ratings in each."""
    lengths = count_ratings_by_user(session.database)
    # A user with no ratings still gets a list, and so counts for one.
    weights = lengths.to_numpy() + 1
    share_of_user = (np.cumsum(weights) - weights) * len(cluster.workers()) // max(weights.sum(), 1)
    return [own.index.tolist() for _, own in lengths.groupby(share_of_user)] or [[]]


def _on_workers[Result](session: Session, cluster: Cluster, work: ShareWork[Result]) -> Shares[Result]:
    address = session.database.address
    return cluster.hold(
        partial(_in_own_session, address, work, ids) for ids in _user_shares(session, cluster)
    )


def _workers_reach_neo4j(session: Session, cluster: Cluster) -> bool:
    address, identity, workers = session.database.address, session.state.identity, cluster.workers()

    def everywhere(test: Callable[[], bool]) -> bool:
        return all(cluster.hold([test] * len(workers)).each(bool))

    def finds_this_graph() -> bool:
        try:
            return _in_own_session(address, lambda own, _: own.state.identity == identity, None)
        except ServerError:
            return False

    # On another machine a loopback address names another server, which must not be given the password.
    host = socket.gethostname()
    may_try = not _is_loopback(address) or everywhere(lambda: socket.gethostname() == host)
    if may_try and everywhere(finds_this_graph):
        return True
    log.info("Not every Dask worker can reach Neo4j at %s, so this process reads for them.", address.shown)
    return False


@retry(retry=retry_if_exception_type(BufferError), stop=stop_after_attempt(5), reraise=True)
def _in_own_session[Result](address: Address, work: ShareWork[Result], user_ids: list[str] | None) -> Result:
    # Dask's profiler holds on to a task's frames, and the driver cannot enlarge a buffer that one of those
    # refers to. It holds another thread's frames for only an instant, and then the work starts again.
    connection = Connection(None, address.uri, address.username, address.password, address.database)
    with closing(Session(connection)) as session, ThreadPoolExecutor(1) as thread:
        return thread.submit(work, session, user_ids).result()


def _is_loopback(address: Address) -> bool:
    host = urlsplit(address.uri).hostname or "localhost"
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _constant[Result](value: Result) -> Callable[[], Result]:
    return lambda: value
