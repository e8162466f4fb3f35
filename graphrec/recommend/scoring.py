"""The matrix form of every method: ranks its paths, and gives the strongest as each row's reason."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from graphrec.algorithms.ranking import Lists, rank, strongest_paths
from graphrec.recommend.filters import Limits
from graphrec.recommend.method import TRENDING, Method, Paths
from graphrec.recommend.people import People
from graphrec.session import Session
from graphrec.store.database import Row

_PEOPLE_AT_ONCE = 2000


def scored_rows(
    session: Session, method: Method, people: People, n: int, limits: Limits, path_count: int
) -> Iterator[Row]:
    """The rows that the method's Cypher file gives for each of these people, with userId and rank."""
    people = method.people_for(people)
    catalogue, paths = people.catalogue, method.paths(session, people)
    hops = paths.hops
    lists = rank(
        hops,
        catalogue.prior,
        None if limits.with_seen else people.seen,
        min(n, len(catalogue.ids)),
        allowed=limits.allowed(catalogue),
        obscurity=limits.obscurity,
    )
    count = max(path_count, method.named_paths)
    strongest = strongest_paths(hops, lists, count, paths.first_is_reason, paths.second_is_reason)

    def described(firsts: np.ndarray, seconds: np.ndarray, lifts: np.ndarray) -> list[Row]:
        through = hops.first.indices[firsts].tolist()
        shares = (lifts * hops.first.data[firsts] * hops.second.data[seconds]).tolist()
        ids, names = paths.ids, paths.names
        found = [
            {"id": ids[row], "name": names[row], "share": share}
            for row, share in zip(through, shares, strict=True)
        ]
        for name, values in (paths.facts(firsts, seconds) if paths.facts else {}).items():
            for path, value in zip(found, values, strict=True):
                path[name] = value
        return found

    for start in range(0, len(lists.movies), _PEOPLE_AT_ONCE):
        block = slice(start, start + _PEOPLE_AT_ONCE)
        firsts, seconds = strongest[0][block], strongest[1][block]
        exists, lifts = firsts >= 0, hops.lifts(block, lists.movies[block])
        all_paths = iter(described(firsts[exists], seconds[exists], lifts[exists.nonzero()[:2]]))
        by_trend = _by_trend(paths, lists, block, lifts, exists[:, :, 0], limits.obscurity)
        columns = (
            lists.movies[block].tolist(),
            lists.scores[block].tolist(),
            exists.sum(axis=2).tolist(),
            by_trend.tolist(),
        )
        for user_id, *own in zip(people.user_ids[block], *columns, strict=True):
            for place, (movie, score, found, is_by_trend) in enumerate(zip(*own, strict=True), 1):
                if movie < 0:
                    break
                reasons = list(islice(all_paths, found))
                if is_by_trend or not reasons:
                    because = TRENDING if is_by_trend else catalogue.standings[movie]
                else:
                    because = method.sentence(reasons[: method.named_paths])
                yield {
                    "userId": user_id,
                    "rank": place,
                    **catalogue.rows[movie],
                    "score": score,
                    "because": because,
                    "paths": reasons[:path_count],
                }


def _by_trend(
    paths: Paths, lists: Lists, people: slice, lifts: np.ndarray, has_path: np.ndarray, obscurity: float
) -> np.ndarray:
    """People x places: a trending movie that has no path to name, or under half of its score from paths."""
    hops, movies = paths.hops, lists.movies[people]
    if paths.is_trending is None or hops.prior is None:
        return np.zeros(movies.shape, bool)
    prior, weights = hops.prior[movies], np.broadcast_to(hops.prior_weight, len(lists.movies))[people, None]
    without_paths = weights * (prior if hops.affinities is None else lifts) * (prior + 0.01) ** -obscurity
    return paths.is_trending[movies] & (~has_path | (lists.scores[people] < 2 * without_paths))
