"""Links each user to the most similar others."""

import logging

from graphrec.algorithms.network import neighbours as scoring
from graphrec.algorithms.network.default_graph import default_graph
from graphrec.algorithms.network.similarity import fit_space, nearest
from graphrec.algorithms.vectors import ranks_in_row
from graphrec.audience.tastes import Tastes
from graphrec.job import Job

log = logging.getLogger("graphrec")
ON_DEMAND_NEIGHBOURS = 30


def build(job: Job, raw: bool = False, neighbours: int | None = None, threshold: float | None = None) -> None:
    ratings = job.ratings
    log.info("Building similarity: linking users by their ratings.")
    space = fit_space(ratings, "raw" if raw else "taste")
    vectors = space.embed(ratings.stars)
    if neighbours is None and threshold is None:
        similar, count = default_graph(vectors)
    else:
        similar, count = (
            nearest(vectors, count=neighbours, threshold=threshold),
            neighbours or ON_DEMAND_NEIGHBOURS,
        )
    with job.build("similarity", {"raw": raw, "neighbours": neighbours, "threshold": threshold}) as new:
        new.edges("SIMILAR_TO", job.users, job.users, similar, "score", rank=ranks_in_row(similar) + 1)
        new.arrays(**Tastes(space, ratings.movies.index, ratings.users.index, vectors, count).to_arrays())
        new.for_queries |= {"mix": scoring.PRIOR_WEIGHT, "neutralStars": scoring.NEUTRAL_STARS}
        new.summary |= {"edges": similar.nnz} | ({"neighbours": count} if threshold is None else {})
