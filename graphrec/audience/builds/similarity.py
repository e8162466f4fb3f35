"""Links each user to the most similar others."""

import logging
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse
from scipy.spatial import KDTree

from graphrec.algorithms.network import neighbours as scoring
from graphrec.algorithms.network.default_graph import default_graph_again, user_graph
from graphrec.algorithms.network.similarity import are_many, check_search
from graphrec.algorithms.vectors import Vectors, keep_entries, ranks_in_row, with_data
from graphrec.audience.tastes import Tastes
from graphrec.job import Job
from graphrec.store.builds import Build
from graphrec.store.edges import Nodes
from graphrec.store.reading.export import edge_matrix, export_edges
from graphrec.store.state import count_contents

log = logging.getLogger("graphrec")
STORED_OF_MANY = 10
"""Among many users, the default graph takes far longer to write than to find. Only this many edges of each
user are then stored, and whatever needs the rest finds them again from the stored vectors."""


def build(
    job: Job,
    raw: bool = False,
    neighbours: int | None = None,
    threshold: float | None = None,
    keep_dates: bool = False,
) -> None:
    is_chosen = neighbours is not None or threshold is not None
    if is_chosen:
        users = count_contents(job.database)["users"]
        check_search(users, users, neighbours, threshold)
    ratings = job.ratings
    log.info("Building similarity: linking users by their ratings.")
    graph = user_graph(ratings, raw, neighbours, threshold, keep_dates)
    similar, count = graph.similar, graph.neighbours
    tastes = Tastes(graph.space, ratings.movies.index, ratings.users.index, graph.vectors, count)
    parameters = {"raw": raw, "neighbours": neighbours, "threshold": threshold, "keep_dates": keep_dates}
    is_default = not raw and not is_chosen
    with job.build("similarity", parameters) as new:
        stored = similar
        if is_default and count > STORED_OF_MANY and are_many(graph.vectors):
            log.info(
                f"Storing the nearest {STORED_OF_MANY} of each user's {count} neighbours. "
                f"`graphrec build similarity --neighbours {count}` stores them all."
            )
            stored = keep_entries(similar, ranks_in_row(similar) < STORED_OF_MANY)
            new.summary["storedNeighbours"] = STORED_OF_MANY
        _write(new, job.users, stored, graph.vectors)
        new.arrays(**tastes.to_arrays())
        new.for_queries |= {"mix": scoring.PRIOR_WEIGHT, "neutralStars": scoring.NEUTRAL_STARS}
        new.summary |= {"edges": stored.nnz} | ({"neighbours": count} if threshold is None else {})
    # The communities and the centralities usually follow, and need not read back what was just written.
    _kept(job, ratings.users.index, similar.sign)


def _write(new: Build, users: Nodes, similar: csr_array, vectors: Vectors) -> None:
    """A commit pays for each node that it touches, so users who are alike are written together."""
    order = np.arange(similar.shape[0]) if issparse(vectors) else KDTree(vectors).indices
    ranks = with_data(similar, ranks_in_row(similar) + 1)[order][:, order]
    users = Nodes.users(users.ids[order].tolist())
    new.edges("SIMILAR_TO", users, users, similar[order][:, order], "score", rank=ranks.data)


def stored_graph(job: Job, user_ids: pd.Index) -> csr_array:
    """1 for each edge between these users, in the graph that the similarity part was built with."""
    job.ensure("similarity")
    part, ends = job.state.parts["similarity"], ("User", user_ids)
    if "storedNeighbours" in part.summary:
        return _kept(job, user_ids, lambda: _found_again(Tastes.stored(job.session), user_ids))
    return _kept(job, user_ids, lambda: export_edges(job.database, "SIMILAR_TO", part, ends, ends))


def _found_again(tastes: Tastes, user_ids: pd.Index) -> csr_array:
    """Users who have come since the build have no edges, and nor have those who are gone."""
    found = default_graph_again(tastes.vectors, tastes.neighbours).sign().tocoo()
    places = user_ids.get_indexer(tastes.user_ids)
    return edge_matrix(places[found.row], places[found.col], found.data, (len(user_ids),) * 2)[0]


def _kept(job: Job, user_ids: pd.Index, read: Callable[[], csr_array]) -> csr_array:
    state = job.state
    version = state.parts["similarity"].build, state.revisions["ratings"], hash(tuple(user_ids.tolist()))
    return job.session.keep("similarity graph", version, read)
