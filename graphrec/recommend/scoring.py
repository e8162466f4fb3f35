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
    by_trend = _by_trend(paths, lists, strongest[0], limits.obscurity)

    def described(firsts: np.ndarray, seconds: np.ndarray) -> list[Row]:
        through = hops.first.indices[firsts].tolist()
        shares = np.multiply(hops.first.data[firsts], hops.second.data[seconds], dtype=float).tolist()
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
        exists = firsts >= 0
        all_paths = iter(described(firsts[exists], seconds[exists]))
        columns = (
            lists.movies[block].tolist(),
            lists.scores[block].tolist(),
            exists.sum(axis=2).tolist(),
            by_trend[block].tolist(),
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


def _by_trend(paths: Paths, lists: Lists, firsts: np.ndarray, obscurity: float) -> np.ndarray:
    """People x places: a trending movie that has no path to name, or half of its score from the prior."""
    if paths.is_trending is None or paths.hops.prior is None:
        return np.zeros(lists.movies.shape, bool)
    prior = paths.hops.prior[lists.movies]
    general = np.reshape(paths.hops.prior_weight, (-1, 1)) * prior * (prior + 0.01) ** -obscurity
    return paths.is_trending[lists.movies] & ((firsts[:, :, 0] < 0) | (lists.scores < 2 * general))
