"""The matrix form of every method: ranks its paths, and gives the strongest as each row's reason."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from graphrec.algorithms.ranking import rank, strongest_paths
from graphrec.recommend.filters import Limits
from graphrec.recommend.method import Method
from graphrec.recommend.people import People
from graphrec.session import Session
from graphrec.store.database import Row

_PEOPLE_AT_ONCE = 2000


def scored_rows(
    session: Session, method: Method, people: People, n: int, limits: Limits, path_count: int
) -> Iterator[Row]:
    """The rows that the method's Cypher file gives for each of these people, with userId and rank."""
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
        columns = (lists.movies[block].tolist(), lists.scores[block].tolist(), exists.sum(axis=2).tolist())
        for user_id, *own in zip(people.user_ids[block], *columns, strict=True):
            for place, (movie, score, found) in enumerate(zip(*own, strict=True), 1):
                if movie < 0:
                    break
                reasons = list(islice(all_paths, found))
                yield {
                    "userId": user_id,
                    "rank": place,
                    **catalogue.rows[movie],
                    "score": score,
                    "because": method.sentence(reasons[: method.named_paths])
                    if reasons
                    else catalogue.standings[movie],
                    "paths": reasons[:path_count],
                }
