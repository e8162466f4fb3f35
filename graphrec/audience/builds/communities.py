"""Finds clique communities, or Louvain's, among the users."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scipy.sparse import csr_array

from graphrec.algorithms.cliques import clique_sweep
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.nesting import Nesting, percolate
from graphrec.algorithms.groups.quality import modularity
from graphrec.algorithms.network.profiles import demographic_features, demographic_members, find_profiles
from graphrec.algorithms.vectors import Vectors
from graphrec.audience.builds.groupings import store_grouping
from graphrec.audience.builds.similarity import stored_graph
from graphrec.audience.tastes import Tastes
from graphrec.errors import LimitError, RefusedError
from graphrec.job import Job

log = logging.getLogger("graphrec")
GRAPH_OF = {"ratings": "similarity", "demographics": "profiles"}


def build(
    job: Job,
    k: int | None = 11,
    on: str = "ratings",
    method: str = "percolation",
    engine: str = "fast",
    name: str | None = None,
    latest: bool = False,
) -> None:
    """`latest` makes this the default grouping. A mere refresh leaves the default as it is."""
    name = name or default_name(on, method)
    if k is not None and on == "demographics":
        members, nesting, quality = find_members(job, [k], on, method, engine)[k], None, None
    else:
        similar = stored_graph(job, job.ratings.users.index)
        members, nesting = _on_ratings(similar, k, method, engine)
        quality = modularity(members, similar)
    store_grouping(
        job,
        Grouping(name, members, _features(job, on)),
        "communities",
        {"k": k, "on": on, "method": method, "name": name},
        inputs=("ratings", GRAPH_OF[on]),
        default=latest or job.state.default_grouping in (None, name),
        nesting=nesting,
        modularity=quality,
    )


def _on_ratings(similar: csr_array, k: int | None, method: str, engine: str) -> tuple[csr_array, Nesting]:
    """Only Louvain has no k, and only percolation nests."""
    with _advice_on_limits():
        if k is None:
            from graphrec.algorithms.network.louvain import louvain_members

            return louvain_members(similar), Nesting()
        if method == "percolation":
            return percolate(similar, k, engine)
        return clique_sweep(similar, [k], method=method, engine=engine)[k], Nesting()


def default_name(on: str, method: str) -> str:
    return f"{on}-{method}"


def find_members(job: Job, ks: Sequence[int], on: str, method: str, engine: str) -> dict[int, csr_array]:
    """Users x communities for each k."""
    users = job.ratings.users
    if on == "demographics":
        profiles = find_profiles(users)
        if profiles.table.empty:
            raise RefusedError("No user in this graph has an age, gender or occupation. Use --on ratings.")
        job.ensure("profiles")
        return {k: demographic_members(profiles, k, method, engine) for k in ks}
    similar = stored_graph(job, users.index)
    with _advice_on_limits():
        return clique_sweep(similar, ks, method=method, engine=engine)


@contextmanager
def _advice_on_limits() -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        raise LimitError(
            f"{error} `graphrec build similarity` takes --neighbours and --threshold."
        ) from error


def _features(job: Job, on: str) -> Vectors:
    ratings = job.ratings
    if on == "demographics":
        return demographic_features(find_profiles(ratings.users))
    return Tastes.stored(job.session).place(ratings)
