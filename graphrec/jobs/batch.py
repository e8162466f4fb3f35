"""Every user's list at once, by multiplying the stored hops as matrices."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.popularity import on_listed_copies
from graphrec.algorithms.ranking import Lists, contributors, rank
from graphrec.jobs.methods.base import Method, Paths
from graphrec.store.export import export_edges


def recommend_everyone(method: Method, n: int, options: dict[str, Any]) -> pd.DataFrame:
    """The rows that the method's Cypher file gives for each user with the same `options`."""
    ratings = method.reader.ratings()
    movies, user_ids = ratings.movies, ratings.users.index
    paths = method.paths(ratings)
    ends = ("User", user_ids), ("Movie", movies.index)
    marked = export_edges(method.reader.database, "WATCHED|DISMISSED", None, *ends)
    copies = movies.index.get_indexer(movies["sameAs"].fillna(movies.index.to_series()))
    seen = on_listed_copies(ratings.with_values(np.ones(ratings.stars.nnz)) + marked, copies)
    allowed = movies["popularity"].notna().to_numpy() & ~movies.index.isin(options.get("except") or [])
    if options.get("only") is not None:
        allowed &= movies.index.isin(options["only"])
    prior = movies["popularity"].fillna(0).to_numpy()
    lists = rank(
        paths.hops, prior, seen, min(n, len(movies)), allowed=allowed, obscurity=options.get("obscurity", 0)
    )
    people, places = np.nonzero(lists.movies >= 0)
    listed = movies.iloc[lists.movies[people, places]][["title", "year"]].reset_index()
    listed.insert(0, "userId", user_ids[people])
    listed.insert(1, "rank", places + 1)
    return listed.assign(score=lists.scores[people, places], because=_reasons(paths, lists, people, places))


def _reasons(paths: Paths, lists: Lists, people: np.ndarray, places: np.ndarray) -> list[str]:
    hops = paths.hops
    if paths.eligible_second is not None:
        hops = replace(hops, second=csr_array(hops.second.multiply(paths.eligible_second)))
    stones = contributors(hops, lists, paths.eligible_first, paths.named)[people, places]
    reasons = [
        paths.lead + ", ".join([paths.names[stone] for stone in row if stone >= 0])
        if row[0] >= 0
        else "popular"
        for row in stones.tolist()
    ]
    if paths.details:
        led = np.flatnonzero(stones[:, 0] >= 0)
        endings = paths.details(stones[led, 0], lists.movies[people, places][led])
        for row, ending in zip(led.tolist(), endings, strict=True):
            reasons[row] += ending
    return reasons
