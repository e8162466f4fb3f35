"""Finds clique communities among the users."""

import logging
from collections.abc import Sequence

from scipy.sparse import csr_array

from graphrec.algorithms.cliques import clique_sweep
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.network.profiles import demographic_features, demographic_members, find_profiles
from graphrec.algorithms.vectors import Vectors
from graphrec.audience.builds.groupings import store_grouping
from graphrec.audience.tastes import Tastes
from graphrec.errors import LimitError, RefusedError
from graphrec.job import Job
from graphrec.store.reading.export import export_edges

log = logging.getLogger("graphrec")
GRAPH_OF = {"ratings": "similarity", "demographics": "profiles"}


def build(
    job: Job,
    k: int = 11,
    on: str = "ratings",
    method: str = "percolation",
    engine: str = "fast",
    name: str | None = None,
    latest: bool = False,
) -> None:
    """`latest` makes this the default grouping. A mere refresh leaves the default as it is."""
    name = name or default_name(on, method)
    members = find_members(job, [k], on, method, engine)[k]
    store_grouping(
        job,
        Grouping(name, members, _features(job, on)),
        "communities",
        {"k": k, "on": on, "method": method, "name": name},
        inputs=("ratings", GRAPH_OF[on]),
        default=latest or job.state.default_grouping in (None, name),
    )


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
    job.ensure("similarity")
    ends = ("User", users.index)
    similar = export_edges(job.database, "SIMILAR_TO", job.state.parts["similarity"], ends, ends)
    try:
        return clique_sweep(similar, ks, method=method, engine=engine)
    except LimitError as error:
        raise LimitError(
            f"{error} `graphrec build similarity` takes --neighbours and --threshold."
        ) from error


def _features(job: Job, on: str) -> Vectors:
    ratings = job.ratings
    if on == "demographics":
        return demographic_features(find_profiles(ratings.users))
    return Tastes.stored(job.session).embed(ratings.stars, ratings.movies.index)
