"""Links each user to the most similar others."""

import logging
from collections.abc import Callable

import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.network import neighbours as scoring
from graphrec.algorithms.network.default_graph import user_graph
from graphrec.algorithms.vectors import ranks_in_row
from graphrec.audience.tastes import Tastes
from graphrec.job import Job
from graphrec.store.reading.export import export_edges

log = logging.getLogger("graphrec")


def build(
    job: Job,
    raw: bool = False,
    neighbours: int | None = None,
    threshold: float | None = None,
    keep_dates: bool = False,
) -> None:
    ratings = job.ratings
    log.info("Building similarity: linking users by their ratings.")
    graph = user_graph(ratings, raw, neighbours, threshold, keep_dates)
    similar, count = graph.similar, graph.neighbours
    tastes = Tastes(graph.space, ratings.movies.index, ratings.users.index, graph.vectors, count)
    parameters = {"raw": raw, "neighbours": neighbours, "threshold": threshold, "keep_dates": keep_dates}
    with job.build("similarity", parameters) as new:
        new.edges("SIMILAR_TO", job.users, job.users, similar, "score", rank=ranks_in_row(similar) + 1)
        new.arrays(**tastes.to_arrays())
        new.for_queries |= {"mix": scoring.PRIOR_WEIGHT, "neutralStars": scoring.NEUTRAL_STARS}
        new.summary |= {"edges": similar.nnz} | ({"neighbours": count} if threshold is None else {})
    # The communities and the centralities usually follow, and need not read back what was just written.
    _kept(job, ratings.users.index, similar.sign)


def stored_graph(job: Job, user_ids: pd.Index) -> csr_array:
    """1 for each stored edge between these users."""
    job.ensure("similarity")
    part, ends = job.state.parts["similarity"], ("User", user_ids)
    return _kept(job, user_ids, lambda: export_edges(job.database, "SIMILAR_TO", part, ends, ends))


def _kept(job: Job, user_ids: pd.Index, read: Callable[[], csr_array]) -> csr_array:
    state = job.state
    version = state.parts["similarity"].build, state.revisions["ratings"], hash(tuple(user_ids.tolist()))
    return job.session.keep("similarity graph", version, read)
